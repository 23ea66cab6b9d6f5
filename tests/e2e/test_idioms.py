"""Code as people write and link it must pass, faults must not hide in it, and one cause gives one finding."""
from support import ROOT, TARGETS, TOOLCHAINS, TestCase, judge, tool, trampcheck

FUNCTION = ["--symbol", "stub", "--oracle", "abi/function"]
UNBOX = ["--symbol", "stub", "--oracle", "mono/unbox", "--profile", "mono-6.8", "--bind", "target=method"]
TRANSITION = ["--symbol", "stub", "--oracle", ROOT / "tests/e2e/plants/transition.json", "--bind", "helper=method"]

HARDENED = """
extern void use(char *);
__thread long calls;
long total;
__attribute__((visibility("hidden"))) void __stack_chk_fail_local(void) { __builtin_trap(); }
long stub(long x) { char text[64]; use(text); total += x; return ++calls + text[3]; }
"""
COMPILER_OPTIONS = {
    "x86_64": ["-fcf-protection", "-Wl,-z,ibt"],
    "aarch64": ["-mbranch-protection=standard"],
    "sparc32": ["-m32", "-mcpu=v8", "-fno-asynchronous-unwind-tables"],
}


def sized(name, body):
    return f".globl {name}\n.type {name}, @function\n{name}:\n{body}\n.size {name}, . - {name}\n"


def with_cfi(name, body):
    return f"{name}:\n.cfi_startproc\n{body}\n.cfi_endproc\n"


class Idioms(TestCase):
    def check(self, text, arguments=FUNCTION, target="x86_64", options=()):
        return judge("check", self.link(target, text, options=options), *arguments, "--jobs", 1)

    def assert_only(self, run, rule, words):
        self.assert_status(run, 1)
        for case in run.cases:
            self.assertEqual([finding["rule"] for finding in case["findings"]], [rule], run.output)
            self.assertIn(words, case["findings"][0]["message"])

    def test_hardened_code_with_thread_locals_and_a_plt_passes(self):
        source = self.write("hardened.c", HARDENED)
        for target in (target for target in TARGETS if TOOLCHAINS[target][0]):
            with self.subTest(target):
                tool(f"{TOOLCHAINS[target][0]}-linux-gnu-gcc", "-O2", "-fPIC", "-shared", "-nostdlib",
                     "-fstack-protector-strong", "-ftls-model=initial-exec", *COMPILER_OPTIONS.get(target, []),
                     source, "-o", self.folder / "stub.so")
                self.assert_status(trampcheck("check", self.folder / "stub.so", *FUNCTION, "--rounds", 2), 0)

    def test_code_that_runs_off_its_end_fails_although_its_neighbour_finishes_the_job(self):
        method = sized("method", "ret")
        self.assert_status(self.check(sized("stub", "add $16, %rdi\njmp method") + method, UNBOX), 0)
        self.assert_only(self.check(sized("stub", "add $16, %rdi") + method, UNBOX), "exit", "ran on into method")
        for body in ("nop", "xor %eax, %eax\njnz stub"):
            self.assert_only(self.check(sized("stub", body) + method), "exit", "ran on into method")

    def test_a_missing_return_after_a_call_through_the_plt_is_blamed_on_the_call(self):
        text = sized("stub", "push %rax\ncall abort@PLT") + sized("next", "pop %rax\nret")
        run = self.check(text, options=["-shared"])
        self.assert_only(run, "exit", "ran on into next")
        self.assertIn("> +0x1 ", run.stdout)

    def test_a_jump_past_the_entry_of_its_target_is_named_so_without_a_size_too(self):
        run = self.check("stub: add $16, %rdi\njmp method + 1\n" + sized("method", "nop\nret"), UNBOX)
        self.assert_only(run, "exit", "past the entry of target")

    def test_a_delay_slot_may_be_the_last_instruction_before_the_target(self):
        method = sized("method", "retl\nnop")
        self.assert_status(self.check(sized("stub", "ba method\nadd %o0, 16, %o0") + method, UNBOX, "sparc64"), 0)
        self.assert_only(self.check(sized("stub", "add %o0, 16, %o0") + method, UNBOX, "sparc64"), "exit", "ran on")

    def test_an_unbox_stub_for_sparc_may_jump_through_g1_as_monos_does(self):
        text = "stub: sethi %hi(method), %g1\njmp %g1 + %lo(method)\nadd %o0, 8, %o0\nmethod: retl\nnop"
        self.assert_status(self.check(text, UNBOX, "sparc32"), 0)

    def test_a_symbol_without_a_size_ends_with_its_unwind_data(self):
        stub = with_cfi("stub", "push %rax\n.cfi_adjust_cfa_offset 8\ncall inner\npop %rax\n"
                                ".cfi_adjust_cfa_offset -8\nret")
        text = stub + with_cfi("inner", "ret")
        self.assert_status(self.check(text, [*FUNCTION, "--require", "unwind"]), 0)
        self.assert_only(self.check(text, [*FUNCTION, "--set", "reserved=4"]), "code-size", "takes 8 bytes")
        self.assert_refused(self.check("stub: nop\nret", [*FUNCTION, "--set", "reserved=1"]), "has no size")

    def test_every_instruction_is_watched_on_both_sides_of_a_branch(self):
        for jump in ("jz", "jnz"):
            run = self.check(sized("stub", f"test $1, %dil\n{jump} 1f\nmov %rdi, -200(%rsp)\n1: ret"))
            self.assert_only(run, "stack-bounds", "below the stack pointer")

    def test_one_round_shows_a_lost_flag_whichever_way_it_is_forced(self):
        for operation in ("crset", "crclr"):
            run = self.check(f"stub: {operation} 9\nblr", [*FUNCTION, "--rounds", 1], "ppc32")
            self.assert_only(run, "register", "cr2")

    def test_resetting_the_rounding_mode_is_not_keeping_it(self):
        resets = {
            "x86_64": ("fninit", "ret"), "aarch64": ("msr fpcr, xzr", "ret"), "ppc64le": ("mtfsfi 7, 0", "blr"),
            "s390x": ("srnm 0", "br %r14"), "riscv64": ("fsrmi 0", "ret"),
            "sparc32": ("st %g0, [%sp + 68]\nld [%sp + 68], %fsr", "retl\nnop"),
            "loongarch64": ("movgr2fcsr $fcsr0, $zero", "ret"),
        }
        for target, (reset, leave) in resets.items():
            with self.subTest(target):
                self.assert_only(self.check(f"stub: {reset}\n{leave}", target=target), "register", "not preserved")

    def test_requiring_landing_pads_of_code_that_claims_none_fails(self):
        text = sized("stub", "ret")
        self.assert_only(self.check(text, [*FUNCTION, "--require", "landing-pad"]), "landing-pad", "is required")

    def test_an_exported_elfv2_function_cannot_count_on_its_toc(self):
        use = "addis r3, r2, count@toc@ha\nld r3, count@toc@l(r3)\nblr"
        entry = "addis r2, r12, .TOC. - stub@ha\naddi r2, r2, .TOC. - stub@l\n.localentry stub, . - stub\n"
        for body, status in ((use, 1), (entry + use, 0)):
            text = ".abiversion 2\n.data\n.align 3\ncount: .quad 0\n.text\n" + sized("stub", body)
            self.assert_status(self.check(text, target="ppc64le", options=["-shared"]), status)

    def test_a_powerpc_function_looks_after_both_tocs(self):
        headings = {
            "ppc64": (40, '.section .opd, "aw"\n.align 3\nstub: .quad 1f, .TOC.@tocbase, 0\n.text\n1:\n'),
            "ppc64le": (24, ".abiversion 2\nstub: addis r2, r12, .TOC. - stub@ha\naddi r2, r2, .TOC. - stub@l\n"
                            ".localentry stub, . - stub\n"),
        }
        frame = "mflr r0\nstd r0, 16(r1)\nstdu r1, -112(r1)\n{}\naddi r1, r1, 112\nld r0, 16(r1)\nmtlr r0\nblr"
        for target, (slot, heading) in headings.items():
            save, restore = f"std r2, {slot}(r1)\n", f"ld r2, {slot}(r1)"
            call = "lis r12, 0x2000\nmtctr r12\nbctrl\n"
            with self.subTest(target):
                self.assert_status(self.check(heading + frame.format(save + call + restore), target=target), 0)
                self.assert_only(self.check(heading + frame.format(save + call), target=target), "linkage", "r2")
                self.assert_only(self.check(heading + save + "blr", target=target), "stack-bounds", "caller's frame")

    def test_risc_v_code_may_use_the_global_pointer(self):
        text = ".data\ncount: .zero 4096\n.text\n" + sized("stub", "ld a0, -2040(gp)\nret")
        self.assert_status(self.check(text, target="riscv64"), 0)

    def test_a_named_stub_that_would_go_unjudged_is_refused(self):
        text = sized("stub", "ret") + sized("rgctx_fetch_trampoline_rgctx_0", "ret")
        both = ["--symbol", "stub", "--symbol", "rgctx_fetch_trampoline_rgctx_0", "--profile", "mono-6.8"]
        self.assert_refused(self.check(text, both), "no contract is known for stub")
        never = self.write("never.json", {"format": 1, "id": "never", "extend": "abi/function", "when": "word == 4"})
        self.assert_refused(self.check(text, [*FUNCTION, "--oracle", never]), "never has no case")

    def test_a_lost_register_is_not_also_blamed_on_the_unwind_data(self):
        self.assert_only(self.check(with_cfi("stub", "mov %rdi, %rbx\nret")), "register", "rbx")
        moved = with_cfi("stub", "mov %rbx, %rax\nmov %rdi, %rbx\nmov %rax, %rbx\nret")
        self.assert_only(self.check(moved), "unwind", "rbx")

    def test_a_store_into_the_callers_frame_is_one_finding(self):
        self.assert_only(self.check(sized("stub", "mov %rdi, 8(%rsp)\nret")), "stack-bounds", "caller's frame")

    def test_a_wrong_field_of_an_lmf_is_not_also_a_late_one(self):
        fill, link = "lea {}(%rsp), %rax\nmov %rax, 8(%rsp)\n", "mov %rsp, (%rbx)\n"
        for middle, words in ((fill.format(24) + link, "is wrong at the call"), (link + fill.format(32), "before it")):
            body = ("push %rbx\nsub $16, %rsp\nmov %rdi, %rbx\nmov (%rbx), %rax\nmov %rax, (%rsp)\n" + middle +
                    "mov %rsp, %rdi\ncall method\npop (%rbx)\npop %rax\npop %rbx\nret")
            self.assert_only(self.check(sized("stub", body) + sized("method", "ret"), TRANSITION), "lmf", words)
