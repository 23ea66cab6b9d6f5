"""Varied C functions for a compiler to make correct code from. The same ones come out each time."""
import dataclasses
import random

FAMILIES = 25  # each has one signature
FAMILY_SIZE = 8

SCALARS = {"i8": "signed char", "u16": "unsigned short", "i32": "int", "u32": "unsigned", "i64": "long long",
           "f32": "float", "f64": "double", "ptr": "unsigned *"}
STRUCTS = {"{i32, i32}": "struct pair", "{f64, f64}": "struct point", "{i64, i64, i64, i64, i64}": "struct large"}
TYPES = SCALARS | STRUCTS | {"void": "void"}

HELPERS = ["take", "scale", "fill", "many", "print"]

PRELUDE = """
typedef unsigned long word;
#ifdef __sparc__ /* clang cannot realign a frame that also grows */
typedef unsigned lanes __attribute__((vector_size(16), aligned(8)));
#else
typedef unsigned lanes __attribute__((vector_size(16)));
#endif
struct pair { int a, b; };
struct point { double a, b; };
struct large { long long a, b, c, d, e; };
word take(word);
double scale(double, float);
void fill(void *);
word many(word, word, word, word, word, word, word, word, word, double, word);
int print(const char *, ...);
static volatile word sink;
static volatile double real_sink;
"""

# Helpers are mocked, and must be elsewhere so that the compiler assumes nothing of them. The other two really run.
LIBRARY = "".join(f"void {name}(void) {{ __builtin_trap(); }}\n" for name in HELPERS) + """
void *memcpy(void *to, const void *from, unsigned long size)
{
    while (size--) ((volatile char *)to)[size] = ((const char *)from)[size];
    return to;
}
void *memset(void *to, int byte, unsigned long size)
{
    while (size--) ((volatile char *)to)[size] = byte;
    return to;
}
"""


@dataclasses.dataclass
class Family:
    prefix: str
    signature: str
    source: str


def live_across_a_call(kind, count, store):
    names = [f"v{i}" for i in range(count)]
    return (f"{{ {kind} {', '.join(f'{name} = {store}' for name in names)}; n += take(n); "
            f"{' '.join(f'{store} = {name};' for name in names)} }}")


def switch(chance):
    cases = " ".join(f"case {i}: sink = n * {chance.randrange(3, 999)}; n ^= sink >> {i}; break;" for i in range(7))
    return f"switch (n & 7) {{ {cases} }}"


def leaf_statements(chance):
    return [
        f"n = n * {chance.getrandbits(31)}u + (n >> {chance.randrange(1, 31)});",
        f"n = (unsigned)n / {chance.randrange(3, 99)}u;",
        f"x = x * {chance.random():.3f} + (int)n;",
        "x = x > 1 ? 1 / x : -x;",
        "for (word i = n & 15; i; i--) n += sink ^ i;",
        f"{{ volatile word a[{chance.choice([4, 14, 30, 200])}]; a[n & 3] = n; a[0] = 1; n += a[n & 3]; }}",
        "{ volatile lanes v = {n, 1, 2, 3}; v = v + v; n += v[0]; }",
        "{ word " + ", ".join(f"v{i} = sink" for i in range(20)) + "; "
        + " ".join(f"sink = v{i};" for i in range(20)) + " }",
        switch(chance),
    ]


def calling_statements(chance):
    return [
        "n += take(n);",
        "x += scale(x, 2);",
        "if (n & 1) n = take(n) + take(3);",
        "for (int i = 0; i < 3; i++) n ^= take(i);",
        "n += many(n, 1, 2, 3, 4, 5, 6, 7, 8, x, n);",
        'n += print("%f %lu", x, n);',
        f"{{ word a[{chance.choice([2, 40, 1200, 5000])}]; a[1] = n; fill(a); n += a[1]; }}",
        "{ struct large a = {n}, b; fill(&a); b = a; fill(&b); }",
        live_across_a_call("word", chance.randrange(2, 22), "sink"),
        live_across_a_call("double", chance.randrange(2, 22), "real_sink"),
    ]


SPECIAL_FRAMES = [
    "{ word a[(n & 31) + 1]; a[0] = n; fill(a); n += a[0]; }",
    "{ word *a = __builtin_alloca((n & 255) + 8); *a = n; fill(a); }",
    "{ _Alignas(64) word a[4]; a[0] = n; fill(a); n += a[0]; }",
]


def use(name, kind):
    """Parameters are written too, since a function owns them."""
    if kind == "ptr":
        return f"for (int i = 0; i < 5; i++) n += {name}[i]++;"
    if kind in STRUCTS:
        return f"{name}.a += {name}.b; *(volatile char *)&{name} ^= 1; n += *(char *)&{name}.a;"
    return f"{name} += 1; {'x' if kind.startswith('f') else 'n'} += {name};"


def ending(chance, result, leaf):
    if result == "void":
        return "sink = n; real_sink = x;" + ("" if leaf else chance.choice(["", " take(n);"]))
    if result in STRUCTS:
        return f"real_sink = x; return ({STRUCTS[result]}){{(int)n, 2}};"
    return "sink = n; return x;" if result.startswith("f") else f"real_sink = x; return ({TYPES[result]})n;"


def function(chance, name, result, parameters):
    leaf = chance.random() < 0.3
    pool = leaf_statements(chance) + ([] if leaf else 2 * calling_statements(chance))
    body = chance.sample(pool, chance.randrange(1, 5))
    if not leaf and chance.random() < 0.3:
        body.insert(chance.randrange(len(body)), chance.choice(SPECIAL_FRAMES))
    if chance.random() < 0.3:
        body.insert(0, f"if (n & 2) {{ {ending(chance, result, True)} {'return;' * (result == 'void')} }}")
    uses = [use(f"p{i}", kind) for i, kind in enumerate(parameters)]
    early = chance.randrange(len(uses) + 1)
    lines = ["word n = sink; double x = 1;", *uses[:early], *body, *uses[early:], ending(chance, result, leaf)]
    declared = ", ".join(f"{TYPES[kind]} p{i}" for i, kind in enumerate(parameters)) or "void"
    return f"{TYPES[result]} {name}({declared})\n{{\n    " + "\n    ".join(lines) + "\n}\n"


def families():
    chance = random.Random(1)
    for number in range(FAMILIES):
        result = chance.choice([*TYPES, "void", "void"])
        parameters = chance.choices([*SCALARS, *SCALARS, *STRUCTS], k=chance.choice([0, 1, 2, 3, 4, 6, 9, 14]))
        prefix = f"family{number}_"
        yield Family(prefix, f"{result}({', '.join(parameters)})",
                     "\n".join(function(chance, f"{prefix}{i}", result, parameters) for i in range(FAMILY_SIZE)))
