"""--plugin, with the built-in emitters behind it and with every way in which a plug-in can go wrong."""
import json
import pathlib
import tempfile

import support
from support import ROOT, judge, tool, trampcheck

SWEEP = "--oracle", "mono/static-rgctx", "--target", "x86_64", "--profile", "mono-6.8"
FAULTS = {
    "crash": "crashed (signal 11, Segmentation fault), near faulty.so+0x",
    "abort": "crashed (signal 6",
    "recursion": "crashed (signal 11",
    "exit": "ended its process with status 0",
    "hang": "hung",
    "asking": "hung",
    "overrun-by-one": "overran a buffer of 100 bytes from allocate, at offset 100",
    "overrun": "overran a buffer of 100 bytes from allocate, at offset 5000, near faulty.so",
    "underrun": "overran a buffer of 100 bytes from allocate, at offset -1",
    "greed": "asked allocate for more than",
    "outcome": "returned 77",
    "empty": "no segment",
    "wild-pointer": "leads outside its memory",
    "too-long": "leads outside its memory",
    "count": "handed over more than",
    "no-name": "a symbol has no name",
    "no-bytes": "bytes are null",
    "no-entry": "function.entry",
    "huge-stub": "larger than",
    "huge-segment": "more than 16 MiB",
}


class Plugins(support.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="trampcheck-")
        cls.addClassCleanup(folder.cleanup)
        cls.plugin = pathlib.Path(folder.name, "faulty.so")
        tool("cc", "-shared", "-fPIC", "-I", ROOT, "-I", ROOT / "include", "-o", cls.plugin,
             ROOT / "tests/e2e/programs/faulty_plugin.c", *support.library_flags())

    def run_with(self, fault, *arguments):
        return judge("run", "--plugin", self.plugin, *arguments, env={"FAULT": fault})

    def test_a_plugin_is_judged_as_the_same_code_built_in(self):
        choice = "--target", "ppc64,x86_64", "--shard", "1/7", "--rounds", "1"
        run = self.run_with("", *choice, "--require", "all")
        self.assert_status(run, 0)
        self.assertEqual(run.cases, judge("run", *choice).cases)

    def test_a_fault_fails_its_case_and_no_other(self):
        for fault, words in FAULTS.items():
            with self.subTest(fault):
                run = self.run_with(fault, *SWEEP, "--set", "form=jit", "--jobs", "1",
                                    "--timeout", 3 if words == "hung" else 60)
                self.assert_status(run, 1)
                failed, = [case for case in run.cases if case["status"] != "pass"]
                self.assertIn("context=zero", failed["id"])
                self.assertIsNot(failed, run.cases[-1])
                self.assertEqual(run.rules, {"provider"})
                self.assertIn(words, run.findings[0]["message"])
                self.assertIn("--plugin", failed["replay"])

    def test_a_refusal_is_unchecked_with_its_reason(self):
        run = self.run_with("refusal", *SWEEP)
        self.assert_status(run, 3)
        self.assertIn("faulty refused: no such luck", run.stdout)

    def test_a_patcher_that_crashes_fails_and_one_that_is_missing_is_listed(self):
        contract = self.write("patch.json", {"format": 1, "extend": "abi/function",
                                             "cases": [{"name": "patch", "steps": [{"apply": "poke"}]}]})
        choice = "patch", "--oracle", contract, "--target", "x86_64"
        self.assertIn("asked for 'poke', faulty crashed", self.run_with("patcher", *choice).findings[0]["message"])
        run = self.run_with("no-patcher", *choice)
        self.assert_status(run, 3)
        self.assertEqual(run.report["missing"], ["abi/function (the operation 'poke')"])

    def test_what_a_plugin_prints_stays_out_of_a_report(self):
        run = trampcheck("run", "--plugin", self.plugin, *SWEEP, "--json", "-", env={"FAULT": "chatter"})
        self.assertEqual(json.loads(run.stdout)["summary"]["fail"], 0)
        self.assertIn("chatter", run.stderr)

    def test_the_other_commands_take_it_too(self):
        for command in ("emit", "mono/unbox"), ("list", "cases", "mono/unbox", "-v"), ("mutate", "mono/unbox"):
            with self.subTest(command):
                run = trampcheck(*command, "--target", "s390x", "--plugin", "faulty.so", cwd=self.plugin.parent)
                self.assert_status(run, 0)
                self.assertEqual(run.stdout, trampcheck(*command, "--target", "s390x").stdout)
        self.assert_refused(trampcheck("emit", "mono/static-rgctx", "--set", "context=0", "--plugin", self.plugin,
                                       env={"FAULT": "crash"}), "faulty crashed")

    def test_what_does_not_load_is_bad_input(self):
        other = self.folder / "other.so"
        tool("cc", "-shared", "-x", "c", "-o", other, "-", input="int other;")
        for path, words in ((self.folder / "none.so", "No such file"), (self.write("text.so", "text"), "does not load"),
                            (other, "does not define TRAMP_PLUGIN")):
            self.assert_refused(trampcheck("run", "--plugin", path), path, words)
        self.assert_refused(self.run_with("load"), "the plug-in crashed")

    def test_every_contract_of_a_runtime_has_a_place_in_the_order_of_a_port(self):
        places = [json.loads(path.read_text()).get("port_order", path.name)
                  for path in ROOT.glob("oracles/data/contracts/*/*.json") if path.parent.name not in ("abi", "common")]
        self.assertEqual([place for place in places if isinstance(place, str) or places.count(place) > 1], [])
