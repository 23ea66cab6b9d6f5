"""Debian's Mono 6.8: what trampcheck must say of each port, and the checks that hold it to that."""
import dataclasses
import fcntl
import pathlib
import re
import shutil
import struct

from support import ROOT, TRAMPCHECK, TestCase, assemble, binutil, judge, tool

CAPTURES = pathlib.Path(TRAMPCHECK).parent / "captures"
JIT_TYPES = ["jit", "jump", "rgctx_lazy_fetch", "delegate", "generic_virtual_remoting", "vcall"]
GENERIC = [f"generic_trampoline_{kind}" for kind in JIT_TYPES]
AOT_GENERIC = ["generic_trampoline_aot", "generic_trampoline_aot_plt"]
FETCHES = [f"rgctx_fetch_trampoline_{kind}_{slot}" for kind, count in (("rgctx", 45), ("mrgctx", 44))
           for slot in range(count)]
THROWS = ["call_filter", "throw_exception", "rethrow_exception", "throw_corlib_exception"]
EXCEPTIONS = THROWS + ["restore_context", "rethrow_preserve_exception"]
DELEGATES = ["delegate_invoke_impl_has_target"] + [f"delegate_invoke_impl_target_{count}" for count in range(4)]
EARLY_LINK = ("lmf", "the LMF was linked before it was filled")


@dataclasses.dataclass
class Port:
    target: str
    judged: list
    findings: dict  # by contract or case: the rule and place of what each case finds. docs/mono.md explains them
    lost_vectors: list  # what the generic trampoline loses of vector arguments
    restores: dict  # by register: the instruction that brings it back in the generic trampoline
    no_op: str = "nop"
    map_gives_end: bool = False


PORTS = {
    "amd64": Port("x86_64", GENERIC + AOT_GENERIC + FETCHES + EXCEPTIONS + DELEGATES,
                  {"mono/generic": [("call", "regs.r11")]},
                  [], {"rsi": r"mov .*\(%rbp\),%rsi", "xmm3": r"mov\w+ .*\(%rbp\),%xmm3"}),
    "arm64": Port("aarch64", GENERIC + AOT_GENERIC + FETCHES + EXCEPTIONS,
                  {"mono/generic": [("call", "regs.x29")]},
                  [f"q{n}" for n in range(8)], {"d3": r"ldr\sd3,"}),
    "ppc64le": Port("ppc64le", GENERIC + AOT_GENERIC + FETCHES + EXCEPTIONS + DELEGATES,
                    {"mono/generic": [EARLY_LINK, ("call", "regs.r31")]},
                    [f"v{n}" for n in range(2, 14)], {"f3": r"lfd +f3,"}),
    "s390x": Port("s390x", GENERIC + FETCHES + THROWS + DELEGATES,
                  {"mono/generic": [EARLY_LINK],
                   "s390x/mono-6.8/mono/throw/capture[kind=rethrow,copy=2]": [("call", "u32(arg8)")]},
                  [f"v{n}" for n in range(24, 32)], {"f2": r"ld\s%f2,"}, no_op="nopr", map_gives_end=True),
}


def capture(port, product="core"):
    """The folder that corpus/capture/mono.sh fills. It is kept until the script or its program changes."""
    folder = CAPTURES / port.lstrip("-")
    folder.mkdir(parents=True, exist_ok=True)
    changed = max(path.stat().st_mtime for path in (ROOT / "corpus/capture").iterdir())
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / product).exists() or (folder / product).stat().st_mtime < changed:
            tool("bash", ROOT / "corpus/capture/mono.sh", port, folder)
    return folder


def file_offset(core, address):
    """Where a 64-bit core holds the byte at an address."""
    header = core.read(64)
    order = "<" if header[5] == 1 else ">"
    table, count = struct.unpack_from(order + "32xQ16xH", header)
    core.seek(table)
    for kind, offset, start, size in struct.iter_unpack(order + "I4xQQ8xQ16x", core.read(56 * count)):
        if kind == 1 and start <= address < start + size:
            core.seek(0)
            return offset + address - start
    raise AssertionError(f"the core has no byte at {address:#x}")


def verdicts(run):
    return {case["id"]: (case["status"], case["rules_applied"],
                         [(finding["rule"], finding["place"], finding.get("pc")) for finding in case["findings"]])
            for case in run.cases}


def lost_registers(run):
    return {name for finding in run.findings if finding["rule"] == "register" for name in finding["place"].split(", ")}


class MonoTest(TestCase):
    def check(self, name, *options, core=None):
        folder = capture(name)
        return judge("check", core or folder / "core", "--perf-map", folder / "perf.map", "--symbols",
                     folder / "symbols", "--profile", "mono-6.8", *options)

    def assert_verdicts(self, run, judged, findings):
        self.assert_status(run, 1)
        self.assertCountEqual(run.report["judged"], judged)
        for case in run.cases:
            expected = findings.get(case["id"], findings.get(case["oracle"], []))
            found = [(finding["rule"], finding["place"]) for finding in case["findings"]]
            self.assertCountEqual(found, expected, case["id"])
            self.assertEqual(case["status"], "fail" if expected else "pass", case["id"])

    def assert_judged_as_expected(self, name):
        run = self.check(name)
        self.assert_verdicts(run, PORTS[name].judged, PORTS[name].findings)
        self.assertIn("Program:Main ()", run.report["unmatched"])

    def assert_fixture_agrees(self, check, largest=96 << 10):
        fixture = self.folder / "fixture"
        run = check("--save-fixture", fixture)
        self.assert_status(run, 1)
        self.assertEqual(verdicts(judge("check", fixture)), verdicts(run))
        self.assertLess(fixture.stat().st_size, largest)

    def without(self, name, instruction):
        """A copy of the core, with no-ops over the last such instruction of generic_trampoline_jit."""
        port, folder = PORTS[name], capture(name)
        entry = re.search(r"^(\w+) (\w+) generic_trampoline_jit$", (folder / "perf.map").read_text(), re.MULTILINE)
        start, size = (int(number, 16) for number in entry.groups())
        start -= size if port.map_gives_end else 0
        path = shutil.copyfile(folder / "core", self.folder / "core")
        with open(path, "r+b") as core:
            offset = file_offset(core, start)
            core.seek(offset)
            source = "\n".join(f".byte {byte}" for byte in core.read(size))
            code = self.link(port.target, source, options=["-Ttext=0", "--strip-all"])
            listing = tool(binutil(port.target, "objdump"), "-dw", code)
            place, digits = re.findall(rf"^ *(\w+):\t([\w ]+)\t{instruction}", listing, re.MULTILINE)[-1]
            no_op = assemble(port.target, port.no_op, self.folder / "no-op.o")
            no_op = self.text_of(port.target, no_op)
            core.seek(offset + int(place, 16))
            core.write(no_op * (len(digits.replace(" ", "")) // 2 // len(no_op)))
        return path

    def text_of(self, target, path):
        """The bytes of an object file's first instruction."""
        digits = re.search(r"^ *0:\t([\w ]+)\t", tool(binutil(target, "objdump"), "-d", path), re.MULTILINE)[1]
        words = [bytes.fromhex(word) for word in digits.split()]
        return b"".join(word[::-1] for word in words)

    def assert_missing_restores_are_named(self, name):
        for register, instruction in PORTS[name].restores.items():
            run = self.check(name, "--symbol", "generic_trampoline_jit", core=self.without(name, instruction))
            self.assert_status(run, 1)
            self.assertEqual(lost_registers(run), {register})
            self.assertRegex(run.stdout, rf"\b{register} .*was not preserved")
