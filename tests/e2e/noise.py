"""Random bytes as code."""
import collections
import random

import support

BASE, SPACING, LONGEST = 0x40000000, 256, 64
BATCH = 2000
# Random loops would otherwise spend most of the time running into the usual limit.
LIMIT = "instruction_limit=1000"


def judge(test, target, count):
    """Judges `count` seeded strings, asserts that each has a verdict, and counts the verdicts."""
    chance = random.Random(target)
    verdicts = collections.Counter()
    for done in range(0, count, BATCH):
        size = min(BATCH, count - done)
        stubs = (f"stub {BASE + SPACING * i:#x} s{i}\nbytes {chance.randbytes(chance.randint(1, LONGEST)).hex()}\n"
                 for i in range(size))
        path = test.write("noise.dump", f"trampcheck-dump 1\ntarget {target}\n" + "".join(stubs))
        run = support.judge("check", path, "--oracle", "abi/function", "--symbol", "*", "--set", LIMIT, "--rounds", 2)
        test.assertIn(run.status, (1, 3), run.stderr)
        test.assertEqual(len(run.cases), size)
        for case in run.cases:
            test.assertEqual(bool(case["findings"]), case["status"] == "fail")
            test.assertEqual(bool(case.get("reason")), case["status"] == "unchecked")
            test.assertNotRegex(case.get("reason") or "", "seconds|timeout")
            verdicts["crashed its worker" if "worker" in (case.get("reason") or "") else case["status"]] += 1
    return verdicts
