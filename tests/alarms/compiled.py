"""Compiles the generated functions for a target, and judges each by abi/function."""
import concurrent.futures
import os
import pathlib
import re
import tempfile

import functions
import support

COMMON = ["-ffreestanding", "-fno-pic", "-fno-stack-protector", "-fasynchronous-unwind-tables", "-fno-strict-aliasing",
          "-w", "-c", "-x", "c", "-"]

# clang's name for each target, and the options that both compilers take.
MACHINES = {
    "s390x": ("s390x", ["-march=z13"]),
    "ppc32": ("powerpc", ["-maltivec"]),
    "ppc64": ("powerpc64", ["-maltivec"]),
    "ppc64le": ("powerpc64le", []),
    "sparc32": ("sparc", ["-m32", "-mcpu=v8"]),
    "sparc64": ("sparcv9", []),
    "x86_64": ("x86_64", ["-fcf-protection=branch"]),
    "aarch64": ("aarch64", ["-mbranch-protection=bti"]),
    "riscv64": ("riscv64", []),
    "loongarch64": ("loongarch64", ["-mno-lsx"]),
}
# Debian has no GCC for these, and clang 14 lacks them. qemu runs them, too slowly for many rounds.
NEWCOMERS = ["loongarch64"]


def gcc(target, level):
    return [support.binutil(target, "gcc"), level, *MACHINES[target][1]]


def clang(target, level):
    program = "clang-19" if target in NEWCOMERS else "clang-14"
    return [program, f"--target={MACHINES[target][0]}-linux-gnu", "-fintegrated-as", level, *MACHINES[target][1]]


def build(target, compiler, folder):
    source = functions.PRELUDE + "\n".join(family.source for family in functions.families())
    objects = [folder / "functions.o", folder / "library.o"]
    for text, path in zip([source, functions.LIBRARY], objects):
        support.tool(*compiler, *COMMON, "-o", path, input=text)
    support.tool(support.binutil(target, "ld"), *support.TOOLCHAINS[target][2], "-e", "0", "-o", folder / "all.elf",
                 *objects)
    return folder / "all.elf"


def judge(target, compiler):
    """Gives each function's case, by its name."""
    bindings = [word for name in functions.HELPERS for word in ("--bind", f"helper={name}")]
    rounds = ["--rounds", 1] if target in NEWCOMERS else []
    cases = {}
    with tempfile.TemporaryDirectory() as folder:
        path = build(target, compiler, pathlib.Path(folder))
        for family in functions.families():
            run = support.judge("check", path, "--oracle", "abi/function", "--symbol", f"{family.prefix}*", *bindings,
                                "--set", f"signature={family.signature}", "--require", "unwind", "--jobs", 1,
                                *rounds)
            if not run.report:
                raise AssertionError(run.output)
            cases |= {re.search(r"family\d+_\d+", case["id"])[0]: case for case in run.cases}
    return cases


def judge_all(builds):
    """Takes pairs of a target and a compiler's command."""
    with concurrent.futures.ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(lambda each: judge(*each), builds))
