/*
 * Mono's V9 throw stubs had a frame of 160 bytes, where the least is 176. The helper's last two home words were the
 * start of the window that had just been flushed for it to read.
 *
 * @targets sparc64
 * @check --symbol stub --oracle mono/throw --profile mono-6.8 --set kind=throw
 * @fault small_frame: stack-bounds: the frame is too small
 */
.include "sparc.inc"
mocked throw_helper

function stub
    plant small_frame, "save %sp, -160, %sp", "save %sp, -176, %sp"
    flushw
    mov %i0, %o0
    mov %fp, %o1
    mov %i7, %o2
    clr %o3
    call throw_helper
     clr %o4
end stub
