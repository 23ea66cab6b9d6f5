"""Debian's Mono on amd64, judged by the same contracts as our stubs. `make test-real` has the other ports."""
from mono import MonoTest


class Amd64(MonoTest):
    def test_the_names_and_findings_are_the_known_ones(self):
        self.assert_judged_as_expected("amd64")

    def test_a_restore_overwritten_by_no_ops_is_named(self):
        self.assert_missing_restores_are_named("amd64")
