"""The command mutate. `make test-mutants` runs it on everything."""
import support
from support import judge, tool

ONE_STUB = ["--target", "aarch64", "--profile", "mono-6.8", "--set", "form=jit", "--set", "landing_pads=0", "--jobs", 1]


class Mutate(support.TestCase):
    def mutate(self, oracle, **options):
        run = judge("mutate", "--oracle", oracle, *ONE_STUB, **options)
        self.assert_status(run, 0)
        [contract] = run.report["contracts"]
        return run, contract

    def extend(self, base, cases):
        return self.write("loose.json", {"format": 1, "id": "loose", "extend": base, "cases": cases})

    def test_a_loosened_contract_lets_a_mutant_survive(self):
        _, tight = self.mutate("mono/unbox")
        self.assertEqual(tight["survivors"], [])

        steps = [{"then": {"arg0": "any"}}]
        run, loose = self.mutate(self.extend("mono/unbox", [{"name": name, "steps": steps}
                                                            for name in ("boxed", "carry")]))
        self.assertIn(("add x0, x0, #0x10", "nop"), [(each["instruction"], each["mutant"])
                                                     for each in loose["survivors"]])
        self.assertEqual(loose["mutants"], tight["mutants"])
        self.assertEqual(loose["killed"], tight["killed"] - len(loose["survivors"]))
        self.assertRegex(run.stdout, r"SURVIVED .*\[no-op\]\n(.*\n)*  > .*add x0, x0, #0x10  ->  nop .*small\.c:\d+")

    def test_a_dropped_case_leaves_code_unreached(self):
        _, tight = self.mutate("mono/class-init")
        self.assertEqual(tight["unreached"], [])

        run, loose = self.mutate(self.extend("mono/class-init", [{"name": "uninitialized", "when": False}]))
        self.assertEqual({each["change"] for each in loose["unreached"]}, {"never taken", "never run"})
        self.assertEqual(2 * loose["ways_taken"], loose["ways"])
        self.assertIn("UNREACHED", run.stdout)

    def test_a_mutant_that_crashes_the_emulator_costs_only_itself(self):
        library, starts = self.folder / "crashing.so", self.folder / "starts"
        tool("cc", "-D_GNU_SOURCE", "-shared", "-fPIC", "-o", library,
             support.ROOT / "tests/e2e/programs/crashing_unicorn.c")
        settings = {"LD_PRELOAD": str(library), "STARTS": str(starts)}
        _, whole = self.mutate("mono/unbox", env=settings)
        late_start = starts.stat().st_size - 10
        starts.unlink()

        run, crashed = self.mutate("mono/unbox", env=settings | {"FATAL_START": str(late_start)})
        self.assertEqual((whole["crashes"], crashed["crashes"]), (0, 1))
        self.assertEqual((crashed["unjudged"], crashed["mutants"], crashed["killed"]),
                         (whole["unjudged"] + 1, whole["mutants"] - 1, whole["killed"] - 1))
        self.assertNotIn("last words", run.output)
