"""Baselines, and merging and comparing saved runs."""
import json

import jsonschema

import saved
import support
from saved import case, finding, unchecked

SCHEMA = json.loads((support.ROOT / "reports/baseline.schema.json").read_text())


class Baselines(support.TestCase):
    def setUp(self):
        super().setUp()
        self.baseline = self.folder / "baseline.json"

    def update(self, cases, *options):
        run = support.judge("report", self.write("in.json", saved.report(cases)), "--update-baseline", self.baseline,
                            *options)
        self.assert_status(run, 0)
        entries = json.loads(self.baseline.read_text())
        jsonschema.validate(entries, SCHEMA)
        return entries

    def apply(self, cases, status, *statuses):
        run = support.judge("report", self.write("in.json", saved.report(cases)), "--baseline", self.baseline)
        self.assert_status(run, status)
        self.assertEqual(tuple(result["status"] for result in run.cases), statuses)
        return run

    def test_a_known_failure_is_expected_with_its_reason(self):
        self.update([case("a", finding()), case("b")], "--reason", "saves only d0-d7")
        run = self.apply([case("a", finding(message="another seed", pc="0x2")), case("b")], 0, "xfail", "pass")
        self.assertEqual(run.cases[0]["reason"], "saves only d0-d7")

    def test_a_new_fault_in_a_known_case_fails(self):
        self.update([case("a", finding())])
        for new in finding("q4"), finding(rule="memory"):
            run = self.apply([case("a", finding(), new)], 1, "fail")
            self.assertEqual(["known" in each for each in run.findings], [True, False])
        self.apply([case("b", finding())], 1, "fail")

    def test_an_unexpected_pass_fails_the_run(self):
        self.update([case("a", finding(), finding("q4"))])
        self.apply([case("a")], 1, "xpass")
        self.assertIn("q4", self.apply([case("a", finding())], 1, "xpass").cases[0]["reason"])

    def test_only_listed_cases_may_stay_unchecked(self):
        self.update([unchecked("a"), case("b", finding())])
        self.apply([unchecked("a")], 0, "unchecked")
        self.apply([unchecked("b")], 3, "unchecked")
        self.apply([case("a", finding())], 1, "fail")
        self.apply([case("a")], 1, "xpass")

    def test_pins_let_a_stub_shrink_but_not_grow(self):
        self.update([case("a")], "--pin")
        self.apply([case("a", code_size=92, instructions=24)], 0, "pass")
        for growth in {"code_size": 97}, {"instructions": 25}:
            self.assertEqual(self.apply([case("a", **growth)], 1, "fail").rules, {"code-size"})
        pins = self.update([case("a", code_size=100), case("b")])["pins"]
        self.assertEqual(pins, [{"code_size": 100, "instructions": 24, "cases": ["aarch64/abi/resolver/a"]}])

    def test_an_update_keeps_reasons_and_other_cases_and_drops_what_is_fixed(self):
        self.update([case(name, finding()) for name in "abc"], "--reason", "first")
        failures = self.update([case("a"), case("b", finding(), finding("q4"))], "--reason", "second")["failures"]
        self.assertEqual([(entry["place"], entry["reason"], [name[-1] for name in entry["cases"]])
                          for entry in failures], [("q3", "first", ["b", "c"]), ("q4", "second", ["b"])])

    def test_another_baseline_replaces_the_one_in_a_saved_run(self):
        self.update([case("a", finding()), case("b", finding()), case("c"), unchecked("d")], "--pin")
        judged = self.apply([case("a", finding()), case("b"), case("c", code_size=200), unchecked("d")], 1,
                            "xfail", "xpass", "fail", "unchecked")
        self.baseline.write_text('{"format": 1}')
        run = self.apply(judged.cases, 1, "fail", "pass", "pass", "unchecked")
        self.assertNotIn("accepted", run.cases[3])

    def test_any_name_finds_its_entry_again(self):
        cases = support.judge("report", self.write("in.json", saved.report(saved.hostile_cases()))).cases
        self.update(cases)
        self.apply(cases, 0, "pass", "xfail", "unchecked")

    def test_a_mistake_in_a_baseline_is_named_and_the_file_is_left(self):
        entry = {"rule": "exit", "place": "", "reason": "why", "cases": ["a"]}
        path = self.write("in.json", saved.report([case("a")]))
        for content, message in (({"failures": [entry | {"reason": " "}]}, "failures[0]: the reason is empty"),
                                 ({"failures": [entry | {"cases": "a"}]}, "failures[0].cases: this must be an array"),
                                 ({"failure": []}, "did you mean 'failures'"), ({"format": 2}, "format 1"),
                                 ({"pins": [{"code_size": 1.5, "cases": ["a"]}]}, "pins[0].code_size")):
            text = self.write("baseline.json", {"format": 1} | content).read_text()
            for option in "--baseline", "--update-baseline":
                self.assert_refused(support.trampcheck("report", path, option, self.baseline), self.baseline, message)
            self.assertEqual(self.baseline.read_text(), text)


class SavedRuns(support.TestCase):
    def shard(self, index, **header):
        content = saved.report([case(f"c{index}")], shard={"index": index, "count": 3}, planned=3, **header)
        return self.write(f"{index}-{len(header)}.json", content)

    def test_shards_must_be_all_of_one_run(self):
        first, second, third = map(self.shard, (1, 2, 3))
        self.assert_status(support.trampcheck("report", third, first, second), 0)
        self.assert_refused(support.trampcheck("report", first, third), "missing 1 shard: 2/3")
        self.assert_refused(support.trampcheck("report", first), "missing 2 shards: 2/3, 3/3")
        self.assert_refused(support.trampcheck("report", first, second, second), "twice")
        self.assert_refused(support.trampcheck("report", first, second, self.shard(3, seed="2")), "seed 2")
        self.assert_refused(support.trampcheck("report", first, second, self.shard(3, command="run")), "command 'run'")

    def test_whole_runs_merge_unless_they_share_a_case(self):
        one = self.write("one.json", saved.report([case("a")], judged=["a"], unmatched=["b", "c"]))
        two = self.write("two.json", saved.report([case("b", finding())], judged=["b"], unmatched=["a", "c"]))
        run = support.judge("report", one, two)
        self.assert_status(run, 1)
        self.assertEqual((len(run.cases), run.report["judged"], run.report["unmatched"]), (2, ["a", "b"], ["c"]))
        self.assert_refused(support.trampcheck("report", one, one), "is also in")

    def test_a_report_may_be_saved_again_by_an_editor(self):
        text = json.dumps(json.loads(saved.report([case("a", finding())])), indent=2, sort_keys=True)
        run = support.judge("report", self.write("in.json", "\ufeff" + text.replace("\n", "\r\n")))
        self.assertEqual(run.cases, [case("a", finding())])

    def test_a_damaged_report_is_refused_with_the_place(self):
        whole = saved.report([case("a"), case("b")])
        for content, message in ((whole[:-9], "in.json:1:"), (whole + b"{}", "text after"), (b"[]", "not a report"),
                                 (saved.report([case("a"), case("b", status="ok")]), "cases[1]: there is no status"),
                                 (saved.report([case("a", finding(pc=5))]), "cases[0].findings[0].pc"),
                                 (saved.report([case("a")], planned=2), "has 1 cases, but its run had 2")):
            self.assert_refused(support.trampcheck("report", self.write("in.json", content)), message)

    def compare(self, before, after, *options):
        return support.trampcheck("report", self.write("new.json", saved.report(after)), "--compare",
                                  self.write("old.json", saved.report(before)), *options)

    def test_a_comparison_names_what_changed(self):
        run = self.compare([case("a"), case("b", finding()), case("c"), case("d", finding()), case("gone")],
                           [case("a", finding()), case("b"), case("c", code_size=100), unchecked("d")],
                           "--markdown", "-")
        self.assert_status(run, 1)
        for part in ("newly failing: 1\n  @a: [register] q3", "fixed: 1\n  @b\n", "newly unchecked: 1\n  @d",
                     "grown: 1\n  @c: from 96 to 100 bytes\n", "removed: 1\n  @gone"):
            self.assertIn(part.replace("@", "aarch64/abi/resolver/"), run.stderr)
        self.assertIn("from 96 to 100 bytes", run.stdout)

    def test_only_what_got_worse_fails_a_comparison(self):
        old = [case("a", finding())]
        self.assert_status(self.compare(old, old), 0)
        self.assert_status(self.compare(old, [case("a", finding(), finding("q4"))]), 1)
        self.assert_status(self.compare(old, [unchecked("a")]), 3)
