/*
 * A debugger stub of Mono on amd64 Windows called its C function with a 32-bit displacement, which did not reach.
 * https://github.com/mono/mono/pull/2116
 *
 * @targets x86_64
 * @check --symbol stub --oracle abi/function --bind helper=0x7f0010100000
 * @fault cut_distance: call: it called 0x10100000
 */
.include "faults.inc"

function stub
    push %rbp
    plant cut_distance, "call stub + 0x100000", "movabs $0x7f0010100000, %r11; call *%r11"
    pop %rbp
    ret
end stub
