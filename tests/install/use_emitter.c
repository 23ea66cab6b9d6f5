/* A JIT that links the emitter library alone: prints an AArch64 unbox stub as hex. */
#include <stdio.h>
#include <trampemit.h>

int main(void)
{
    uint8_t code[64];
    tramp_site site = {
        .target = tramp_target_find("aarch64"), .bytes = code, .capacity = sizeof code, .address = 0x10000};
    tramp_layout layout = {.rgctx_register = TRAMP_NO_REG, .vtable_register = TRAMP_NO_REG, .object_header_size = 16};
    tramp_stub stub;
    if (!tramp_emit_unbox(&site, &layout, (tramp_function){0x11000, 0x11000, 0}, &stub)) {
        fprintf(stderr, "%s\n", stub.error);
        return 1;
    }
    for (size_t i = 0; i < stub.size; i++)
        printf("%02x", code[i]);
    return 0;
}
