"""The verdict follows the JSON, bad input is refused, and bad code spoils only its own case."""
import json

import faults
import support

UNBOX = support.ROOT / "oracles/data/contracts/mono/unbox.json"

MIXED = """
    .include "faults.inc"
    function first;  ret;                     end first
    function loops;  jmp loops;               end loops
    function faults; mov 0, %rax; ret;        end faults
    function traps;  ud2;                     end traps
    function wide;   vmovaps %xmm0, %xmm1; ret; end wide
    function last;   ret;                     end last
"""

# It relies on a helper that keeps r10.
TRUSTING = """
    .include "faults.inc"
    mocked fixup
    function trusting
    mov %rbx, %r10
    push %rax
    xor %ebx, %ebx
    call fixup
    pop %rcx
    mov %r10, %rbx
    ret
    end trusting
"""


class Case(support.TestCase):
    def build(self, text):
        return self.link("x86_64", text, assembler_options=["-I", faults.INCLUDE])

    def assert_all_fail(self, run, rule):
        self.assert_status(run, 1)
        self.assertEqual({case["status"] for case in run.cases}, {"fail"})
        self.assertEqual(run.rules, {rule})


class ChangedExpectations(Case):
    def judge_unbox(self, *options):
        return support.judge("run", "--profile", "mono-6.8", "--set", "form=jit", "--set", "distance=near", *options)

    def test_an_edited_contract_fails_on_every_target(self):
        self.assert_status(self.judge_unbox("--oracle", self.write("same.json", UNBOX.read_text())), 0)
        edited = self.write("edited.json", UNBOX.read_text().replace("size(object)", "size(object) + 1"))
        run = self.judge_unbox("--oracle", edited)
        self.assert_all_fail(run, "register")
        self.assertGreaterEqual({case["target"] for case in run.cases}, set(support.TARGETS))

    def test_an_extension_changes_one_case(self):
        case, = [case for case in json.loads(UNBOX.read_text())["cases"] if case["name"] == "boxed"]
        case["steps"][0]["then"]["arg1"] = "object"
        path = self.write("mine.json", {"format": 1, "id": "mine/unbox", "extend": "mono/unbox", "cases": [case]})
        run = self.judge_unbox("--oracle", path)
        self.assertEqual({("/boxed" in case["id"], case["status"]) for case in run.cases},
                         {(True, "fail"), (False, "pass")})

    def test_another_offset_fails_code_that_was_made_for_the_old_one(self):
        for twin in faults.read_all(support.ROOT / "tests/e2e/plants"):
            if "mono/unbox" in twin.options and not twin.fault:
                with self.subTest(twin.target):
                    twin.build(self.folder / "stub.elf")
                    run = support.judge("check", self.folder / "stub.elf", *twin.options, "--set", "object.size=24")
                    self.assert_all_fail(run, "register")

    def test_what_a_mock_destroys_decides(self):
        command = ["check", self.build(TRUSTING), "--symbol", "trusting", "--oracle", "abi/function",
                   "--bind", "helper=fixup"]
        self.assert_all_fail(support.judge(*command), "register")
        self.assert_status(support.judge(*command, "--set", "destroys=destroys - r10"), 0)
        self.assert_all_fail(support.judge(*command, "--set", "destroys=destroys r12 - r10"), "register")


class BadInput(Case):
    def check(self, path, symbol="first", oracle="abi/function"):
        return support.trampcheck("check", path, "--symbol", symbol, "--oracle", oracle)

    def test_a_misspelt_key(self):
        path = self.write("typo.json", UNBOX.read_text().replace('"keeps"', '"keps"', 1))
        self.assert_refused(self.check(self.build(MIXED), oracle=path), "typo.json", "cases[0].steps[0].keps",
                            "unknown key", "'keeps'")

    def test_an_unknown_symbol(self):
        self.assert_refused(self.check(self.build(MIXED), "frist"), "stub.elf", "no symbol 'frist'", "'first'")

    def test_a_truncated_file(self):
        whole = self.build(MIXED).read_bytes()
        for size in 20, 100, len(whole) // 2, len(whole) - 1:
            with self.subTest(size):
                run = self.check(self.write("cut.elf", whole[:size]))
                self.assert_refused(run, "cut.elf", "truncated", f"ends at {size}")


class BadCode(Case):
    def test_each_case_has_its_own_verdict(self):
        run = support.judge("check", self.build(MIXED), "--symbol", "*", "--oracle", "abi/function", "--jobs", 1,
                            "--set", "instruction_limit=200")
        self.assert_status(run, 1)
        expected = {"first": "pass", "loops": "fail", "faults": "fail", "traps": "fail", "wide": "unchecked",
                    "last": "pass"}
        self.assertEqual({name: case["status"] for case in run.cases for name in expected if name in case["id"]},
                         expected)
        self.assertEqual(run.rules, {"exit"})

    def test_vex_alone_is_neither_pass_nor_fail(self):
        run = support.judge("check", self.build(MIXED), "--symbol", "wide", "--oracle", "abi/function")
        self.assert_status(run, 3)
        self.assertIn("vmovaps", run.cases[0]["reason"])
