/*
 * Mono's SPARC interpreter made a stub for each signature, and followed the V9 ABI loosely. Each stub takes a
 * function, a place for the result, `this`, and an array with 16 bytes for each argument.
 *
 * @targets sparc64
 */
.include "sparc.inc"

SLOTS = BIAS + 128
COPY = BIAS - 32

.macro begin name
    function \name
    save %sp, -320, %sp
.endm

.macro finish name
    call %i0
     nop
    ret
     restore
    end \name
.endm

/*
 * A double went by its index among the parameters, which leaves out `this`, and took no slot from the integers.
 *
 * @check --symbol mixed --oracle mono/interp-call --profile mono-6.8 --set "signature=void(this, f64, i32)"
 * @fault double_by_index: call: d2
 * @fault double_takes_no_slot: call: o2
 *
 * A signed 32-bit argument was extended with zeros.
 *
 * @fault zero_extended: call: o2
 */
begin mixed
    mov %i2, %o0
    plant double_by_index, "ldd [%i3], %f0", "ldd [%i3], %f2"
.ifdef zero_extended
    plant zero_extended, "lduw [%i3 + 16], %o2"
.else
    plant double_takes_no_slot, "ldsw [%i3 + 16], %o1", "ldsw [%i3 + 16], %o2"
.endif
finish mixed

/*
 * No double ever went to the stack: the seventeenth wrapped round to f0.
 *
 * @check --symbol doubles --oracle mono/interp-call --profile mono-6.8
 *        --set signature=void(f64,f64,f64,f64,f64,f64,f64,f64,f64,f64,f64,f64,f64,f64,f64,f64,f64)
 * @fault wraps_round: call: d0
 */
begin doubles
    .irp n, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30
    ldd [%i3 + 8 * \n], %f\n
    .endr
    plant wraps_round, "ldd [%i3 + 256], %f0", "ldx [%i3 + 256], %l0; stx %l0, [%sp + SLOTS + 128]"
finish doubles

/*
 * The address for a large result went where V8 has it, and without the bias.
 *
 * @check --symbol large_result --oracle mono/interp-call --profile mono-6.8 --set signature={i64[5]}()
 * @fault v8_result: exit: misaligned access
 */
begin large_result
    ldx [%i1], %l0
    plant v8_result, "stx %l0, [%sp + 64]", "mov %l0, %o0"
finish large_result

/*
 * Of a small struct on the stack, only four bytes were passed.
 *
 * @check --symbol late_pair --oracle mono/interp-call --profile mono-6.8
 *        --set signature=void(i32,i32,i32,i32,i32,i32,{i64,i64})
 * @fault four_bytes: call: is wrong at the call
 */
begin late_pair
    .irp n, 0, 1, 2, 3, 4, 5
    ldsw [%i3 + 16 * \n], %o\n
    .endr
    ldx [%i3 + 96], %l0
    vary four_bytes, "ld [%l0], %l1; st %l1, [%sp + SLOTS + 48]", "ldx [%l0], %l1; stx %l1, [%sp + SLOTS + 48]"
    vary four_bytes, , "ldx [%l0 + 8], %l1; stx %l1, [%sp + SLOTS + 56]"
finish late_pair
