"""glibc's lazy-binding resolver, checked from the JSON in examples/ alone."""
import re

from mono import lost_registers
from support import ROOT, TestCase, binutil, judge, tool

BASE = 0x5500000000
CONTRACT = ["--oracle", ROOT / "examples/glibc-resolver.json"]
AVX = ["--profile", ROOT / "examples/avx-arguments.json"]
X86_FRAME = r"push +%rbx\n.*\n.*and .*\n.*sub .*\n(?:.*mov .*\n|.*xor .*\n)+.*\t"

# ld.so is stripped, so each resolver is found by its first instructions. Then what a hostile _dl_fixup costs it.
LOADERS = {
    "x86_64": ("/lib64/ld-linux-x86-64.so.2", X86_FRAME + "fxsave ", {}),
    "aarch64": ("/usr/aarch64-linux-gnu/lib/ld-linux-aarch64.so.1", r"nop\n.*stp\tx8, x9, \[sp, #-208\]!", {}),
    "s390x": ("/usr/s390x-linux-gnu/lib/ld64.so.1", r"stg\t%r0,40\(%r15\)\n.*stmg\t%r2,%r5,64", {"v": (24, 31)}),
    "ppc64le": ("/usr/powerpc64le-linux-gnu/lib/ld64.so.2", r"addis .*\n.*\n.*stdu .*\n.*std .*\n.*mr +r3,r11",
                {"f": (1, 13), "v": (2, 13)}),
}
WRONG_CFA = ["aarch64", "ppc64le"]  # docs/contracts.md says how


class Resolvers(TestCase):
    def find(self, target, pattern):
        listing = tool(binutil(target, "objdump"), "-d", "--no-show-raw-insn", LOADERS[target][0])
        found = list(re.finditer(rf"^ *(\w+):\t{pattern}", listing, re.MULTILINE))
        self.assertEqual(len(found), 1)
        return found[0]

    def check(self, target, *options, pattern=None):
        address = BASE + int(self.find(target, pattern or LOADERS[target][1])[1], 16)
        return judge("check", LOADERS[target][0], "--symbol", hex(address), *options)

    def check_xsave(self, *options):
        pattern = X86_FRAME + "xsave "
        variable = BASE + int(re.search(r"sub .*# (\w+)", self.find("x86_64", pattern)[0])[1], 16)
        return self.check("x86_64", "--oracle", ROOT / "examples/glibc-xsave-resolver.json", "--bind",
                          f"state_size={variable:#x}", *options, pattern=pattern)

    def test_the_known_losses_are_found_and_go_when_the_mock_spares_them(self):
        for target, (_, _, losses) in LOADERS.items():
            with self.subTest(target):
                run = self.check(target, *CONTRACT)
                lost = {f"{bank}{n}" for bank, (first, last) in losses.items() for n in range(first, last + 1)}
                self.assertEqual(lost_registers(run), lost)
                spared = " ".join(f"{bank}{first}-{bank}{last}" for bank, (first, last) in losses.items())
                run = self.check(target, *CONTRACT, "--set", f"destroys=destroys - {spared}", "--require", "unwind")
                self.assertEqual([(finding["rule"], finding["place"]) for finding in run.findings],
                                 [("unwind", "sp")] * (target in WRONG_CFA))
                self.assert_status(run, int(target in WRONG_CFA))

    def test_the_contract_in_the_manual_is_whole(self):
        text = re.search(r"```json\n(.*?)```", (ROOT / "docs/contracts.md").read_text(encoding="utf-8"), re.DOTALL)[1]
        contract = self.write("manual.json", text)
        self.assert_status(self.check("s390x", "--oracle", contract, "--set", "destroys=destroys - v24-v31"), 0)

    def test_a_wrong_entry_protocol_fails(self):
        wrong = self.write("wrong.json", {"format": 1, "extend": str(CONTRACT[1]), "names": {"offset": "index * 16"}})
        for target in ("aarch64", "ppc64le"):
            self.assertIn("call", self.check(target, "--oracle", wrong).rules)

    def test_qemu_judges_the_xsave_form(self):
        self.assert_status(self.check_xsave("--engine", "qemu", *AVX), 0)

    def test_qemu_finds_that_fxsave_loses_half_of_each_ymm_argument(self):
        run = self.check("x86_64", *CONTRACT, *AVX, "--engine", "qemu")
        self.assert_status(run, 1)
        self.assertEqual(lost_registers(run), {f"ymm{n}" for n in range(8)})

    def test_unicorn_leaves_both_unchecked_and_names_qemu(self):
        for run in (self.check_xsave(), self.check("x86_64", *CONTRACT, *AVX)):
            self.assert_status(run, 3)
            self.assertIn("--engine qemu", run.stdout)
