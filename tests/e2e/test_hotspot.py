"""HotSpot's contracts on assembled code, right and wrong, and mistakes in the steps that polls need."""
import support

THREAD_LOCAL = ["--profile", "hotspot-17"]
GLOBAL = ["--profile", "hotspot-8", "--set", "poll_page=0x7e1200000000"]
POLL = ["--oracle", "hotspot/poll"]
X86_POLL = [*POLL, *THREAD_LOCAL, "--set", "scratch=r10"]
ARM_POLL = [*POLL, *THREAD_LOCAL, "--set", "scratch=x8"]
EPILOGUE = ["--oracle", "hotspot/poll-return", "--set", "frame_size=32"]
WATERMARK = [*EPILOGUE, *THREAD_LOCAL, "--bind", "slow_path=other"]
D2L = ["--oracle", "hotspot/d2l", *THREAD_LOCAL, "--set", "destination=rax", "--set", "source=xmm0"]
STATIC_CALL = ["--oracle", "hotspot/call-site", *THREAD_LOCAL, "--set", "kind=static", "--bind", "target=other"]
TRAMPOLINE = ["--oracle", "hotspot/call-trampoline", *THREAD_LOCAL, "--bind", "target=other"]
LOAD = "mov 0x348(%r15), %r10; "
LEAVE = "add $16, %rsp; pop %rbp; "
FAR_POLL = "movabs $0x7e1200000000, %r10; test %eax, (%r10); "
# Another conversion than the library's: it asks the FPU what the double is.
CONVERT = ("cvttsd2si %xmm0, %rax; cmp $1, %rax; jno 2f; ucomisd %xmm0, %xmm0; jnp 1f; {nan}; jmp 2f;"
           "1: movq %xmm0, %rax; sar $63, %rax; not %rax; btc $63, %rax; 2:")

# The target, the options, code that passes, and faulty versions of it with the rule that each breaks.
SPECIMENS = [
    ("x86_64", X86_POLL, LOAD + "test %eax, (%r10)", [
        (LOAD, "exit"),
        (LOAD + "test %ecx, (%r10)", "exit"),
        (LOAD + "test %eax, 8(%r10)", "exit"),
        (LOAD + "mov %r10, %r11; test %eax, (%r11)", "register")]),
    ("aarch64", [*ARM_POLL, "--set", "scheduled=x3"], "ldr x8, [x28, 0x348]; add x3, x3, 1; ldr wzr, [x8, 256]", [
        ("ldr x8, [x28, 0x348]; ldr xzr, [x8]", "exit"),
        ("ldr x8, [x28, 0x348]; add x4, x4, 1; ldr wzr, [x8]", "register")]),
    ("x86_64", [*EPILOGUE, *GLOBAL], LEAVE + FAR_POLL + "ret", [
        (FAR_POLL + LEAVE + "ret", "register"),
        (LEAVE + FAR_POLL.replace("r10", "rax") + "ret", "register")]),
    ("x86_64", WATERMARK, LEAVE + "cmp 0x340(%r15), %rsp; ja other; ret", [
        (LEAVE + "cmp 0x340(%r15), %rsp; jae other; ret", "exit"),
        (LEAVE + "cmp 0x340(%r15), %rsp; jg other; ret", "exit")]),
    ("x86_64", STATIC_CALL, "nop; nop; nop; call other", [("call other", "call")]),
    ("aarch64", TRAMPOLINE, "ldr x8, 1f; br x8; 1: .quad other", [
        ("ldr x9, 1f; br x9; 1: .quad other", "register"),
        ("nop; b other; .quad other", "exit")]),
    ("x86_64", D2L, CONVERT.format(nan="xor %eax, %eax"), [
        ("cvttsd2si %xmm0, %rax", "register"),
        (CONVERT.format(nan="nop"), "register")]),
]


class Contracts(support.TestCase):
    def judge(self, target, options, code):
        text = (f".text; .balign 16; .type stub, %function; stub: {code}\n.size stub, . - stub\n"
                ".fill 8, 4, 0; .type other, %function; other: ret; .size other, . - other")
        return support.judge("check", self.link(target, text), "--symbol", "stub", *options)

    def test_right_code_passes(self):
        for target, options, code, _ in SPECIMENS:
            with self.subTest(code):
                self.assert_status(self.judge(target, options, code), 0)

    def test_wrong_code_breaks_its_rule(self):
        for target, options, _, faults in SPECIMENS:
            for code, rule in faults:
                with self.subTest(code):
                    run = self.judge(target, options, code)
                    self.assert_status(run, 1)
                    self.assertEqual(run.rules, {rule}, run.output)

    def test_a_global_poll_needs_its_page(self):
        run = self.judge("x86_64", [*POLL, "--profile", "hotspot-8", "--set", "scratch=r10"], FAR_POLL)
        self.assert_refused(run, "--set poll_page=")

    def test_many_rounds_keep_the_state_at_a_fault_exact(self):
        self.assert_status(support.judge("run", "*/poll-return/armed[frame_size=32,*", "--rounds", 300), 0)

    def test_mistakes_in_steps_are_refused(self):
        returns = {"run": "stub", "exit": "returns"}
        for steps, message in [
            ([returns, {"resume": "pc", "exit": "returns"}], "must follow a run that faults"),
            ([{"resume": "pc", **returns}], "either runs or resumes"),
            ([{"set": {}, **returns}], "needs a step of its own"),
            ([{"set": {"memory": {"rax": 1}}}, returns], "rax is a register"),
            ([{"set": {"access": {"words": "none"}}}, returns], "of the kind 'page'"),
            ([{"set": {"access": {"over_code": "none"}}}, returns], "other memory is there"),
            ([{"run": "stub", "exit": {"jumps": "stub", "faults": "words"}}], "either jumps or faults"),
        ]:
            with self.subTest(message):
                contract = self.write("contract.json", {
                    "format": 1, "id": "test/steps", "blocks": {"words": "bytes 16", "over_code": "page stub"},
                    "cases": [{"name": "case", "steps": steps}]})
                self.assert_refused(self.judge("x86_64", ["--oracle", contract], "ret"), message)
