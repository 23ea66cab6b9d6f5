"""Ways to bind a helper, and what happens to calls that nobody bound."""
import re

from support import TestCase, judge, trampcheck

# Each target's function that calls CALLEE, and the suffix of a call through the PLT.
FUNCTIONS = {
    "x86_64": ("push %rbx\ncall CALLEE\npop %rbx\nret", "@PLT"),
    "aarch64": ("stp x29, x30, [sp, -16]!\nbl CALLEE\nldp x29, x30, [sp], 16\nret", ""),
    "loongarch64": ("addi.d $sp, $sp, -16\nst.d $ra, $sp, 0\nbl CALLEE\nld.d $ra, $sp, 0\naddi.d $sp, $sp, 16\nret",
                    ""),
    "riscv64": ("addi sp, sp, -16\nsd ra, 0(sp)\ncall CALLEE\nld ra, 0(sp)\naddi sp, sp, 16\nret", ""),
    "s390x": ("stmg %r14, %r15, 112(%r15)\naghi %r15, -160\nbrasl %r14, CALLEE\nlmg %r14, %r15, 272(%r15)\nbr %r14",
              "@PLT"),
    "ppc32": ("mflr r0\nstw r0, 4(r1)\nstwu r1, -16(r1)\nbl CALLEE\nlwz r0, 20(r1)\naddi r1, r1, 16\nmtlr r0\nblr",
              "@plt"),
    "ppc64": ("mflr r0\nstd r0, 16(r1)\nstdu r1, -112(r1)\nbl CALLEE\nnop\naddi r1, r1, 112\nld r0, 16(r1)\nmtlr r0\n"
              "blr", ""),
    "sparc32": ("save %sp, -96, %sp\ncall CALLEE\nnop\nret\nrestore", ""),
    "sparc64": ("save %sp, -176, %sp\ncall CALLEE\nnop\nret\nrestore", ""),
}
FUNCTIONS["ppc64le"] = FUNCTIONS["ppc64"]
HEADINGS = {"ppc64": '.section .opd, "aw"\n.align 3\nNAME: .quad 1f, .TOC.@tocbase, 0\n.text\n1:',
            "ppc64le": ".abiversion 2\nNAME: addis r2, r12, .TOC. - NAME@ha\naddi r2, r2, .TOC. - NAME@l\n"
                       ".localentry NAME, . - NAME"}
FUNCTION = ["--symbol", "stub", "--oracle", "abi/function"]
RESOLVER = ["--symbol", "stub", "--oracle", "abi/resolver"]
KEEPS_RBX = "mov %rbx, %rsi\n{}\nmov %rsi, %rbx\nret"


def function(target, name, body):
    heading = HEADINGS.get(target, "NAME:").replace("NAME", name)
    return f".text\n.globl {name}\n.type {name}, @function\n{heading}\n{body}\n"


class Binding(TestCase):
    def caller(self, target, kind):
        """A file whose stub calls fixup, which is an import, its own function or an absolute symbol."""
        body, suffix = FUNCTIONS[target]
        text = function(target, "stub", body.replace("CALLEE", "fixup" + (suffix if kind == "import" else "")))
        if kind == "own":
            text += function(target, "fixup", body.splitlines()[-2 if "sparc" in target else -1] + "\nnop")
        options = {"import": ["-shared"], "own": [], "absolute": ["-Ttext=0x10000000", "--defsym=fixup=0x10200000"]}
        return self.link(target, text, options=options[kind], assembler_options=["-KPIC"] * ("sparc" in target))

    def x86(self, body, rest="", options=()):
        return self.link("x86_64", function("x86_64", "stub", body) + rest, options=options)

    def test_an_unbound_role_gets_the_option_to_add_and_that_binds_it(self):
        for target in FUNCTIONS:
            for kind in ("import", "own", "absolute"):
                with self.subTest(target=target, kind=kind):
                    path = self.caller(target, kind)
                    self.assert_refused(trampcheck("check", path, *RESOLVER), "add --bind helper=fixup\n")
                    run = trampcheck("check", path, *RESOLVER, "--bind", "helper=fixup")
                    self.assert_status(run, 1)
                    self.assertIn("it should jump to target", run.stdout)

    def test_a_function_may_call_what_its_file_lacks(self):
        for target in FUNCTIONS:
            for kind in ("import", "absolute"):
                with self.subTest(target=target, kind=kind):
                    self.assert_status(trampcheck("check", self.caller(target, kind), *FUNCTION, "--rounds", 300), 0)

    def test_what_lies_outside_is_hostile(self):
        for call in ("call fixup@PLT", "call *fixup@GOTPCREL(%rip)", "call . + 0x1000000", "call *hook(%rip)",
                     "movabs $0x7f0012345678, %rax\ncall *%rax"):
            for body, status in ((KEEPS_RBX, 1), ("{}\nret", 0)):
                with self.subTest(call=call, status=status):
                    path = self.x86(body.format(f"push %rax\n{call}\npop %rax"), ".bss\nhook: .zero 8", ["-shared"])
                    run = judge("check", path, *FUNCTION)
                    self.assert_status(run, status)
                    self.assertEqual([finding["place"] for finding in run.findings], ["rbx"] * status)

    def test_an_imported_variable_can_be_read_and_written(self):
        path = self.x86("mov counter@GOTPCREL(%rip), %rax\nincq (%rax)\njmp fixup@PLT", options=["-shared"])
        self.assert_status(trampcheck("check", path, *FUNCTION), 0)

    def test_a_call_through_a_lost_register_is_no_helper(self):
        for call in ("call *%r11", "mov %r11d, %eax\ncall *%rax", "xor %eax, %eax\ncall *%rax"):
            self.assert_status(trampcheck("check", self.x86(f"push %rax\n{call}\npop %rax\nret"), *FUNCTION), 1)

    def test_a_bound_helper_is_the_only_address_that_may_be_called(self):
        path = self.x86("push %rax\ncall 0x2000000\npop %rax\nret")
        self.assert_status(trampcheck("check", path, *FUNCTION, "--bind", "helper=0x2000000"), 0)
        self.assert_status(trampcheck("check", path, *FUNCTION, "--bind", "helper=0x2000010"), 1)

    def test_by_slot_and_by_order(self):
        path = self.x86("push %rax\ncall *table + 8(%rip)\npop %rcx\njmp *%rax", ".bss\ntable: .zero 16")
        check = ["check", path, *RESOLVER, "--set", "arguments="]
        run = trampcheck(*check)
        self.assert_refused(run, "empty slot")
        for where, status in ((re.search(r"--bind helper=(got:\w+)", run.stderr)[1], 0), ("got:table+8", 0),
                              ("got:table", 1), ("order:1", 0), ("order:2", 1), ("order:0", 2), ("got:tabel", 2)):
            with self.subTest(where):
                self.assert_status(trampcheck(*check, "--bind", f"helper={where}"), status)

    def test_by_the_name_that_a_disassembler_shows(self):
        path = self.x86("push %rax\ncall fixup@PLT\npop %rcx\njmp *%rax", options=["-shared"])
        for where in ("fixup@plt", "order:1"):
            run = trampcheck("check", path, *RESOLVER, "--set", "arguments=", "--bind", f"helper={where}")
            self.assert_status(run, 0)
