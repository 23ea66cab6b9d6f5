"""Worker processes and shards, with real cases."""
import json
import os
import pathlib
import pty
import select
import signal
import subprocess
import time

import support

SOME = ["run", "mono/unbox", "mono/specific", "--target", "s390x,aarch64", "--rounds", "2"]
DEADLINE = 60


def wait_for(condition):
    end = time.monotonic() + DEADLINE
    while not (value := condition()):
        if time.monotonic() > end:
            raise AssertionError("it did not happen in time")
        time.sleep(0.005)
    return value


def children(process):
    parents = {}
    for path in pathlib.Path("/proc").glob("[0-9]*/stat"):
        try:
            parents[int(path.parent.name)] = int(path.read_text().rpartition(")")[2].split()[1])
        except OSError:
            pass  # it has just ended
    return [child for child, parent in parents.items() if parent == process.pid]


class Workers(support.TestCase):
    def start(self, cases, jobs, *options, **streams):
        """Starts a run of cases that would take days, and gives it with its workers."""
        ids = support.trampcheck("list", "cases", "mono/unbox", "--target", "aarch64").stdout.split()[:cases]
        command = [support.TRAMPCHECK, "run", *ids, f"--rounds={10 ** 12}", f"--jobs={jobs}", *options]
        process = subprocess.Popen(command + ["--json", self.folder / "out.json"], stdout=subprocess.DEVNULL,
                                   env=support.environment(TERM="xterm"), start_new_session=True,
                                   preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **streams)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process, wait_for(lambda: len(found := children(process)) == jobs and found)

    def cases(self):
        return json.loads((self.folder / "out.json").read_text())["cases"]

    def test_the_report_is_the_same_for_any_jobs(self):
        outputs = [support.trampcheck(*SOME, "--jobs", jobs, "--json", "-") for jobs in (1, 2, 7)]
        self.assertGreater(len(json.loads(outputs[0].stdout)["cases"]), 32)
        self.assertTrue(outputs[0] == outputs[1] == outputs[2])

    def test_four_merged_shards_equal_one_run(self):
        shards = [self.folder / f"{index}.json" for index in (3, 1, 4, 2)]
        for path in shards:
            support.trampcheck(*SOME, "--shard", f"{path.stem}/4", "--json", path)
        for option in "--json", "--html":
            whole = support.trampcheck(*SOME, option, "-")
            self.assert_status(whole, 0)
            self.assertTrue(support.trampcheck("report", *shards, option, "-") == whole)

    def test_a_shard_may_be_empty(self):
        run = support.judge("run", "mono/unbox", "--target", "s390x", "--shard", "9999/9999")
        self.assertEqual((run.status, run.cases), (0, []))

    def test_a_worker_that_crashes_costs_one_case_and_another_goes_on(self):
        process, [first] = self.start(2, 1)
        os.kill(first, signal.SIGSEGV)
        os.kill(wait_for(lambda: [each for each in children(process) if each != first])[0], signal.SIGKILL)
        self.assertEqual(process.wait(DEADLINE), 3)
        self.assertEqual([case["status"] for case in self.cases()], ["unchecked"] * 2)
        self.assertIn("crashed (signal 11", self.cases()[0]["reason"])
        self.assertIn("was killed (signal 9", self.cases()[1]["reason"])

    def test_a_case_that_passes_the_timeout_is_unchecked(self):
        process, _ = self.start(1, 1, "--timeout", "1")
        self.assertEqual(process.wait(DEADLINE), 3)
        self.assertIn("no answer in 1 s", self.cases()[0]["reason"])

    def test_no_worker_and_no_file_outlives_the_command(self):
        for send, number in (os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM), (os.kill, signal.SIGKILL):
            with self.subTest(number):
                # Every process of the run holds this pipe, so it ends only when all have.
                process, _ = self.start(2, 2, stderr=subprocess.PIPE)
                send(process.pid, number)
                process.communicate(timeout=DEADLINE)
                self.assertEqual(process.returncode, -number)
                self.assertEqual(os.listdir(self.folder), [])

    def test_a_terminal_gets_a_progress_line(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        self.start(2, 1, stderr=theirs)
        self.assertTrue(select.select([ours], [], [], DEADLINE)[0])
        self.assertIn(b"0 of 2 cases", os.read(ours, 100))
