"""Times whole commands beside their peers. Usage: commands.py TRAMPCHECK"""
import os
import pathlib
import re
import subprocess
import sys
import tempfile
import time

import harness

TURNS = 5
PYTHON_ROUNDS, CHECKED_ROUNDS = 1000, 300000
BUSY = [sys.executable, "-c", "for _ in range(10 ** 7): pass"]


def run(*commands):
    """Runs commands at the same time."""
    processes = [subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL) for command in commands]
    if any(process.wait() for process in processes):
        sys.exit(f"failed: {commands}")


def best(*jobs, turns=TURNS):
    """The shortest time of each job, taken in turns."""
    times = [[] for _ in jobs]
    for _ in range(turns):
        for job, taken in zip(jobs, times):
            start = time.perf_counter()
            job()
            taken.append(time.perf_counter() - start)
    return [min(taken) for taken in times]


def show(what, ours, theirs, ratio):
    print(f"{what:<34} {ours:>18} {theirs:>18} {ratio:7.2f}", flush=True)


def against_python(trampcheck, folder):
    dump, raw = folder / "resolver.dump", folder / "resolver.bin"
    for path in dump, raw:
        subprocess.run([trampcheck, "emit", "abi/resolver", "--target", "aarch64", "-o", path], check=True,
                       capture_output=True)
    stub, helper = (int(re.search(rf"^{kind} (\w+)", dump.read_text(), re.M).group(1), 16)
                    for kind in ("stub", "function"))
    peer = harness.Harness(raw.read_bytes(), stub, helper)
    ours, theirs = best(lambda: run([trampcheck, "check", dump, "--rounds", CHECKED_ROUNDS]),
                        lambda: [peer.round() for _ in range(PYTHON_ROUNDS)])
    ours, theirs = CHECKED_ROUNDS / ours, PYTHON_ROUNDS / theirs
    show("resolver, beside a Python harness", f"{ours:.0f} rounds/s", f"{theirs:.0f} rounds/s", ours / theirs)
    ours, theirs = best(lambda: run([trampcheck, "check", dump]), lambda: run([sys.executable, "-c", "import unicorn"]),
                        turns=4 * TURNS)
    show("one check, beside import unicorn", f"{ours * 1000:.1f} ms", f"{theirs * 1000:.1f} ms", theirs / ours)


def scaling(trampcheck):
    one, two, alone, pair = best(lambda: run([trampcheck, "run", "--jobs", 1]),
                                 lambda: run([trampcheck, "run", "--jobs", 2]),
                                 lambda: run(BUSY), lambda: run(BUSY, BUSY), turns=3)
    show("matrix, --jobs 2 beside --jobs 1", f"{two:.2f} s", f"{one:.2f} s", one / two)
    show("two busy loops, at once and not", f"{pair:.2f} s", f"{2 * alone:.2f} s", 2 * alone / pair)


def main():
    print(f"Whole commands\n{'':<34} {'trampcheck':>18} {'beside':>18} {'ratio':>7}")
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    with tempfile.TemporaryDirectory() as folder:
        against_python(sys.argv[1], pathlib.Path(folder))
    os.sched_setaffinity(0, cores)
    scaling(sys.argv[1])


if __name__ == "__main__":
    main()
