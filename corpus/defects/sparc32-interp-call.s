/*
 * Mono's SPARC interpreter made a stub for each signature, and mishandled V8's structs, which are passed as the address
 * of a copy. Each stub takes a function, a place for the result, `this`, and an array with 16 bytes for each argument.
 *
 * @targets sparc32
 */
.include "sparc.inc"

SEVENTH = 92

function copy_struct
    .irp offset, 0, 4, 8
    ld [%o1 + \offset], %o2
    st %o2, [%o0 + \offset]
    .endr
    retl
     nop
end copy_struct

/*
 * On the stack, a struct's first word was passed and not its address. And the copies lay where the stack arguments
 * belong, which pushed those further up.
 *
 * @check --symbol late_struct --oracle mono/interp-call --profile mono-6.8
 *        --set signature=void(i32,i32,i32,i32,i32,i32,{i32,i32,i32})
 * @fault loads_struct: call: is wrong at the call
 * @fault copy_among_arguments: call: is wrong at the call
 */
    vary copy_among_arguments, "COPY = SEVENTH; PLACE = SEVENTH + 12", "COPY = SEVENTH + 4; PLACE = SEVENTH"

function late_struct
    save %sp, -112, %sp
    ld [%i3 + 96], %o1
    call copy_struct
     add %sp, COPY, %o0
    .irp n, 0, 1, 2, 3, 4, 5
    ld [%i3 + 16 * \n], %o\n
    .endr
    plant loads_struct, "ld [%sp + COPY], %l0", "add %sp, COPY, %l0"
    call %i0
     st %l0, [%sp + PLACE]
    ret
     restore
end late_struct

/*
 * When there was a struct to copy, the move of `this` was put off and then forgotten.
 *
 * @check --symbol method --oracle mono/interp-call --profile mono-6.8 --set signature=void(this,{i32,i32,i32})
 * @fault this_lost: call: o0
 */
function method
    save %sp, -112, %sp
    ld [%i3], %o1
    call copy_struct
     add %sp, 96, %o0
    vary this_lost, , "mov %i2, %o0"
    call %i0
     add %sp, 96, %o1
    ret
     restore
end method

/*
 * An unimp followed the call of a function that returns a reference to a struct. Only one that returns the struct
 * itself skips it.
 *
 * @check --symbol reference --oracle mono/interp-call --profile mono-6.8 --set "signature=ref {i32, i32}()"
 * @fault needless_unimp: exit: illegal instruction
 */
function reference
    save %sp, -96, %sp
    call %i0
     nop
    plant needless_unimp, "unimp 8"
    st %o0, [%i1]
    ret
     restore
end reference
