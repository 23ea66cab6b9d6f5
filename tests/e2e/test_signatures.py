"""Signatures: interp-call stubs that GCC wrote or that are wrong, and C functions checked with their arguments."""
import support
from support import judge, tool, trampcheck

COMPILERS = {"x86_64": "x86_64-linux-gnu-gcc", "s390x": "s390x-linux-gnu-gcc"}

# A stub in C. On both targets the address for the result is a first argument.
SIGNATURE = "{i64,i64,i64}(this, i32, f32, {i32,i64,i64})"
STUB = """
typedef union { int i; double f; void *p; char size[16]; } entry;
typedef struct { long a, b, c; } result;
typedef struct { int a; long b, c; } big;
void stub(void (*f)(result *, void *, NARROW, SINGLE, BIG), result **out, void *self, entry *entries)
{
    f(*out, self, entries[0].i, entries[1].f, DEREFERENCE (big *)entries[2].p);
}
"""
RIGHT = {"NARROW": "int", "SINGLE": "float", "BIG": "big", "DEREFERENCE": "*"}

FUNCTIONS = """
long sum(const long *p, int n) { long s = 0; while (n--) s += *p++; return s; }
void copy(char *to, const char *from) { while ((*to++ = *from++)); }
typedef struct { long a[5]; } big;
big added(big x, long a, long b, long c, long d, long e, long f, long g)
{
    x.a[4] += a + g;
    return x;
}
"""


class Signatures(support.TestCase):
    def compile(self, target, source, **macros):
        path = self.folder / "code.elf"
        tool(COMPILERS[target], "-O1", "-ffreestanding", "-fno-pic", "-fno-stack-protector", "-nostdlib", "-static",
             "-fno-asynchronous-unwind-tables", "-no-pie", "-Wl,-e,0", "-o", path, "-x", "c", "-",
             *(f"-D{name}={value}" for name, value in macros.items()), input=source)
        return path

    def check(self, path, symbol, oracle, signature):
        profile = ["--profile", "mono-3.2"] if oracle.startswith("mono/") else []
        return judge("check", path, "--symbol", symbol, "--oracle", oracle, *profile, "--set", f"signature={signature}")

    def assert_finding(self, run, text):
        self.assert_status(run, 1)
        self.assertIn(text, "\n".join(finding["message"] for finding in run.findings))

    def test_any_signature_can_be_set(self):
        run = judge("run", "*/mono-3.2/mono/interp-call/*", "--set", "signature={f32, u8[3]}(this, ref i8, {f64, i16})")
        self.assert_status(run, 0)
        self.assertLessEqual(set(support.TARGETS), {case["target"] for case in run.cases})

    def test_a_wrong_signature_is_refused_with_its_column(self):
        for command in (["run"], ["emit", "mono/interp-call", "--target", "s390x", "--profile", "mono-3.2"]):
            self.assert_refused(trampcheck(*command, "--set", "signature=i32(i32, i33)"), "column 10", "'i33'")

    def test_a_stub_for_another_signature_fails_on_every_target(self):
        for target in support.TARGETS:
            with self.subTest(target=target):
                path = self.folder / f"{target}.dump"
                self.assert_status(trampcheck("emit", "mono/interp-call", "--target", target, "--profile", "mono-3.2",
                                              "--set", "signature=i16(f64)", "--output", path), 0)
                for signature, status in (("i16(f64)", 0), ("i16(f32)", 1), ("i8(f64)", 1), ("i32(f64)", 1)):
                    self.assert_status(judge("check", path, "--set", f"signature={signature}"), status)

    def check_stub(self, target, **changes):
        return self.check(self.compile(target, STUB, **RIGHT | changes), "stub", "mono/interp-call", SIGNATURE)

    def test_a_stub_that_gcc_wrote_passes(self):
        for target in COMPILERS:
            self.assert_status(self.check_stub(target), 0)

    def test_an_integer_must_be_extended_by_its_sign(self):
        self.assert_finding(self.check_stub("s390x", NARROW="unsigned"), "r4 (parameter 1) is wrong")

    def test_a_single_must_be_rounded(self):
        self.assert_finding(self.check_stub("x86_64", SINGLE="double"), "xmm0 (parameter 2) is wrong")

    def test_a_struct_that_goes_by_reference_must_be_copied(self):
        self.assert_finding(self.check_stub("s390x", BIG="big *", DEREFERENCE=""), "the page of parameter 3")

    def test_a_function_gets_buffers_counts_and_its_stack_arguments(self):
        for target in COMPILERS:
            path = self.compile(target, FUNCTIONS)
            for symbol, signature in (("sum", "i64(i64 *, i32)"), ("copy", "void(ptr, ptr)"),
                                      ("added", "{i64[5]}({i64[5]}" + ", i64" * 7 + ")")):
                with self.subTest(target=target, symbol=symbol):
                    self.assert_status(self.check(path, symbol, "abi/function", signature), 0)
                    self.assert_status(self.check(path, symbol, "abi/function", "void()"), 1)

    def test_a_fault_through_an_argument_says_that_a_signature_is_wanted(self):
        path = self.link("x86_64", ".globl f\n.type f, @function\nf: mov (%rsi), %eax\nret\n.size f, . - f")
        self.assertIn("if it takes pointers", self.check(path, "f", "abi/function", "void()").stdout)
        self.assertNotIn("if it takes pointers", self.check(path, "f", "abi/function", "void(ptr)").stdout)

    def test_a_function_owns_no_more_than_its_declared_arguments(self):
        path = self.link("x86_64", ".globl f\n.type f, @function\nf: mov %rdi, 16(%rsp)\nret\n.size f, . - f")
        self.assert_status(self.check(path, "f", "abi/function", "void(i64" + ", i64" * 7 + ")"), 0)
        self.assertIn("stack-bounds", self.check(path, "f", "abi/function", "void(i64" + ", i64" * 6 + ")").rules)

    def test_elfv2_has_a_parameter_area_only_with_a_stack_argument(self):
        path = self.link("ppc64le", ".abiversion 2\n.globl f\n.type f, @function\nf: std r3, 32(r1)\nblr\n.size f, 8")
        self.assert_status(self.check(path, "f", "abi/function", "void(i64" + ", i64" * 8 + ")"), 0)
        self.assertIn("stack-bounds", self.check(path, "f", "abi/function", "void(f64" + ", f64" * 12 + ")").rules)

    def test_sparc_v8_returns_a_struct_past_the_unimp(self):
        for offset, signature, status in ((12, "{i32}()", 0), (8, "{i32}()", 1), (12, "i32()", 1), (8, "i32()", 0)):
            path = self.link("sparc32", f".globl f\n.type f, #function\nf: jmp %o7 + {offset}\nnop\n.size f, 8")
            self.assert_status(self.check(path, "f", "abi/function", signature), status)
