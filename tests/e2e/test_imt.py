"""One case of mono/imt tries every key and every gap, however few rounds are asked for."""
from support import TestCase, judge, trampcheck


class Imt(TestCase):
    def check(self, made_for, judged_as):
        path = self.folder / "thunk.dump"
        self.assert_status(trampcheck("emit", "mono/imt", "--target", "s390x", "--profile", "mono-6.8",
                                      "--set", f"entries={made_for}", "--output", path), 0)
        path.write_text(path.read_text().replace(f"entries={made_for:#x}", f"entries={judged_as}"))
        run = judge("check", path, "--rounds", "1")
        return {case["id"].split("/")[-1].split("[")[0]: case["status"] for case in run.cases}

    def test_a_whole_thunk_passes(self):
        self.assertEqual(self.check(300, 300), {"hit": "pass", "miss": "pass"})

    def test_a_missing_last_key_is_found(self):
        self.assertEqual(self.check(299, 300), {"hit": "fail", "miss": "pass"})
