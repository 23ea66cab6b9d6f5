/* The x86-64 stubs on the real CPU, between compiled callers and compiled helpers. Other hosts have no such suite. */
#include "tests/unit/unit.h"
#include "trampemit.h"

#ifdef __x86_64__

#include <string.h>
#include <sys/mman.h>
#include <unwind.h>

/* libgcc's, which no header declares. */
void register_frame(const void *eh_frame) __asm__("__register_frame");
void deregister_frame(const void *eh_frame) __asm__("__deregister_frame");

enum { PAGE = 4096, STUB_ROOM = 1024, MOST_STUBS = 4, HEAP_SIZE = 2 * PAGE, LMF_TAG = 5, RDI = 7, R10 = 10 };
enum form { NEAR, FAR, AOT, FORMS };

typedef double pair __attribute__((vector_size(16)));
typedef double method(long, long, long, long, long, long, long, pair, double, double, double, double, double, double,
                      pair, double);
typedef void any_function(void);

struct context {
    uint64_t registers[16], pc;
};

struct lmf {
    char *previous;
    uint64_t sp;
    struct context *context;
    struct lmf **head;
};

/* The mock runtime, and what its helpers saw. */
static struct runtime {
    struct lmf *head, older, lmf;
    struct context context;
    uint64_t caller, argument, trampoline, thrown;
    void *result, *pending;
    void (*rethrow)(uint64_t exception);
    unsigned calls;
    bool unwound_to_caller;
} runtime;

/* Stubs lie in the first page and their GOT in the second. */
static struct {
    enum form form;
    uint8_t *memory;
    tramp_site site;
    tramp_stub stubs[MOST_STUBS];
    size_t count;
} heap;

static void destroy_volatile_registers(void)
{
    __asm__ volatile(".irp r, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11\n movq $-1, %%\\r\n .endr\n"
                     ".irp n, 0, 1, 2, 3, 4, 5, 6, 7\n pcmpeqd %%xmm\\n, %%xmm\\n\n .endr" ::
                         : "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "xmm0", "xmm1", "xmm2", "xmm3",
                           "xmm4", "xmm5", "xmm6", "xmm7");
}

static struct lmf **get_lmf_addr(void)
{
    destroy_volatile_registers();
    return &runtime.head;
}

static _Unwind_Reason_Code look_for_caller(struct _Unwind_Context *frame, void *unused)
{
    (void)unused;
    runtime.unwound_to_caller |= _Unwind_GetIP(frame) == runtime.caller && _Unwind_GetCFA(frame) == runtime.lmf.sp;
    return _URC_NO_REASON;
}

static void *handler(const struct context *context, uint64_t caller, uint64_t argument, uint64_t trampoline)
{
    CHECK_EQUAL((uintptr_t)__builtin_frame_address(0) % 16, 0);
    CHECK_EQUAL(runtime.head->context, context);
    runtime.calls++;
    runtime.lmf = *runtime.head;
    runtime.context = *context;
    runtime.caller = caller;
    runtime.argument = argument;
    runtime.trampoline = trampoline;
    _Unwind_Backtrace(look_for_caller, NULL);
    destroy_volatile_registers();
    return runtime.result;
}

static void *checkpoint(void)
{
    CHECK_EQUAL(runtime.head, &runtime.older);
    destroy_volatile_registers();
    return runtime.pending;
}

static void rethrow(uint64_t exception)
{
    runtime.thrown = exception;
    CHECK_EQUAL(__builtin_return_address(0), runtime.caller);
}

static double weigh(long a, long b, long c, long d, long e, long f, long g, pair h, double i, double j, double k,
                    double l, double m, double n, pair o, double p)
{
    return (double)(a + 2 * b + 3 * c + 5 * d + 7 * e + 11 * f + 13 * g) + 17 * h[0] + 19 * h[1] + 23 * i + 29 * j +
           31 * k + 37 * l + 41 * m + 43 * n + 47 * o[0] + 53 * o[1] + 59 * p;
}

static method *resolve(void)
{
    runtime.calls++;
    destroy_volatile_registers();
    return weigh;
}

static double call_method(method *callee, long first)
{
    return callee(first, 20, 300, 4000, 50000, 600000, 7000000, (pair){1.5, 2.5}, 3, 4, 5, 6, 7, 8, (pair){9, 10}, 11);
}

static tramp_function function_at(uintptr_t address)
{
    return (tramp_function){address, address, 0};
}

static const tramp_register_field recorded[] = {{RDI, offsetof(struct context, registers[RDI])},
                                                {R10, offsetof(struct context, registers[R10])}};

static const tramp_layout layout = {
    .rgctx_register = R10,
    .vtable_register = RDI,
    .object_header_size = 16,
    .vtable_rgctx = 8,
    .vtable_initialized = 1,
    .initialized_mask = 0x80,
    .mrgctx_header_size = 16,
    .lmf = {.state = {sizeof(struct lmf), offsetof(struct lmf, sp), TRAMP_ABSENT, NULL, 0},
            .previous = offsetof(struct lmf, previous),
            .head = offsetof(struct lmf, head),
            .method = TRAMP_ABSENT,
            .regs = offsetof(struct lmf, context),
            .tag = LMF_TAG},
    .regs = {sizeof(struct context), TRAMP_ABSENT, offsetof(struct context, pc), recorded, 2},
    .checkpoint = TRAMP_CHECKPOINT_UNLINKED,
    .passes_trampoline = true,
    .vector_arguments = true};

static void move_site(void)
{
    heap.site.bytes = heap.memory + heap.count * STUB_ROOM;
    heap.site.address = (uintptr_t)heap.site.bytes;
    heap.site.got = heap.form == AOT ? heap.site.address + PAGE : 0;
}

/* Acts as the loader for the stub that was just made. */
static tramp_function load(bool made)
{
    tramp_stub *stub = &heap.stubs[heap.count++];
    CHECK(made, "%s", stub->error);
    for (const tramp_reference *at = stub->references; at < stub->references + stub->reference_count; at++)
        memcpy(heap.memory + (at->slot - (uintptr_t)heap.memory), &at->value, sizeof at->value);
    register_frame(stub->unwind);
    move_site();
    return stub->function;
}

#define MAKE(emitter, ...) load(emitter(&heap.site, __VA_ARGS__, &heap.stubs[heap.count]))

static any_function *callable(tramp_function function)
{
    any_function *pointer;
    memcpy(&pointer, &function.pointer, sizeof pointer);
    return pointer;
}

static tramp_addr make_generic(bool returns)
{
    tramp_generic type = {.returns = returns,
                          .returns_value = returns,
                          .has_caller = true,
                          .argument = TRAMP_NO_REG,
                          .get_lmf_addr = function_at((uintptr_t)get_lmf_addr),
                          .handler = function_at((uintptr_t)handler),
                          .checkpoint = function_at((uintptr_t)checkpoint),
                          .rethrow_variable = (uintptr_t)&runtime.rethrow};
    return MAKE(tramp_emit_generic, &layout, &type).entry;
}

/* The program's own data is within a call's reach of its functions, and mapped memory is not. */
static void in_each_form(void (*test)(void))
{
    static _Alignas(PAGE) uint8_t near[HEAP_SIZE];
    uint8_t *far = mmap(NULL, HEAP_SIZE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(far != MAP_FAILED);
    for (heap.form = NEAR; heap.form < FORMS; heap.form++) {
        heap.memory = heap.form == NEAR ? near : far;
        REQUIRE(mprotect(heap.memory, HEAP_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC) == 0);
        heap.site = (tramp_site){.target = tramp_target_find("x86_64"), .capacity = STUB_ROOM};
        move_site();
        runtime = (struct runtime){.head = &runtime.older, .result = (void *)weigh, .rethrow = rethrow};
        test();
        CHECK_EQUAL(runtime.head, &runtime.older);
        while (heap.count)
            deregister_frame(heap.stubs[--heap.count].unwind);
    }
    munmap(far, HEAP_SIZE);
}

#define NATIVE_TEST(name)          \
    static void name##_once(void); \
    TEST(name)                     \
    {                              \
        in_each_form(name##_once); \
    }                              \
    static void name##_once(void)

NATIVE_TEST(a_first_call_passes_through_four_stubs_with_its_arguments)
{
    uint64_t argument = heap.form == FAR ? 0x89abcdef : 0xfedcba9876543210, context = 0x123456789a;
    tramp_addr generic = make_generic(false);
    tramp_function specific = MAKE(tramp_emit_specific, &layout, argument, generic);
    tramp_function with_context = MAKE(tramp_emit_static_rgctx, &layout, context, specific);
    tramp_function unbox = MAKE(tramp_emit_unbox, &layout, with_context);

    CHECK(call_method((method *)callable(unbox), 100) == call_method(weigh, 116), "an argument changed");
    CHECK_EQUAL(runtime.calls, 1);
    CHECK_EQUAL(runtime.argument, argument);
    CHECK_EQUAL(runtime.trampoline, specific.entry);
    CHECK_EQUAL(runtime.context.registers[RDI], 116);
    CHECK_EQUAL(runtime.context.registers[R10], context);
    CHECK_EQUAL(runtime.context.pc, runtime.caller);
    CHECK_EQUAL(runtime.lmf.previous, (char *)&runtime.older + LMF_TAG);
    CHECK_EQUAL(runtime.lmf.head, &runtime.head);
    CHECK(runtime.unwound_to_caller, "libgcc did not find the caller that the LMF describes");
}

NATIVE_TEST(a_pending_exception_is_thrown_from_the_caller)
{
    tramp_addr generic = make_generic(false);
    runtime.result = NULL;
    runtime.pending = &heap;
    callable(MAKE(tramp_emit_specific, &layout, 1, generic))();
    CHECK_EQUAL(runtime.thrown, &heap);
}

/* Class slot 9 is the last word of the second array, and method slot 3 its second. */
NATIVE_TEST(a_fetch_asks_the_handler_only_for_what_is_missing)
{
    void *second[12] = {[1] = &heap, [7] = &runtime}, *first[4] = {second};
    void *vtable[2] = {[1] = first}, *method_context[6] = {[2] = second};
    tramp_addr generic = make_generic(true);
    void *(*of_class)(void *) = (void *(*)(void *))callable(MAKE(tramp_emit_rgctx_fetch, &layout, 9, generic));
    void *(*of_method)(void *) =
        (void *(*)(void *))callable(MAKE(tramp_emit_rgctx_fetch, &layout, TRAMP_METHOD_CONTEXT | 3, generic));
    CHECK_EQUAL(of_class(vtable), &runtime);
    CHECK_EQUAL(of_method(method_context), &heap);
    CHECK_EQUAL(runtime.calls, 0);

    second[1] = first[0] = NULL;
    CHECK_EQUAL(of_class(vtable), runtime.result);
    CHECK_EQUAL(runtime.argument, 9);
    CHECK_EQUAL(runtime.context.registers[RDI], vtable);
    CHECK_EQUAL(of_method(method_context), runtime.result);
    CHECK_EQUAL(runtime.argument, 0x80000003);
}

NATIVE_TEST(a_class_is_initialized_only_while_its_flag_is_clear)
{
    tramp_addr generic = make_generic(true);
    void (*initialize)(uint8_t *) = (void (*)(uint8_t *))callable(MAKE(tramp_emit_class_init, &layout, generic));
    initialize((uint8_t[]){0, 0x80});
    callable(load(tramp_emit_nullified_class_init(&heap.site, &heap.stubs[heap.count])))();
    CHECK_EQUAL(runtime.calls, 0);
    initialize((uint8_t[]){0xff, 0x7f, 0xff});
    CHECK_EQUAL(runtime.calls, 1);
}

NATIVE_TEST(a_resolver_forwards_every_argument_and_a_function_returns)
{
    tramp_function helper = function_at((uintptr_t)resolve);
    method *resolver = (method *)callable(MAKE(tramp_emit_resolver, helper, true));
    CHECK(call_method(resolver, 1) == call_method(weigh, 1), "an argument changed");
    callable(MAKE(tramp_emit_function, helper))();
    CHECK_EQUAL(runtime.calls, 2);
}

#endif
