/*
 * Defects of small stubs, on an unbox trampoline:
 * - Mono on Arm took a short branch's distance from the wrong instruction.
 *   https://github.com/mono/mono/commit/1c92979d5533c1d0c5ccb26e87a3b3dc99473a9b
 * - Mono on MIPS adjusted the second argument, though `this` was the first.
 *   https://github.com/mono/mono/commit/8110b6b1795578763341a570065948920ccbdeae
 * - libffi had entries that are called through pointers and lacked a BTI landing pad.
 *   https://github.com/libffi/libffi/commit/f64141ee3f9e455a060bd09e9ab72b6c94653d7c
 *
 * @targets aarch64
 * @check --symbol stub --oracle mono/unbox --profile mono-6.8 --bind target=method
 * @fault wrong_origin: exit: it went to method
 * @fault second_argument: register: x1 (an argument) was not preserved
 * @fault no_pad: landing-pad: the entry is not a landing pad
 */
.include "faults.inc"
property 0xc0000000, 1 /* BTI */
mocked method

function stub
    plant no_pad, , "bti c"
    plant second_argument, "add x1, x1, #16", "add x0, x0, #16"
    plant wrong_origin, "b method + 4", "b method"
end stub
