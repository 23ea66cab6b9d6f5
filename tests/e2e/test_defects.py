"""The defect corpus, corpus/defects. TRAMPCHECK_ENGINE in the environment chooses the engine."""
import faults
import support


class Defects(faults.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.verdicts = faults.judge_all(faults.read_all(support.ROOT / "corpus/defects"))

    def test_repaired_twins_pass(self):
        self.assert_twins_pass()

    def test_defects_are_caught(self):
        self.assert_faults_are_caught()

    def test_the_guilty_instruction_is_blamed_nine_times_in_ten(self):
        blamed = [each for each in self.verdicts if each.guilty]
        missed = [str(each.specimen) for each in blamed if not each.blames_guilty]
        self.assertTrue(blamed)
        self.assertLessEqual(len(missed), len(blamed) / 10, missed)
