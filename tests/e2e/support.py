"""What the end-to-end tests share: running the binary, temporary folders, and the cross binutils."""
import dataclasses
import json
import os
import pathlib
import subprocess
import tempfile
import unittest

ROOT = pathlib.Path(__file__).resolve().parents[2]
TRAMPCHECK = os.path.abspath(os.environ.get("TRAMPCHECK", ROOT / "build/trampcheck"))
TIMEOUT = 300

# The prefix of each target's binutils, its assembler's options and its linker's.
TOOLCHAINS = {
    "s390x": ("s390x", ["-march=z13"], []),
    "ppc32": ("powerpc", ["-a32", "-many", "-mregnames"], []),
    "ppc64": ("powerpc64", ["-a64", "-mpower8", "-mregnames"], []),
    "ppc64le": ("powerpc64le", ["-a64", "-mpower8", "-mregnames"], []),
    "sparc32": ("sparc64", ["-32", "-Av8"], ["-m", "elf32_sparc"]),
    "sparc64": ("sparc64", ["-64", "-Av9"], []),
    "x86_64": ("x86_64", [], []),
    "riscv64": ("riscv64", ["-march=rv64gc_zba", "-mno-relax"], []),
    "aarch64": ("aarch64", ["-march=armv8.5-a"], []),
    "loongarch64": (None, ["-triple=loongarch64", "-mattr=+d,+lsx", "-target-abi=lp64d", "-filetype=obj"], []),
}
# What stands in for binutils that Debian lacks.
LLVM = {"as": "llvm-mc-19", "ld": "ld.lld-19", "objdump": "llvm-objdump-19"}
TARGETS = list(TOOLCHAINS)

# Settings of the surroundings that change what trampcheck prints.
OUTPUT_SETTINGS = ("GITHUB_ACTIONS", "NO_COLOR", "CLICOLOR_FORCE")


@dataclasses.dataclass
class Run:
    status: int
    stdout: str
    stderr: str
    report: dict = None  # the JSON report, from judge(); None if none was written

    @property
    def output(self):
        return self.stdout + self.stderr

    @property
    def cases(self):
        return self.report["cases"]

    @property
    def findings(self):
        return [finding for case in self.cases for finding in case["findings"]]

    @property
    def rules(self):
        """The rules that have a finding."""
        return {finding["rule"] for finding in self.findings}


def environment(**settings):
    return {name: value for name, value in os.environ.items() if name not in OUTPUT_SETTINGS} | settings


def trampcheck(*arguments, env=None, **options):
    """Runs the binary. `env` adds to the environment, and other options go to subprocess.run."""
    words = [word if isinstance(word, bytes) else str(word) for word in arguments]
    done = subprocess.run([TRAMPCHECK, *words], capture_output=True, text=True, errors="replace", timeout=TIMEOUT,
                          env=environment(**(env or {})), **options)
    return Run(done.returncode, done.stdout, done.stderr)


def judge(*arguments, **options):
    """Runs a command that writes reports, and reads the JSON one too."""
    with tempfile.TemporaryDirectory() as folder:
        path = pathlib.Path(folder, "report.json")
        run = trampcheck(*arguments, "--json", path, **options)
        run.report = json.loads(path.read_text(encoding="utf-8")) if path.exists() else None
    return run


def tool(*command, **options):
    """Runs a program that must succeed, and gives its standard output."""
    done = subprocess.run([str(word) for word in command], capture_output=True, text=True, errors="replace",
                          timeout=TIMEOUT, **options)
    if done.returncode != 0:
        raise AssertionError(f"{command} ended with status {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def library_flags():
    """What links a program with the static libraries that lie beside the binary."""
    return [*(pathlib.Path(TRAMPCHECK).with_name(f"libtramp{name}.a") for name in ("check", "emit")),
            *tool("pkg-config", "--libs", "unicorn", "capstone", "libcjson", "libelf", "libdw").split()]


def binutil(target, name):
    prefix = TOOLCHAINS[target][0]
    return f"{prefix}-linux-gnu-{name}" if prefix else LLVM[name]


def assemble(target, text, path, options=()):
    """Makes the object file `path` from assembly text."""
    tool(binutil(target, "as"), *TOOLCHAINS[target][1], *options, "-o", path, input=text + "\n")
    return path


def link(target, text, path, options=(), assembler_options=()):
    """Makes the linked ELF file `path` from assembly text. `options` go to the linker."""
    source = assemble(target, text, f"{path}.o", assembler_options)
    tool(binutil(target, "ld"), *TOOLCHAINS[target][2], "-e", "0", *options, "-o", path, source)
    return path


class TestCase(unittest.TestCase):
    """Each test has a temporary folder, `self.folder`."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="trampcheck-")
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)

    def write(self, name, content):
        """Writes bytes, text or, for anything else, JSON, and gives the path."""
        if not isinstance(content, (bytes, str)):
            content = json.dumps(content)
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def link(self, target, text, name="stub.elf", **options):
        return link(target, text, self.folder / name, **options)

    def assert_status(self, run, status):
        self.assertEqual(run.status, status, run.output[-6000:])

    def assert_refused(self, run, *parts):
        """Bad input: status 2, and a message that holds each part."""
        self.assert_status(run, 2)
        for part in ("trampcheck: ", *parts):
            self.assertIn(str(part), run.stderr)
