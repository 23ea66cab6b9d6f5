/*
 * Go's entry from C on s390x saved f0, f2, f4 and f6, which C does not ask for, and not f8 to f15, which Go code
 * destroys. https://github.com/golang/go/issues/18035
 *
 * @targets s390x
 * @check --symbol stub --oracle abi/function --bind helper=go_code --set "destroys=destroys r6-r13 f8-f15"
 * @fault volatile_floats: register: f8 (callee-saved) was not preserved
 */
.include "faults.inc"
mocked go_code

.macro move_floats operation, numbers:vararg
    .irp n, \numbers
    \operation %f\n, 160 + 8 * \n(%r15)
    .endr
.endm

function stub
    stmg %r6, %r15, 48(%r15)
    aghi %r15, -288
    vary volatile_floats, "move_floats std, 0, 2, 4, 6", "move_floats std, 8, 9, 10, 11, 12, 13, 14, 15"
    brasl %r14, go_code
    vary volatile_floats, "move_floats ld, 0, 2, 4, 6", "move_floats ld, 8, 9, 10, 11, 12, 13, 14, 15"
    lmg %r6, %r15, 336(%r15)
    br %r14
end stub
