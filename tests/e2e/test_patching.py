"""The step `apply`, in the built-in contracts and in a user's changes to them."""
import support

NEAR = "aarch64/mono-6.8/patch/call-site/retarget[shape=near,distance=near,mode=stopped]"


class Patching(support.TestCase):
    def judge_changed(self, contract, case, steps):
        """Runs one case of a built-in contract on aarch64, with changes to its steps."""
        path = self.write("changed.json", {"format": 1, "id": contract, "extend": contract,
                                           "cases": [{"name": case, "steps": steps}]})
        return support.judge("run", f"/{case}[", "--oracle", path, "--target", "aarch64", "--profile", "mono-6.8")

    def test_a_callee_at_the_limit_is_called_directly_and_one_past_it_through_the_thunk(self):
        for distance, thunk_runs in {"b+limit": 1, "b+past": 2, "b-limit": 1, "b-past": 2}.items():
            run = support.judge("run", NEAR.replace("distance=near", f"new_distance={distance}"), "--trace")
            self.assert_status(run, 0)
            self.assertEqual(sum("br x16" in line for line in run.cases[0]["trace"]), thunk_runs, distance)

    def test_a_trace_shows_each_call_as_it_was_when_it_ran(self):
        trace = support.judge("run", NEAR, "--trace").cases[0]["trace"]
        old, new, thunk, old_again = (line.split()[2] for line in trace if " bl " in line)
        self.assertEqual(len({old, new, thunk}), 3)
        self.assertEqual(old_again, old)

    def test_a_store_that_the_step_does_not_allow_breaks_the_memory_rule(self):
        run = self.judge_changed("patch/plt", "got-given", [{}, {}, {"changes": "nothing"}])
        self.assertEqual(run.rules, {"memory"}, run.output)

    def test_an_operation_that_must_refuse_fails_by_going_ahead(self):
        run = self.judge_changed("patch/plt", "got-given", [{}, {"must_refuse": True}])
        self.assertEqual(run.rules, {"exit"}, run.output)

    def test_a_refusal_fails_unless_it_is_allowed(self):
        run = self.judge_changed("patch/plt", "unknown", [{"must_refuse": False}])
        self.assert_status(run, 1)
        self.assertIn("there is no PLT entry", run.output)

    def test_a_live_patch_with_no_run_before_it_is_a_mistake_in_the_contract(self):
        run = self.judge_changed("patch/plt", "got-given", [{"when": False}])
        self.assert_status(run, 2)
        self.assertIn("needs a run before it", run.stderr)
