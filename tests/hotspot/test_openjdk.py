"""Holds the HotSpot contracts to the installed OpenJDK 17 on x86-64: its compilers' polls, and its casts."""
import dataclasses
import json
import pathlib
import re
import tempfile

import support

HERE = pathlib.Path(__file__).resolve().parent
JDK = pathlib.Path("/usr/lib/jvm/java-17-openjdk-amd64/bin")
COMPILERS = {"C1": "-XX:TieredStopAtLevel=1", "C2": "-XX:-TieredCompilation"}
LOOP_OPTIONS = ["-Xbatch", "-XX:-UseOnStackReplacement", "-XX:UseAVX=0", "-XX:CompileCommand=quiet",
                "-XX:CompileCommand=compileonly,Loop::spin"]
POLL = r"test DWORD PTR \[(\w+)\],eax"


@dataclasses.dataclass
class Instruction:
    address: int
    code: bytes
    text: str


def java(classes, *arguments):
    return support.tool(JDK / "java", "-XX:-UsePerfData", "-cp", classes, *arguments)


def compile_loop(classes, compiler):
    address, code = java(classes, *LOOP_OPTIONS, compiler, "Loop").split()
    path = pathlib.Path(classes, "loop.bin")
    path.write_bytes(bytes.fromhex(code))
    listing = support.tool(support.binutil("x86_64", "objdump"), "-D", "-b", "binary", "-m", "i386:x86-64", "-M",
                           "intel", "--insn-width=16", f"--adjust-vma=0x{address}", path)
    return [Instruction(int(at, 16), bytes.fromhex(digits), " ".join(text.split()))
            for at, digits, text in re.findall(r"^ *(\w+):\t(.*?)\t(.*)$", listing, re.MULTILINE)]


def find(method, pattern, indexes=None):
    """The index of the first instruction that matches, and the pattern's group."""
    for index in range(len(method)) if indexes is None else indexes:
        if found := re.fullmatch(pattern, method[index].text):
            return index, found[1]
    raise AssertionError(f"no '{pattern}' in:\n" + "\n".join(each.text for each in method))


def loop_poll(method):
    """From the load of the scratch register to the test, and the options that say which registers that code uses."""
    last, scratch = find(method, POLL)
    first, _ = find(method, rf"mov {scratch},(.*)", range(last, -1, -1))
    written = {re.match(r"\w+ (\w+)", each.text)[1] for each in method[first + 1:last]}
    whole = {re.sub(r"^e", "r", name).removesuffix("d") for name in written}
    return method[first:last + 1], ["--oracle", "hotspot/poll", "--set", f"scratch={scratch}",
                                    "--set", "scheduled=" + " ".join(sorted(whole))]


def return_poll(method):
    last, _ = find(method, "(ret)")
    first, locals_size = find(method, r"add rsp,(\w+)", range(last, -1, -1))
    _, slow_path = find(method, r"ja (\w+)", range(first, last))
    return method[first:last + 1], ["--oracle", "hotspot/poll-return", "--bind", f"slow_path={slow_path}",
                                    "--set", f"frame_size={int(locals_size, 16) + 16}"]


class OpenJdk(support.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="trampcheck-")
        cls.addClassCleanup(folder.cleanup)
        cls.classes = folder.name
        support.tool(JDK / "javac", "-d", cls.classes, *HERE.glob("*.java"))
        cls.methods = {name: compile_loop(cls.classes, option) for name, option in COMPILERS.items()}

    def judge(self, method, cut, *more):
        """The dump holds the whole method, so the code that follows the piece is the real one."""
        piece, options = cut(method)
        dump = self.write("loop.dump", "\n".join([
            "trampcheck-dump 1", "target x86_64", "profile hotspot-17",
            f"memory {method[0].address:#x} r-x", *(f"bytes {each.code.hex(' ')}" for each in method),
            f"stub {piece[0].address:#x} poll", f"size {sum(len(each.code) for each in piece)}", ""]))
        return support.judge("check", dump, *options, *more)

    def assert_each_passes(self, cut, count):
        for name, method in self.methods.items():
            with self.subTest(name):
                run = self.judge(method, cut)
                self.assert_status(run, 0)
                self.assertEqual([case["status"] for case in run.cases], ["pass"] * count)

    def assert_each_fails(self, cut, setting):
        for name, method in self.methods.items():
            with self.subTest(name):
                run = self.judge(method, cut, "--set", setting)
                self.assert_status(run, 1)
                self.assertEqual(run.rules, {"exit"})

    def test_loop_polls_pass_disarmed_and_armed(self):
        self.assert_each_passes(loop_poll, 2)

    def test_return_polls_pass_with_every_polling_word(self):
        self.assert_each_passes(return_poll, 5)

    def test_loop_polls_fail_under_another_layout(self):
        self.assert_each_fails(loop_poll, "thread.polling_page=0x350")

    def test_return_polls_fail_under_another_layout(self):
        self.assert_each_fails(return_poll, "thread.polling_word=0x338")

    def test_the_table_of_d2l_is_what_java_computes(self):
        contract = json.loads((support.ROOT / "oracles/data/contracts/hotspot/d2l.json").read_text(encoding="utf-8"))
        rows = {name: row for name, row in contract["tables"]["doubles"].items() if name not in ("about", "default")}
        casts = java(self.classes, "Casts", *(row["double"].removeprefix("0x") for row in rows.values())).split()
        self.assertGreater(len(rows), 20)
        self.assertEqual({name: int(row["long"], 0) % 2**64 for name, row in rows.items()},
                         {name: int(cast) % 2**64 for name, cast in zip(rows, casts)})
