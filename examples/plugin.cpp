/*
 * A plug-in for a port that is under way: five x86-64 stubs, assembled with Xbyak. docs/porting.md walks through it.
 *
 *     c++ -shared -fPIC plugin.cpp -o plugin.so $(pkg-config --cflags trampcheck)
 *     trampcheck run --plugin plugin.so
 */
#include <trampcheck_provider.h>
#include <xbyak/xbyak.h>

#include <cstring>
#include <map>
#include <string>
#include <vector>

namespace
{
using namespace Xbyak::util;

const size_t capacity = 256;

/* One stub in the making. It is written to memory from `allocate`, where an overrun is noticed. */
struct Emitter {
    const tramp_request *request;
    Xbyak::CodeGenerator assembler;
    std::vector<tramp_source_line> lines;

    explicit Emitter(const tramp_request *wanted)
        : request(wanted), assembler(capacity, wanted->allocate(wanted, capacity))
    {
    }

    /* The assembler, for one instruction. A finding will cite the caller's line beside that instruction. */
    Xbyak::CodeGenerator &op(const char *file = __builtin_FILE(), unsigned line = __builtin_LINE())
    {
        lines.push_back({request->address + assembler.getSize(), file, line});
        return assembler;
    }

    uint64_t number(const char *name) const
    {
        uint64_t value = 0;
        request->number(request, name, &value);
        return value;
    }

    uint32_t offset(const char *field) const
    {
        int64_t value = 0;
        request->offset(request, field, &value);
        return static_cast<uint32_t>(value);
    }

    tramp_addr role(const char *name) const
    {
        tramp_function function{};
        request->role(request, name, &function);
        return function.entry;
    }

    template <typename T> T *keep(const T *items, size_t count) const
    {
        return static_cast<T *>(memcpy(request->allocate(request, count * sizeof(T)), items, count * sizeof(T)));
    }
};

void jump(Emitter &e, tramp_addr target)
{
    e.op().mov(r11, target);
    e.op().jmp(r11);
}

void call(Emitter &e, tramp_addr target)
{
    e.op().mov(r11, target);
    e.op().call(r11);
}

void unbox(Emitter &e)
{
    e.op().add(rdi, e.offset("object.size"));
    jump(e, e.role("target"));
}

void static_rgctx(Emitter &e)
{
    e.op().mov(r10, e.number("context"));
    jump(e, e.role("target"));
}

void nullified_class_init(Emitter &e)
{
    e.op().ret();
}

void function(Emitter &e)
{
    e.op().push(rbp);
    call(e, e.role("helper"));
    e.op().pop(rbp);
    e.op().ret();
}

void resolver(Emitter &e)
{
    /* With the return address, an odd number of words leaves the stack aligned. */
    const std::vector<Xbyak::Reg64> arguments = {rdi, rsi, rdx, rcx, r8, r9, rax};
    const int vectors = 8;
    for (const Xbyak::Reg64 &argument : arguments)
        e.op().push(argument);
    e.op().sub(rsp, 16 * vectors);
    for (int i = 0; i < vectors; i++)
        e.op().movaps(ptr[rsp + 16 * i], Xbyak::Xmm(i));
    call(e, e.role("helper"));
    e.op().mov(r11, rax);
    for (int i = 0; i < vectors; i++)
        e.op().movaps(Xbyak::Xmm(i), ptr[rsp + 16 * i]);
    e.op().add(rsp, 16 * vectors);
    for (auto argument = arguments.rbegin(); argument != arguments.rend(); ++argument)
        e.op().pop(*argument);
    e.op().jmp(r11);
}

/* The least that a subject needs is a segment and a symbol. Source lines are a comfort. */
void hand_over(const Emitter &e, tramp_subject *subject)
{
    size_t size = e.assembler.getSize();
    tramp_segment segment{e.request->address, size, e.assembler.getCode(), size, TRAMP_READ | TRAMP_EXECUTE};
    tramp_symbol symbol{};
    symbol.name = e.request->stub;
    symbol.start = symbol.function.entry = symbol.function.pointer = segment.address;
    symbol.size = size;
    symbol.reserved = capacity;
    subject->segments = e.keep(&segment, 1);
    subject->symbols = e.keep(&symbol, 1);
    subject->segment_count = subject->symbol_count = 1;
    subject->lines = e.keep(e.lines.data(), e.lines.size());
    subject->line_count = e.lines.size();
}

tramp_outcome make(const tramp_provider *, const tramp_request *request, tramp_subject *subject, const char **)
{
    static const std::map<std::string, void (*)(Emitter &)> stubs = {
        {"abi/function", function},
        {"abi/resolver", resolver},
        {"mono/nullified-class-init", nullified_class_init},
        {"mono/static-rgctx", static_rgctx},
        {"mono/unbox", unbox},
    };
    auto stub = stubs.find(request->stub);
    if (stub == stubs.end() || strcmp(request->target, "x86_64") != 0)
        return TRAMP_MISSING;
    Emitter e(request);
    if (e.number("landing_pads"))
        e.op().endbr64();
    stub->second(e);
    hand_over(e, subject);
    return TRAMP_MADE;
}
} // namespace

const tramp_provider TRAMP_PLUGIN = {"example", make, nullptr, nullptr, "x86_64"};
