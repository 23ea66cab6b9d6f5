"""Programs that link libtrampcheck. tests/unit/api_test.c has the rest."""
import subprocess

import support
from support import ROOT, tool


class Programs(support.TestCase):
    def build(self, source, *libraries):
        tool("cc", "-Wall", "-Werror", "-I", ROOT / "include", source, "-o", self.folder / "program",
             *support.library_flags(), *libraries)
        return self.folder / "program"

    def test_the_example_passes(self):
        self.assertRegex(tool(self.build(ROOT / "examples/api_test.c", "-lcunit")), r"tests +2 +2 +2 +0")

    def test_without_memory_it_neither_prints_nor_exits_nor_passes(self):
        done = subprocess.run(self.build(ROOT / "tests/e2e/programs/starved.c"), capture_output=True, text=True)
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        *starved, last = done.stdout.split("\f")
        self.assertEqual({answer[0] for answer in starved}, set("023"))
        for answer in starved:
            self.assertIn("1 case: 1 pass" if answer[0] == "0" else "out of memory", answer)
        self.assertEqual(last, "0")
