"""Mono's --aot=full image of mscorlib, whose helpers come from GOT slots that have no names."""
from mono import AOT_GENERIC, DELEGATES, EXCEPTIONS, GENERIC, MonoTest, capture
from support import ROOT, judge, trampcheck

PROFILE = ["--profile", ROOT / "examples/mono-aot/profile.json"]
FETCHES = [f"rgctx_fetch_trampoline_{kind}_{slot}" for kind in ("rgctx", "mrgctx") for slot in range(128)]
WIDE_DELEGATES = [f"delegate_invoke_impl_target_{count}" for count in range(4, 8)]
SAVED = "rbx, rbp, r12, r13, r14, r15"


def expected_findings(case):
    """docs/mono.md explains them."""
    if case["oracle"] == "mono/generic":
        found = [("call", "regs.r11"), ("unwind", "sp")]
        has_caller = "type=jump" not in case["id"]
        if not has_caller:
            found.append(("unwind", "return address"))
        if "pending-exception" not in case["id"]:
            found.append(("unwind", f"return address, {SAVED}" if has_caller else SAVED))
        return found
    return {"delegate_invoke_impl_target_6": [("register", "r9 (arg5)")],
            "delegate_invoke_impl_target_7": [("register", "r9 (arg5)"), ("memory", "arg6"), ("register", "r12")]
            }.get(case["stub"], [])


class Image(MonoTest):
    def setUp(self):
        super().setUp()
        self.image = capture("--aot", "mscorlib.dll.so") / "mscorlib.dll.so"

    def test_the_names_and_findings_are_the_known_ones(self):
        run = judge("check", self.image, *PROFILE)
        self.assert_verdicts(run, GENERIC + AOT_GENERIC + FETCHES + EXCEPTIONS + DELEGATES + WIDE_DELEGATES,
                             {case["id"]: expected_findings(case) for case in run.cases})

    def test_without_that_profile_the_message_names_the_slot(self):
        run = trampcheck("check", self.image, "--profile", "mono-6.8", "--symbol", "throw_exception")
        self.assert_refused(run, "empty slot", "--bind throw_helper=got:0x")

    def test_a_fixture_gives_the_same_verdicts(self):
        self.assert_fixture_agrees(lambda *options: judge("check", self.image, *PROFILE, *options), 256 << 10)
