"""The command line: usage, replays, emit, list and doctor."""
import re
import subprocess

import jsonschema

import saved
import stubs
import support
from support import trampcheck

UNBOX = ["mono/unbox", "--target", "aarch64", "--profile", "mono-6.8"]


class Usage(support.TestCase):
    def test_mistakes_are_named_with_what_was_meant(self):
        for words, message in (("chek", "chek: there is no such command; did you mean 'check'?"),
                               ("run --taget s390x", "--taget: there is no such option; did you mean '--target'?"),
                               ("run --target s309x", "did you mean 's390x'?"),
                               ("doctor --target s309x", "did you mean 's390x'?"),
                               ("doctor --engine unicron", "did you mean 'unicorn'?"),
                               ("list orcles", "did you mean 'oracles'?"),
                               ("run --symbol f", "--symbol: 'run' does not take this option"),
                               ("list rules --set a=1", "only 'list cases'"), ("doctor s390x", "no such argument"),
                               ("check", "an argument is missing"), ("run --json", "needs a value"),
                               ("run --json --trace", "needs a value"), ("run --trace=1", "takes no value"),
                               ("run --seed 1 --seed 2", "given twice"), ("run --seed -1", "not a number"),
                               ("run --rounds 0", "not a number from 1"), ("run -j0", "not a number from 1"),
                               ("run --shard 0/4", "not I/N"), ("run --shard 5/4", "not I/N"),
                               ("run --target ,", "names nothing"), ("run --pin", "needs --update-baseline"),
                               ("run no-such-case", "no-such-case"), ("check absent.elf", "absent.elf: cannot open")):
            with self.subTest(words):
                self.assert_refused(trampcheck(*words.split(), cwd=self.folder), message)

    def test_every_command_and_option_is_in_the_manuals(self):
        pages = [(support.ROOT / "docs/trampcheck.1").read_text().replace("\\-", "-"),
                 "".join(path.read_text() for path in support.ROOT.glob("docs/*.md"))]
        commands = re.findall(r"^  ([a-z]+)  ", trampcheck("--help").stdout, re.MULTILINE)
        self.assertGreaterEqual(set(commands), {"run", "check", "emit", "list", "report", "doctor"})
        for command in commands:
            text = trampcheck(command, "--help").stdout
            self.assertIn(f"Examples:\n  trampcheck {command}", text)
            for word in command, *re.findall(r"--[a-z-]+", text):
                self.assertTrue(all(re.search(rf"{word}\b", page) for page in pages), f"{word} is not documented")

    def test_the_version_names_the_libraries_in_use(self):
        unicorn = support.tool("pkg-config", "--modversion", "unicorn").strip()
        self.assertRegex(trampcheck("--version").stdout, rf"^trampcheck \d+\.\d+\.\d+\nunicorn {unicorn}\ncapstone \d")


class Replays(support.TestCase):
    def test_a_replay_repeats_its_case_alone_whatever_the_file_is_called(self):
        elf = self.link("aarch64", stubs.SOUND + stubs.BROKEN).read_bytes()
        for name in "plain.elf", "it's $(touch made) é*.elf", "-dash.elf", "line\nbreak\udcff7.elf":
            with self.subTest(name):
                self.write(name, elf)
                run = trampcheck("check", "--oracle", "abi/function", "--symbol", "sound", "--symbol", "broken",
                                 "--seed", "77", "--json", "first.json", "--", name, cwd=self.folder)
                self.assert_status(run, 1)
                first = support.judge("report", self.folder / "first.json")
                jsonschema.validate(first.report, saved.SCHEMA)
                failed = next(case for case in first.cases if case["status"] == "fail")
                self.assertIn(f"  replay: {failed['replay']}\n", run.stdout)
                subprocess.run(["bash", "-c", failed["replay"] + " --json again.json"], cwd=self.folder,
                               capture_output=True)
                again = support.judge("report", self.folder / "again.json")
                (self.folder / "again.json").unlink()
                self.assertEqual([(case["id"], case["findings"]) for case in again.cases],
                                 [(failed["id"], failed["findings"])])
                self.assertRegex(again.stdout, r"TRACE .*\n.*stp x29, x30")
        self.assertFalse((self.folder / "made").exists())

    def test_a_baseline_from_one_seed_holds_for_another(self):
        check = ["check", self.link("aarch64", stubs.BROKEN), "--oracle", "abi/function", "--symbol", "broken"]
        self.assert_status(trampcheck(*check, "--update-baseline", self.folder / "known.json"), 0)
        check += ["--baseline", self.folder / "known.json", "--seed", "99"]
        self.assert_status(trampcheck(*check), 0)
        self.link("aarch64", stubs.BROKEN.replace("mov x19", "mov x21"))
        self.assertIn("x21", trampcheck(*check).stdout.split("XFAIL")[0])
        self.link("aarch64", stubs.SOUND.replace("sound", "broken"))
        self.assertEqual({case["status"] for case in support.judge(*check).cases}, {"xpass"})


class Emit(support.TestCase):
    def test_raw_bytes_hex_and_the_listing_agree_with_objdump(self):
        for name in "stub.bin", "stub.hex":
            self.assert_status(trampcheck("emit", *UNBOX, "--output", self.folder / name), 0)
        raw = (self.folder / "stub.bin").read_bytes()
        self.assertEqual(bytes.fromhex((self.folder / "stub.hex").read_text()), raw)
        listed = re.findall(r"^  \+0x\w+  (\w+) +(\w+)", trampcheck("emit", *UNBOX).stdout, re.MULTILINE)
        self.assertEqual(bytes.fromhex("".join(code for code, _ in listed)), raw)
        dump = support.tool(support.binutil("aarch64", "objdump"), "-D", "-bbinary", "-maarch64",
                            self.folder / "stub.bin")
        self.assertEqual(listed[0][1], re.search(r"0:\t\w+ \t(\w+)", dump).group(1))

    def test_a_dump_passes_check_on_every_target(self):
        for target in support.TARGETS:
            with self.subTest(target):
                path = self.folder / "stub.dump"
                trampcheck("emit", "mono/unbox", "--target", target, "--profile", "mono-6.8", "-o", path)
                run = support.judge("check", path)
                self.assert_status(run, 0)
                self.assertEqual({case["target"] for case in run.cases}, {target})

    def test_each_target_is_listed_but_a_file_takes_one(self):
        headings = re.findall(r"^(\w+)/", trampcheck("emit", "mono/unbox", "--target", "amd64,s390x").stdout, re.M)
        self.assertEqual(sorted(headings), ["s390x", "x86_64"])
        self.assert_refused(trampcheck("emit", "mono/unbox", "-o", self.folder / "a.bin"), "choose one --target")


class Lists(support.TestCase):
    def names(self, *arguments):
        return re.findall(r"^\S+", trampcheck("list", *arguments).stdout, re.MULTILINE)

    def test_the_catalogues_have_the_fixed_names(self):
        for what, names in (("targets", support.TARGETS), ("oracles", ["abi/resolver", "mono/generic"]),
                            ("profiles", ["mono-3.2", "mono-6.8"]), ("rules", ["exit", "register", "lmf"])):
            self.assertGreaterEqual(set(self.names(what)), set(names))
        self.assertEqual(self.names("targets", "--target", "arm64"), ["aarch64"])

    def test_the_cases_listed_are_those_that_run(self):
        self.assertEqual(self.names("cases", *UNBOX), [case["id"] for case in support.judge("run", *UNBOX).cases])
        self.assertRegex(trampcheck("list", "cases", *UNBOX, "--verbose").stdout, r"\n  .*\bx0\b")

    def test_the_doctor_finds_an_engine_for_every_target(self):
        run = trampcheck("doctor")
        self.assert_status(run, 0)
        for target in support.TARGETS:
            self.assertRegex(run.stdout, rf"\n{target} +(unicorn|qemu) +ok")
