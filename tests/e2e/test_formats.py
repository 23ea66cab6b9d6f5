"""Each report format, read back by a tool that knows it, and how report files are written."""
import json
import os
import re
import resource
import subprocess
import xml.etree.ElementTree as ElementTree

import jsonschema

import saved
import support
from saved import HOSTILE, case, finding, unchecked

MIXED = [case("good"), case("bad", finding(), replay="trampcheck check stub.elf"), unchecked("stuck"),
         case("known", finding(known="old"), status="xfail", reason="old"),
         case("mended", status="xpass", reason="it is gone", target="s390x"), unchecked("excused", accepted="no AVX")]


class Formats(support.TestCase):
    def render(self, cases, option, **header):
        path = self.folder / "out"
        run = support.trampcheck("report", self.write("in.json", saved.report(cases, **header)), option, path)
        self.assertIn(run.status, (0, 1, 3), run.output)
        return path

    def render_hostile(self, option):
        return self.render(saved.hostile_cases(), option, subject=HOSTILE, judged=[HOSTILE], unmatched=[HOSTILE])

    def console(self, cases, *options, **settings):
        return support.trampcheck("report", self.write("in.json", saved.report(cases)), *options, env=settings)

    def prove(self, path):
        return subprocess.run(["prove", "--exec", "cat", path], capture_output=True, text=True)

    def test_json_keeps_its_cases_and_fits_its_schema(self):
        report = json.loads(self.render(MIXED, "--json").read_text())
        jsonschema.validate(report, saved.SCHEMA)
        self.assertEqual(report["cases"], MIXED)
        self.assertEqual(report["summary"], {"pass": 1, "fail": 1, "xfail": 1, "xpass": 1, "unchecked": 2})

    def test_json_is_utf8_whatever_the_names(self):
        report = json.loads(self.render_hostile("--json").read_bytes().decode("utf-8"))
        jsonschema.validate(report, saved.SCHEMA)
        self.assertEqual(report["subject"], HOSTILE.replace("\udcff\udcc0", r"\xff\xc0"))

    def test_junit_tells_failures_errors_and_known_ones_apart(self):
        suites = ElementTree.parse(self.render(MIXED, "--junit")).getroot()
        outcomes = {test.get("name").split("/")[-1]: [part.tag for part in test] for test in suites.iter("testcase")}
        self.assertEqual(outcomes, {"good": [], "bad": ["failure"], "stuck": ["error"], "known": ["skipped"],
                                    "mended": ["failure"], "excused": ["skipped"]})
        self.assertEqual([[suite.get(key) for key in ("name", "tests", "failures", "errors", "skipped")]
                          for suite in suites], [["aarch64", "5", "1", "1", "2"], ["s390x", "1", "1", "0", "0"]])
        self.assertIn("> +0x58  ldp d2, d3", suites.find(".//failure").text)

    def test_junit_is_xml_whatever_the_names(self):
        path = self.render_hostile("--junit")
        support.tool("xmllint", "--noout", path)
        root = ElementTree.parse(path).getroot()
        self.assertEqual(len(list(root.iter("testcase"))), 3)
        self.assertIn(HOSTILE.split("\x1b")[0], root.find(".//failure").get("message"))

    def test_prove_fails_exactly_the_cases_that_fail_the_run(self):
        self.assertRegex(self.prove(self.render(MIXED, "--tap")).stdout, r"Failed tests:\s+2-3, 5\n")
        self.assertEqual(self.prove(self.render([MIXED[0], MIXED[3], MIXED[5]], "--tap")).returncode, 0)

    def test_a_name_cannot_skip_a_tap_test(self):
        output = self.prove(self.render_hostile("--tap")).stdout
        self.assertRegex(output, r"Tests: 3 Failed: 2\)\s+Failed tests:\s+2-3\n")
        self.assertNotIn("Parse errors", output)

    def test_markdown_has_the_matrix_and_the_finding(self):
        page = self.render(MIXED, "--markdown").read_text()
        self.assertIn("| abi/resolver | **1 fail** of 5 | **1 xpass** of 1 |", page)
        self.assertIn("      > +0x58  ldp d2, d3", page)

    def test_names_are_no_markup_in_markdown(self):
        page = support.tool("cmark-gfm", "--unsafe", "-e", "table", "-e", "strikethrough", "-e", "autolink",
                            self.render_hostile("--markdown"))
        root = ElementTree.fromstring(f"<page>{page}</page>")
        self.assertLessEqual({element.tag for element in root.iter()},
                             set("page h2 h3 p table thead tbody tr th td strong pre code ul li".split()))
        self.assertEqual([len(row) for row in root.iter("tr")], [2, 2])
        self.assertIn(HOSTILE.split("\x1b")[0], root.find(".//td").text)

    def test_markdown_fits_a_step_summary(self):
        cases = [case(f"c{i}", finding(f"r{i}", details=["x" * 40000])) for i in range(60)]
        page = self.render(cases, "--markdown").read_bytes()
        self.assertLess(len(page), 1 << 20)
        self.assertIn(b"The rest is too long", page)

    def test_html_needs_nothing_else_and_names_add_no_element(self):
        page = self.render_hostile("--html").read_bytes().decode("utf-8")
        self.assertNotIn("<img", page)
        self.assertEqual(page.count("</script>"), 2)
        self.assertNotRegex(page, r"https?://|<link|url\(")

    def test_coverage_adds_up_over_the_cases_of_one_stub(self):
        cases = [case(name, stub_instructions=5, covered_instructions=covered.count("1"), covered=covered)
                 for name, covered in (("fast", "11100"), ("slow", "11010"))]
        self.assertIn("4 of the stubs' 5 instructions ran (80%)", self.render(cases, "--markdown").read_text())

    def test_the_console_shows_a_finding_once_for_many_cases(self):
        cases = [case(f"c{i}", finding()) for i in range(500)] + [case("other", finding("x19"))]
        output = self.console(cases).stdout
        self.assertEqual(output.count("q3 was not preserved"), 1)
        self.assertIn("the same in 499 more cases", output)
        self.assertIn("FAIL aarch64/abi/resolver/other  [register]\n  x19 was not preserved\n", output)
        self.assertEqual(output.splitlines()[-1], "501 cases: 0 pass, 501 fail")
        self.assertEqual(self.console(cases, "--verbose").stdout.count("q3 was not preserved"), 500)

    def test_names_cannot_drive_the_terminal(self):
        self.assertNotRegex(self.console(saved.hostile_cases()).stdout, "[\x00-\x09\x0b-\x1f\u202e\ufffd]")

    def test_colour_follows_the_conventions(self):
        self.assertNotIn("\x1b", self.console(MIXED).stdout)
        self.assertIn("\x1b[1;31mFAIL", self.console(MIXED, CLICOLOR_FORCE="1").stdout)
        self.assertNotIn("\x1b", self.console(MIXED, CLICOLOR_FORCE="1", NO_COLOR="1").stdout)

    def test_github_gets_annotations_and_no_commands_from_names(self):
        self.assertNotIn("::error", self.console(MIXED).stdout)
        output = self.console(MIXED + saved.hostile_cases(), GITHUB_ACTIONS="true").stdout
        commands = re.fullmatch(r"(.*)::stop-commands::(\S+)\n.*\n::\2::\n", output, re.DOTALL).group(1).splitlines()
        self.assertEqual([line.split()[0] for line in commands], ["::error"] * 3 + ["::warning"] * 2)
        self.assertTrue(commands[0].startswith("::error file=emit/a.c,line=40,title=fail aarch64/abi/resolver/bad::"))
        self.assertIn("%250A", commands[1])


class Files(support.TestCase):
    def setUp(self):
        super().setUp()
        self.saved = self.write("in.json", saved.report(MIXED))

    def test_one_run_writes_every_format_and_moves_the_console_aside(self):
        names = ["junit", "tap", "markdown", "html"]
        run = support.trampcheck("report", self.saved, "--json", "-", *(f"--{name}={name}" for name in names),
                                 cwd=self.folder)
        self.assert_status(run, 1)
        self.assertEqual(json.loads(run.stdout)["cases"], MIXED)
        self.assertIn("FAIL aarch64/abi/resolver/bad", run.stderr)
        self.assertEqual(set(os.listdir(self.folder)), {"in.json", *names})

    def test_a_write_that_fails_leaves_the_old_report(self):
        old = self.write("report.html", "old")
        run = support.trampcheck("report", self.saved, "--html", old,
                                 preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))
        self.assert_refused(run, old, "File too large")
        self.assertEqual(old.read_text(), "old")
        self.assertEqual(set(os.listdir(self.folder)), {"in.json", "report.html"})

    def test_a_full_device_is_an_error(self):
        self.assert_refused(support.trampcheck("report", self.saved, "--tap", "/dev/full"), "No space left")
        with open("/dev/full", "w") as full:
            done = subprocess.run([support.TRAMPCHECK, "report", self.saved], stdout=full, stderr=subprocess.PIPE)
        self.assertEqual(done.returncode, 2)

    def test_outputs_that_would_lose_something_are_refused(self):
        for options, message in ((["--json", "./in.json"], "is an input"), (["--json", "-", "--tap", "-"], "same"),
                                 (["--json", "a", "--tap", "./a"], "same place"), (["--html", "."], "folder"),
                                 (["--html", "no/such.html"], "No such file")):
            with self.subTest(options):
                self.assert_refused(support.trampcheck("report", "in.json", *options, cwd=self.folder), message)
                self.assertEqual(os.listdir(self.folder), ["in.json"])

    def test_a_link_and_its_files_mode_are_kept(self):
        real = self.write("real.tap", "old")
        real.chmod(0o640)
        (self.folder / "link.tap").symlink_to(real)
        support.trampcheck("report", self.saved, "--tap", self.folder / "link.tap")
        self.assertTrue(real.read_text().startswith("TAP version 13"))
        self.assertEqual(real.stat().st_mode & 0o777, 0o640)
