"""100,000 random byte strings for each target, given to Unicorn as code."""
import noise
import support

COUNT = 100000


class Noise(support.TestCase):
    def test_random_bytes_get_a_verdict(self):
        for target in support.TARGETS:
            with self.subTest(target):
                verdicts = noise.judge(self, target, COUNT)
                print(target, dict(verdicts), flush=True)
                self.assertLess(verdicts["crashed its worker"], COUNT / 100)
