"""A sample of what `make test-noise` does."""
import noise
import support


class Noise(support.TestCase):
    def test_random_bytes_get_a_verdict(self):
        for target in support.TARGETS:
            with self.subTest(target):
                verdicts = noise.judge(self, target, 200)
                self.assertGreater(verdicts["fail"], 100)
                self.assertEqual(verdicts["crashed its worker"], 0)

    def test_a_call_to_an_address_that_cannot_be_mapped_is_unchecked(self):
        dump = "trampcheck-dump 1\ntarget sparc64\nstub 0x40000000 far\nbytes 6e3509e6 6cd0205c\n"
        path = self.write("far.dump", dump)
        run = support.judge("check", path, "--oracle", "abi/function", "--symbol", "far")
        self.assertIn("cannot map memory", run.cases[0]["reason"])
