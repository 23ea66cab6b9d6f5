"""Installing from the source archive and from git, and using what was installed away from the sources."""
import json
import os
import pathlib
import re
import shlex
import shutil
import tarfile
import tempfile
import unittest

import support
from support import ROOT, tool

PROGRAM = ROOT / "tests/install/use_emitter.c"
# The make that runs these tests must not pass its BUILD or its job server on.
ENVIRONMENT = {name: value for name, value in support.environment().items() if not name.startswith(("MAKE", "BUILD"))}


def make(folder, *arguments):
    return tool("make", "-C", folder, f"-j{len(os.sched_getaffinity(0))}", *arguments, env=ENVIRONMENT)


def exported(*arguments):
    lines = tool("nm", "--defined-only", "--extern-only", *arguments).splitlines()
    return {line.split()[2] for line in lines if len(line.split()) == 3}


class Installed:
    """`install` fills `prefix`. The sources are gone before any test runs."""

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(prefix="trampcheck-")
        cls.addClassCleanup(folder.cleanup)
        cls.folder = pathlib.Path(folder.name)
        cls.prefix = cls.folder / "a prefix"
        (cls.folder / "sources").mkdir()
        cls.install(cls.folder / "sources")
        shutil.rmtree(cls.folder / "sources")

    def test_the_tool_runs_the_matrix(self):
        tool(self.prefix / "bin/trampcheck", "run", "--json", "r.json", "--html", "r.html", cwd=self.folder)
        cases = json.loads((self.folder / "r.json").read_text())["cases"]
        self.assertGreaterEqual({case["target"] for case in cases}, set(support.TARGETS))
        self.assertEqual({case["status"] for case in cases}, {"pass"})

    def test_a_program_builds_through_pkg_config(self):
        settings = ENVIRONMENT | {"PKG_CONFIG_PATH": str(self.prefix / "lib/pkgconfig")}
        for package, static in ("trampemit", []), ("trampemit", ["-static"]), ("trampcheck", []):
            with self.subTest(package=package, static=static):
                flags = shlex.split(tool("pkg-config", "--cflags", "--libs", package, env=settings))
                tool("cc", "-Wall", "-Werror", *static, PROGRAM, "-o", self.folder / "program", *flags)
                output = tool(self.folder / "program", env={"LD_LIBRARY_PATH": str(self.prefix / "lib")})
                # add x0, x0, #16
                self.assertTrue(output.startswith("00400091"), output)

    def test_the_examples_build_through_pkg_config(self):
        settings = ENVIRONMENT | {"PKG_CONFIG_PATH": str(self.prefix / "lib/pkgconfig")}
        examples = self.prefix / "share/doc/trampcheck/examples"
        flags = shlex.split(tool("pkg-config", "--cflags", "--libs", "trampcheck", "cunit", env=settings))
        tool("cc", "-Wall", "-Werror", examples / "api_test.c", "-o", self.folder / "api_test", *flags)
        output = tool(self.folder / "api_test", env={"LD_LIBRARY_PATH": str(self.prefix / "lib")})
        self.assertRegex(output, r"tests +2 +2 +2 +0")
        flags = shlex.split(tool("pkg-config", "--cflags", "trampcheck", env=settings))
        tool("c++", "-shared", "-fPIC", examples / "plugin.cpp", "-o", self.folder / "plugin.so", *flags)
        tool(self.prefix / "bin/trampcheck", "run", "mono/unbox", "--plugin", "plugin.so", cwd=self.folder)

    def test_each_header_stands_alone(self):
        for header in ROOT.glob("include/*.h"):
            tool("cc", "-std=c11", "-pedantic-errors", "-fsyntax-only", self.prefix / "include" / header.name)

    def test_the_libraries_export_only_our_names(self):
        shared = set()
        for name in "libtrampemit", "libtrampcheck":
            shared |= exported("--dynamic", self.prefix / f"lib/{name}.so")
            strays = {symbol for symbol in exported(self.prefix / f"lib/{name}.a") | shared
                      if not symbol.startswith("tramp_")}
            self.assertEqual(strays, set())
        headers = "".join(header.read_text() for header in ROOT.glob("include/*.h"))
        self.assertEqual(shared, set(re.findall(r"^(?!static|typedef)\w.*?\b(tramp_\w+)\(", headers, re.MULTILINE)))

    def test_the_manual_formats_without_warnings(self):
        page = self.prefix / "share/man/man1/trampcheck.1"
        self.assertEqual(tool("sh", "-c", 'groff -man -ww -z "$0" 2>&1', page), "")


class FromArchive(Installed, unittest.TestCase):
    @classmethod
    def install(cls, sources):
        make(ROOT, "dist", f"BUILD={sources}")
        with tarfile.open(next(sources.glob("*.tar.gz"))) as archive:
            cls.archived = {name.partition("/")[2] for name in archive.getnames()}
            archive.extractall(sources)
        tree = next(sources.glob("*/Makefile")).parent
        stage = cls.folder / "stage"
        places = f"PREFIX={cls.prefix}", f"DESTDIR={stage}"
        make(tree, "install", *places)
        shutil.copytree(f"{stage}{cls.prefix}", cls.prefix, symlinks=True)
        make(tree, "uninstall", *places)
        cls.left = [path for path in stage.rglob("*") if not path.is_dir()]

    def test_the_archive_has_every_tracked_file(self):
        self.assertEqual(set(tool("git", "-C", ROOT, "ls-files").splitlines()) - self.archived, set())

    def test_uninstalling_leaves_no_file(self):
        self.assertEqual(self.left, [])


class FromGit(Installed, unittest.TestCase):
    @classmethod
    def install(cls, sources):
        tool("git", "clone", "--depth", "1", ROOT.as_uri(), sources)
        make(sources, "install", f"PREFIX={cls.prefix}")
