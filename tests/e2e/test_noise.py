"""A sample of what `make test-noise` does."""
import noise
import support


class Noise(support.TestCase):
    def test_random_bytes_get_a_verdict(self):
        for target in support.TARGETS:
            with self.subTest(target):
                self.assertGreater(noise.judge(self, target, 200)["fail"], 100)
