"""The conformance report as a reader uses it. Screenshots are left beside the binary, in screenshots/."""
import pathlib

import chromium
import saved
import stubs
import support
from saved import case, finding

SCREENSHOTS = pathlib.Path(support.TRAMPCHECK).parent / "screenshots"


class Page(support.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.browser = chromium.Chromium()
        cls.addClassCleanup(cls.browser.close)
        SCREENSHOTS.mkdir(exist_ok=True)

    def tearDown(self):
        self.assertEqual(self.browser.seen("Runtime.exceptionThrown"), [])
        requests = [event["request"]["url"] for event in self.browser.seen("Network.requestWillBeSent")]
        self.assertEqual([url for url in requests if not url.startswith(("data:", self.folder.as_uri()))], [])

    def open(self, *arguments):
        path = self.folder / "report.html"
        run = support.judge(*arguments, "--html", path)
        self.assertIn(run.status, (0, 1), run.output)
        self.browser.open(path.as_uri())
        return run

    def open_cases(self, cases, **header):
        self.open("report", self.write("in.json", saved.report(cases, **header)))

    def listed(self):
        return self.browser.texts("#list > li > a > code")

    def photograph(self, name):
        backgrounds = set()
        for scheme in "dark", "light":
            self.browser.prefer(scheme)
            self.browser.screenshot(SCREENSHOTS / f"{name}-{scheme}.png")
            backgrounds.add(self.browser.evaluate("getComputedStyle(document.body).backgroundColor"))
        self.assertEqual(len(backgrounds), 2)

    def test_a_real_failure_leads_from_the_matrix_to_its_instruction(self):
        run = self.open("check", self.link("aarch64", stubs.BROKEN), "--symbol", "broken", "--oracle", "abi/function")
        self.photograph("failing")
        self.browser.click("#matrix a.fail")
        self.browser.click("#list > li > a")
        self.assertIn("x19", self.browser.texts(".finding h3")[0])
        self.assertRegex(self.browser.texts(".listing .guilty")[0], r"^▶.*ldp x20, x19")
        self.assertEqual(self.browser.texts(".replay"), [run.cases[0]["replay"]])
        self.assertRegex(" ".join(self.browser.texts(".frame tr")), r"caller's stack pointer.*x20.*x19")
        self.photograph("finding")

    def test_the_whole_matrix_is_there(self):
        run = self.open("run", "--rounds", "1")
        print("the whole matrix opened in", round(self.browser.evaluate("performance.now()")), "ms")
        self.photograph("passing")
        self.assertEqual(self.browser.texts("#count"), [f"{len(run.cases)} of {len(run.cases)} cases"])
        self.assertEqual(set(self.browser.texts("#matrix tbody th")), {each["oracle"] for each in run.cases} | {"All"})
        first_page = len(self.listed())
        self.browser.click("#more")
        self.assertEqual(self.listed(), [each["id"] for each in run.cases[:2 * first_page]])

    def test_cells_and_words_filter_the_cases(self):
        self.open_cases([case("a"), case("b", oracle="mono/unbox"), case("c", target="s390x"),
                         case("d", finding("r6"), target="s390x"), case("e", finding("r7"), target="s390x")])
        self.assertEqual([name[-1] for name in self.listed()], list("deabc"))
        self.browser.click("#matrix tbody tr:nth-child(2) td:nth-child(2) a")
        self.assertEqual(self.listed(), ["aarch64/mono/unbox/b"])
        self.browser.click("#matrix tbody tr:nth-child(1) td:nth-child(3) a")
        self.assertEqual([name[-1] for name in self.listed()], list("dec"))
        self.browser.type("#filter input", "R7 preserved")
        self.assertEqual(self.listed(), ["s390x/abi/resolver/e"])
        self.browser.click("#matrix tbody tr:last-child td:nth-child(4) a")
        self.assertEqual(len(self.listed()), 5)

    def test_each_case_has_a_link_that_opens_it(self):
        self.open_cases([case(f"c[n={i},far]", instructions=i + 1) for i in range(500)])
        self.browser.type("#filter input", "n=450,")
        self.browser.open(self.browser.evaluate("document.querySelector('#list a').href"))
        self.assertEqual(self.browser.texts("#list .open code"), ["aarch64/abi/resolver/c[n=450,far]"])
        self.assertIn("451", self.browser.texts(".detail dd"))

    def test_a_case_without_slots_leads_to_one_that_has_them(self):
        self.open("run", "abi/resolver", "--target", "aarch64")
        self.browser.click("#list > li:last-child > a")
        self.assertEqual(self.browser.texts(".frame"), [])
        self.browser.click(".detail aside a")
        self.assertIn("x0 at entry", " ".join(self.browser.texts(".frame td")))

    def test_names_stay_text(self):
        self.open_cases(saved.hostile_cases(), subject=saved.HOSTILE, judged=[saved.HOSTILE])
        self.browser.click("#problems a")
        self.assertEqual(self.browser.texts("img"), [])
        for selector in "h1", ".finding h3", ".guilty", ".replay", ".frame", "#matrix tbody th", "#list code":
            self.assertIn(saved.HOSTILE.split("\x1b")[0] + r"\x1b[2J", self.browser.texts(selector)[0])

    def test_without_scripts_the_verdict_and_the_matrix_show(self):
        self.browser.call("Emulation.setScriptExecutionDisabled", value=True)
        self.addCleanup(self.browser.call, "Emulation.setScriptExecutionDisabled", value=False)
        self.open_cases([case("a"), case("b", finding())])
        self.assertEqual(self.listed(), [])
        self.assertEqual(self.browser.texts(".verdict"), ["✗ Failed 2 cases: 1 pass, 1 fail"])
        self.assertEqual(self.browser.texts("#matrix a")[0], "✗ 1/2")
        self.assertEqual(self.browser.texts("#problems .why"), ["q3 was not preserved"])
