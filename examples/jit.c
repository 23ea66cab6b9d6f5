/*
 * A JIT that dumps its stubs for trampcheck, cut down to one x86-64 stub with one fault. It writes stubs.dump.
 * docs/porting.md finds the fault.
 */
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static FILE *dump;

/* Call this wherever a stub is finished. The flush keeps the dump whole if the JIT crashes in that stub. */
static void dump_stub(const char *name, const uint8_t *code, size_t size, const char *oracle)
{
    fprintf(dump, "stub %p %s\n  oracle %s\n  bytes", (const void *)code, name, oracle);
    for (size_t i = 0; i < size; i++)
        fprintf(dump, " %02x", code[i]);
    fputc('\n', dump);
    fflush(dump);
}

/* Call this after dump_stub, for each C function that the stub calls. */
static void dump_role(const char *role, uintptr_t address)
{
    fprintf(dump, "  bind %s=%#jx\n", role, (uintmax_t)address);
    fflush(dump);
}

static uint8_t code[256];
static size_t size;

static void emit(const void *bytes, size_t count)
{
    memcpy(code + size, bytes, count);
    size += count;
}
#define EMIT(...) emit((const uint8_t[]){__VA_ARGS__}, sizeof(const uint8_t[]){__VA_ARGS__})

static void *compile_method(void)
{
    return NULL;
}

/* What a method's first call goes through. */
static void emit_resolver(void)
{
    uint64_t helper = (uintptr_t)compile_method;
    EMIT(0x57, 0x56, 0x52, 0x51, 0x41, 0x50, 0x41, 0x51, 0x50); /* push rdi, rsi, rdx, rcx, r8, r9, rax */
    EMIT(0x48, 0x83, 0xc4, 0x80);                               /* add rsp, -128 */
    for (uint8_t i = 0; i < 8; i++)
        EMIT(0x0f, 0x29, (uint8_t)(0x44 | i << 3), 0x24, (uint8_t)(16 * i)); /* movaps [rsp + 16 i], xmm i */
    EMIT(0x48, 0xb8);                                                        /* mov rax, helper */
    emit(&helper, sizeof helper);
    EMIT(0xff, 0xd0);       /* call rax */
    EMIT(0x49, 0x89, 0xc3); /* mov r11, rax */
    for (uint8_t i = 0; i < 8; i++)
        EMIT(0x0f, 0x28, (uint8_t)(0x44 | i << 3), 0x24, (uint8_t)(16 * i)); /* movaps xmm i, [rsp + 16 i] */
    EMIT(0x48, 0x83, 0xec, 0x80);                                            /* sub rsp, -128 */
    EMIT(0x58, 0x41, 0x59, 0x41, 0x58, 0x59, 0x5a, 0x5f, 0x5e);              /* pop them all */
    EMIT(0x41, 0xff, 0xe3);                                                  /* jmp r11 */
    dump_stub("resolver", code, size, "abi/resolver");
    dump_role("helper", (uintptr_t)helper);
}

int main(void)
{
    dump = fopen("stubs.dump", "w");
    if (!dump) {
        perror("stubs.dump");
        return 1;
    }
    fputs("trampcheck-dump 1\ntarget x86_64\n", dump);
    emit_resolver();
    return fclose(dump) != 0;
}
