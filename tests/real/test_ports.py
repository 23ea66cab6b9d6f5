"""Debian's Mono on four ports. tests/e2e/mono.py holds what is expected of each."""
from mono import PORTS, MonoTest, capture, lost_registers
from support import trampcheck


def on_each_port(test):
    def run(self):
        for name in PORTS:
            with self.subTest(name):
                test(self, name)
    return run


class Ports(MonoTest):
    @on_each_port
    def test_the_names_and_findings_are_the_known_ones(self, name):
        self.assert_judged_as_expected(name)

    @on_each_port
    def test_a_restore_overwritten_by_no_ops_is_named(self, name):
        self.assert_missing_restores_are_named(name)

    @on_each_port
    def test_vector_arguments_would_be_lost(self, name):
        run = self.check(name, "--oracle", "mono/generic", "--set", "vector_arguments=1")
        self.assertEqual(lost_registers(run), set(PORTS[name].lost_vectors))

    @on_each_port
    def test_the_derived_profile_is_the_built_in_one(self, name):
        run = trampcheck("profile", capture(name) / "symbols")
        self.assert_status(run, 0)
        self.assertIn("all agree with mono-6.8", run.stderr)

    @on_each_port
    def test_a_fixture_gives_the_same_verdicts(self, name):
        self.assert_fixture_agrees(lambda *options: self.check(name, *options))
