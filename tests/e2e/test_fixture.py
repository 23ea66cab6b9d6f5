"""--save-fixture on small files. The tests of Mono have it on cores."""
from mono import verdicts
from support import TestCase, judge, trampcheck

SOURCE = """
.globl good, bad, other
good:   .cfi_startproc
        push %rbx
        .cfi_adjust_cfa_offset 8
        call local
        call fixup@PLT
        pop %rcx
        .cfi_adjust_cfa_offset -8
        ret
        .cfi_endproc
        .size good, . - good
        .fill 40000, 1, 0x90
bad:    .cfi_startproc
        push %rbx
        pop %rbx
        ret
        .cfi_endproc
        .size bad, . - bad
other:  .fill 40000, 1, 0x90
local:  cmpl $0x5eed5eed, key(%rip)
        je 1f
        ud2
1:      ret
.data
        .fill 5000, 8, 0x0bad0bad
key:    .long 0x5eed5eed
        .fill 5000, 8, 0x0bad0bad
"""


class Fixtures(TestCase):
    def setUp(self):
        super().setUp()
        self.program = self.link("x86_64", SOURCE, options=["-shared"])
        self.fixture = self.folder / "fixture"

    def save(self, *options, status):
        run = judge("check", self.program, *options, "--save-fixture", self.fixture)
        self.assert_status(run, status)
        again = judge("check", self.fixture)
        self.assertEqual(verdicts(again), verdicts(run))
        return again

    def test_it_holds_the_code_data_imports_and_unwind_data_that_were_used(self):
        run = self.save("--oracle", "abi/function", "--symbol", "good", "--symbol", "bad", status=1)
        self.assertEqual({case["stub"]: case["status"] for case in run.cases}, {"good": "pass", "bad": "fail"})
        self.assertEqual(run.rules, {"unwind"})
        self.assertLess(self.fixture.stat().st_size, 3000)

    def test_it_holds_the_options(self):
        self.save("--oracle", "abi/function", "--symbol", "good", "--set", "destroys=destroys rbx", status=1)
        self.save("--oracle", "abi/resolver", "--symbol", "good", "--bind", "helper=fixup", status=1)

    def test_ids_stay_when_a_pattern_leaves_one_stub(self):
        run = self.save("--oracle", "abi/function", "--symbol", "good", "--symbol", "bad", "stub=good", status=0)
        self.assertEqual([case["id"] for case in run.cases], ["x86_64/abi/function/call[stub=good]"])

    def test_bad_input_leaves_the_old_file_and_the_input_is_never_replaced(self):
        self.fixture.write_text("old")
        check = ["check", self.program, "--oracle", "abi/resolver", "--symbol", "good", "--save-fixture"]
        self.assert_refused(trampcheck(*check, self.fixture), "--bind helper=")
        self.assertEqual(self.fixture.read_text(), "old")
        self.assert_refused(trampcheck(*check, self.program, "--bind", "helper=fixup"), self.program)
