"""Runs a folder's unittest files, two at a time, each in a process of its own.

Usage: run.py FOLDER [WORD...]    with words, only the files whose names hold one
"""
import concurrent.futures
import json
import os
import pathlib
import subprocess
import sys
import time
import unittest

FILES_AT_ONCE = 2
TESTS = pathlib.Path(__file__).resolve().parent


def run_here(path):
    """The child's side. Its last line of output is the counts. A skip is a failure: it checked nothing."""
    sys.path[:0] = [str(path.parent), str(TESTS / "e2e")]
    suite = unittest.defaultTestLoader.loadTestsFromName(path.stem)
    result = unittest.TextTestRunner(stream=sys.stdout).run(suite)
    bad = [test for test, _ in result.failures + result.errors + result.skipped + result.expectedFailures]
    bad += result.unexpectedSuccesses
    # Several failed subtests make one failed test. A failed setUpClass is not among the tests that ran.
    failed = {getattr(test, "test_case", test) for test in bad}
    passed = result.testsRun - sum(isinstance(test, unittest.TestCase) for test in failed)
    print("\n" + json.dumps([passed, len(failed) if result.testsRun else max(len(failed), 1)]))


def run_file(path):
    start = time.monotonic()
    child = subprocess.run([sys.executable, "-B", __file__, str(path)], stdin=subprocess.DEVNULL,
                           stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
    output, _, counts = child.stdout.rstrip().rpartition("\n")
    if child.returncode == 0:
        passed, failed = json.loads(counts)
    else:
        passed, failed, output = 0, 1, child.stdout
    verdict = f"{failed} of {passed + failed} FAILED\n{output}" if failed else f"{passed} ok"
    print(f"{path.name} ({time.monotonic() - start:.1f} s): {verdict}", flush=True)
    return passed, failed


def run_folder(folder, words):
    if "TRAMPCHECK" in os.environ:
        os.environ["TRAMPCHECK"] = os.path.abspath(os.environ["TRAMPCHECK"])
    files = [path for path in sorted(folder.glob("test_*.py")) if any(word in path.name for word in words or [""])]
    with concurrent.futures.ThreadPoolExecutor(FILES_AT_ONCE) as pool:
        counts = list(pool.map(run_file, files))
    passed, failed = sum(count[0] for count in counts), sum(count[1] for count in counts)
    print(f"{folder.name}: {passed} passed, {failed} failed")
    return 0 if passed and not failed else 1


if __name__ == "__main__":
    place = pathlib.Path(sys.argv[1]).resolve()
    sys.exit(run_here(place) if place.is_file() else run_folder(place, sys.argv[2:]))
