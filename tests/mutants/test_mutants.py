"""Mutates every built-in stub on every target, and holds the survivors to equivalents.json."""
import collections
import json
import pathlib
import re
import resource
import subprocess

import support

ROUNDS = "16"  # as on Unicorn, so that no mutant survives on qemu by the luck of a single round
LEAST_KILLED = 0.98
MOST_UNJUDGED = 0.01
MOST_KIB = 200 * 1024
EQUIVALENTS = json.loads(pathlib.Path(__file__).with_name("equivalents.json").read_text())["equivalents"]


def function_of(source):
    """The name of the emitter's function that holds FILE:LINE."""
    path, line = source.split(":")
    before = (support.ROOT / path).read_text().splitlines()[:int(line)]
    return next(found[1] for text in reversed(before) if (found := re.match(r"\w[\w *]*?(\w+)\(", text)))


def explains(entry, survivor):
    return (survivor["case"].split("/")[0] in entry["targets"].split()
            and function_of(survivor["source"]) in entry["in"]
            and re.fullmatch(entry["change"], f"{survivor['instruction']} -> {survivor['mutant']}"))


def describe(survivor):
    return "\n".join([f"{survivor['case']}: {survivor['mutant']} in {function_of(survivor['source'])}",
                      *survivor["listing"]])


class Mutants(support.TestCase):
    @classmethod
    def setUpClass(cls):
        path = pathlib.Path(support.TRAMPCHECK).with_name("mutants.json")
        output = subprocess.run([support.TRAMPCHECK, "mutate", "--rounds", ROUNDS, "--json", path],
                                check=True, capture_output=True, text=True).stdout
        path.with_suffix(".txt").write_text(output)
        cls.contracts = json.loads(path.read_text())["contracts"]
        cls.survivors = [survivor for contract in cls.contracts for survivor in contract["survivors"]]

    def total(self, target, field):
        return sum(contract[field] for contract in self.contracts if contract["target"] == target)

    def test_every_instruction_and_both_ways_of_every_branch_are_run(self):
        for contract in self.contracts:
            with self.subTest(f"{contract['target']} {contract['oracle']}"):
                self.assertEqual(contract["unreached"], [])
                self.assertEqual((contract["instructions_run"], contract["ways_taken"]),
                                 (contract["instructions"], contract["ways"]))

    def test_nearly_all_mutants_are_killed_on_each_target(self):
        for target in support.TARGETS:
            with self.subTest(target):
                mutants = self.total(target, "mutants")
                self.assertGreaterEqual(self.total(target, "killed") / mutants, LEAST_KILLED)
                self.assertLessEqual(self.total(target, "unjudged") / mutants, MOST_UNJUDGED)

    def test_every_survivor_is_a_known_equivalent(self):
        unknown = [describe(each) for each in self.survivors if not any(explains(entry, each) for entry in EQUIVALENTS)]
        self.assertFalse(unknown, "\n" + "\n".join(unknown[:20]))

    def test_every_equivalent_is_used_and_within_its_limit(self):
        for entry in EQUIVALENTS:
            with self.subTest(entry["about"]):
                uses = collections.Counter(each["case"].split("/")[0] for each in self.survivors
                                           if explains(entry, each))
                self.assertCountEqual(entry["targets"].split(), uses)
                self.assertLessEqual(max(uses.values()), entry["at_most"], uses)

    def test_no_worker_grew_large(self):
        self.assertLess(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, MOST_KIB)
