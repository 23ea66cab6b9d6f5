"""Each rule catches a fault planted in a user's assembly, on each target where it applies: plants/*.s."""
import dataclasses

import faults
import support

# These judge a provider's patchers and flushes, which assembly does not have.
PROVIDERS_RULES = {"patch-atomicity", "icache"}


def listed(*arguments):
    lines = support.tool(support.TRAMPCHECK, "list", *arguments).splitlines()
    return {line.split()[0] for line in lines if not line.startswith(" ")}


class Plants(faults.TestCase):
    @classmethod
    def setUpClass(cls):
        specimens = faults.read_all(support.ROOT / "tests/e2e/plants")
        specimens += [dataclasses.replace(each, symbols=("debug_frame",)) for each in specimens
                      if "unwind" in each.options and each.fault in (None, "wrong_slot")]
        cls.verdicts = faults.judge_all(specimens)

    def test_each_rule_has_a_plant_on_each_of_its_targets(self):
        due = {(target, rule) for target in listed("targets") for rule in listed("rules", "--target", target)
               if rule not in PROVIDERS_RULES}
        planted = {(each.specimen.target, each.specimen.rule) for each in self.verdicts if each.specimen.fault}
        self.assertEqual(due, planted)

    def test_repaired_twins_pass(self):
        self.assert_twins_pass()

    def test_faults_are_caught(self):
        self.assert_faults_are_caught()

    def test_the_guilty_instruction_is_blamed(self):
        blamed = [each for each in self.verdicts if each.guilty]
        self.assertGreater(len(blamed), len(self.verdicts) / 2)
        self.assertEqual([str(each.specimen) for each in blamed if not each.blames_guilty], [])
