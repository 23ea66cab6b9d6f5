"""Input formats through the command line. The unit tests hold the readers' details."""
import re

from support import ROOT, TestCase, binutil, tool, trampcheck

UNBOX = ["--oracle", "mono/unbox", "--profile", "mono-6.8", "--bind", "target=0x401000"]


class Inputs(TestCase):
    def test_a_pasted_disassembly_is_judged_at_its_own_address(self):
        for header, status in ((16, 0), (8, 1)):
            stub = self.link("aarch64", f"add x0, x0, {header}\nb . + 0xffc", options=["-Ttext=0x400000"])
            listing = tool(binutil("aarch64", "objdump"), "-d", stub).replace("\n", "\r\n")
            path = self.write("pasted é.hex", listing.encode("utf-16"))
            self.assert_status(trampcheck("check", path, "--target", "arm64", *UNBOX), status)

    def test_a_disassembly_by_llvm_is_judged_too(self):
        for header, status in ((16, 0), (8, 1)):
            stub = self.link("loongarch64", f"addi.d $a0, $a0, {header}\nb 0xffc", options=["-Ttext=0x400000"])
            path = self.write("pasted.hex", tool(binutil("loongarch64", "objdump"), "-d", stub))
            self.assert_status(trampcheck("check", path, "--target", "loong64", *UNBOX), status)

    def test_the_stub_dump_in_the_manual_passes(self):
        manual = (ROOT / "docs/inputs.md").read_text(encoding="utf-8")
        example = re.search(r"^    trampcheck-dump 1\n(?:(?:    .*)?\n)+", manual, re.MULTILINE).group()
        self.assert_status(trampcheck("check", self.write("example", example)), 0)
