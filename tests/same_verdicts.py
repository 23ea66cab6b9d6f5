"""Runs the built-in matrix in two ways, and fails unless every case gets the same verdict.

Usage: same_verdicts.py 'PROGRAM [OPTION...]' 'PROGRAM [OPTION...]' [SHARED OPTION...]
"""
import json
import shlex
import subprocess
import sys

MOST_SHOWN = 20


def verdicts(command, shared):
    program, *options = shlex.split(command)
    run = subprocess.run([program, "run", *options, *shared, "--json", "-"], capture_output=True, text=True)
    if not run.stdout:
        sys.exit(f"{command} gave no report: {run.stderr}")
    return {case["id"]: (case["status"], sorted(finding["rule"] for finding in case["findings"]), case.get("reason"))
            for case in json.loads(run.stdout)["cases"]}


def main(first_command, second_command, *shared):
    first, second = verdicts(first_command, shared), verdicts(second_command, shared)
    differing = [name for name in {**first, **second} if first.get(name) != second.get(name)]
    for name in differing[:MOST_SHOWN]:
        print(f"{name}\n  {first_command}: {first.get(name)}\n  {second_command}: {second.get(name)}")
    print(f"{len(first)} cases, {len(differing)} with different verdicts")
    return 1 if differing or not first else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
