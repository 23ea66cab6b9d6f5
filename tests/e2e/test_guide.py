"""The porting guide's console blocks, run in order in a copy of examples/. In an output line, ... is any text."""
import os
import re
import shlex
import shutil
import subprocess

import support
from support import ROOT


def commands(page):
    """Each command with the lines that are shown below it."""
    for block in re.findall(r"^```console\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL):
        for part in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, *shown = part.splitlines()
            yield command, [line for line in shown if line != "..."]


class Guide(support.TestCase):
    def test_each_command_prints_what_the_guide_shows(self):
        examples = shutil.copytree(ROOT / "examples", self.folder / "examples")
        self.write("trampcheck.pc", f"Name: t\nDescription: t\nVersion: 1\nCflags: -I{ROOT}/include\n")
        (self.folder / "trampcheck").symlink_to(support.TRAMPCHECK)
        settings = support.environment(PATH=f"{self.folder}:{os.environ['PATH']}", PKG_CONFIG_PATH=str(self.folder))
        steps = list(commands(ROOT / "docs/porting.md"))
        self.assertGreater(len(steps), 10)
        for command, shown in steps:
            output = iter(support.tool("sh", "-c", command, cwd=examples, env=settings,
                                       stdin=subprocess.DEVNULL).splitlines())
            for line in shown:
                pattern = ".*".join(map(re.escape, re.split(r" ?\.\.\. ?", line)))
                self.assertTrue(any(re.fullmatch(pattern, printed) for printed in output), f"{command}: {line}")


class NewIsaGuide(support.TestCase):
    page = (ROOT / "docs/new-isa.md").read_text()

    def test_its_example_has_each_file_that_it_names(self):
        paths = set(re.findall(r"`(\w+/[\w/]+\.(?:c|h|def|json|s|sh|py))`", self.page)) - {"oracles/passing/ISA.c"}
        self.assertGreater(len(paths), 20)
        self.assertEqual([path for path in paths if not (ROOT / path.replace("ISA", "riscv64")).exists()], [])

    def test_its_checks_of_single_steps_pass(self):
        steps = re.findall(r"^    build/trampcheck ((?:run|emit) .*(?:'|abi/).*)$", self.page, re.MULTILINE)
        self.assertGreater(len(steps), 3)
        for step in steps:
            self.assert_status(support.trampcheck(*shlex.split(step)), 0)
