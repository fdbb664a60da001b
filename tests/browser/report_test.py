"""usage: report_test.py PROGRAM [TEST...]

Opens the program's HTML reports in a real browser.
"""

import csv
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Iterable, Sequence
from pathlib import Path

from chromium import ENTER, ESCAPE, TAB, Browser, chromium

PROGRAM = Path(sys.argv.pop(1)).resolve()

Table = Iterable[Sequence[object]]

OLD = [
    ("id", "name", "city", "note", "loaded"),
    (1, "Ada", "Leeds", "fine", "mon"),
    (2, "Grace", "Paris", None, "mon"),
    (3, "Edsger ", "Delft", "a\tb", "mon"),
    (4, "Alan", "Wilmslow", "gone", "mon"),
    (6, "Same", "Oslo", "same", "mon"),
]
NEW = [
    ("id", "name", "city", "note", "loaded"),
    (1, "Ada", "Leads", "fine", "tue"),
    (2, "Grace", "Paris", "late", "tue"),
    (3, "Edsger", "Delft", "a b", "tue"),
    (5, "Barbara", "Boston", "new", "tue"),
    (6, "Same", "OSLO", "same", "tue"),
]
OPTIONS = ("--ignore", "loaded", "--ignore-case", "city")
KEYS = ".differences tbody .row span"


class ReportTest(unittest.TestCase):
    browser: Browser
    folder: Path
    small: str

    @classmethod
    def setUpClass(cls) -> None:
        cls.browser = cls.enterClassContext(chromium())
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.small = cls.report("small", OLD, NEW, *OPTIONS).as_uri()

    @classmethod
    def report(cls, name: str, a: Table, b: Table, *options: str, status: int = 1) -> Path:
        for side, table in (("a", a), ("b", b)):
            with (cls.folder / f"{name}-{side}.csv").open("w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows(table)
        arguments = [f"{name}-a.csv", f"{name}-b.csv", "-k", "id", "-o", f"{name}.html", *options]
        done = subprocess.run([PROGRAM, *arguments], cwd=cls.folder, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return cls.folder / f"{name}.html"

    def tearDown(self) -> None:
        self.assertEqual(self.browser.complaints(), [])

    def expect(self, selector: str, *texts: str) -> None:
        self.assertEqual(self.browser.texts(selector), list(texts))

    def top(self, selector: str) -> float:
        box = f"document.querySelector('{selector}').getBoundingClientRect()"
        return float(self.browser.evaluate(box + ".top"))

    def test_the_first_screen_answers(self) -> None:
        self.browser.open(self.small)
        self.expect("h1", "Different 5 rows differ")
        self.expect(".sides dd b", "small-a.csv", "small-b.csv")
        self.expect(".counts dd b", "1", "3", "1", "1")
        self.expect(".columns tbody th", "note", "city", "name")
        self.expect(".columns [data-c='0'] ~ td code", "--trim name")
        self.expect(".scope dd p", "loaded left out")
        self.expect(".scope code", "--ignore-case city")
        self.assertLess(self.top(".strip"), 800)

    def test_equal_sides_have_no_rows(self) -> None:
        self.browser.open(self.report("equal", OLD, OLD, status=0).as_uri())
        self.expect("h1", "Equal all 5 rows match")
        self.expect(".rows, .strip")

    def test_what_differs_is_marked_and_told_apart(self) -> None:
        self.browser.open(self.small)
        self.expect("#r0 mark", "e", "a")
        self.expect("#r1 .none", "NULL")
        self.expect("#r2 mark .space", "")
        self.expect("#r2 .escape", "\\t")

    def test_filters(self) -> None:
        self.browser.open(self.small)
        self.browser.click("[name=kind] [value=only_b]")
        self.expect(KEYS, "id 5")
        self.expect("output", "1 of 5 listed rows match")
        self.browser.click(".columns [data-c='2'] button")
        self.expect(KEYS, "id 2", "id 3")
        self.browser.click(".lane.only_a a")
        self.expect(":target .row span", "id 4")

    def test_keyboard(self) -> None:
        self.browser.open(self.small)
        self.browser.press("/PARIS" + ENTER)
        self.expect(KEYS, "id 2")
        self.expect(".same th", "name", "city")
        self.browser.press(ESCAPE)
        self.expect(KEYS, "id 1", "id 2", "id 3", "id 4", "id 5")
        self.expect(".same")
        self.browser.press(TAB + TAB + " ")
        self.expect(".same th", "name", "note")

    def test_it_reads_without_scripts(self) -> None:
        self.browser.open(self.small, scripts=False)
        self.expect("h1", "Different 5 rows differ")
        self.expect(KEYS, "id 1", "id 2", "id 3", "id 4", "id 5")
        self.expect("select, [name=search], .same")
        self.browser.click("[name=unfold]")
        self.expect("#r2 .same td", "Delft", "Delft")

    def test_dark_narrow_and_print(self) -> None:
        ink = "getComputedStyle(document.body).color"
        self.browser.open(self.small)
        light = self.browser.evaluate(ink)
        self.browser.open(self.small, size=(360, 700), scheme="dark")
        self.assertNotEqual(self.browser.evaluate(ink), light)
        self.assertLessEqual(self.browser.evaluate("document.documentElement.scrollWidth"), 360)
        self.browser.open(self.small, scheme="dark", media="print")
        self.assertEqual(self.browser.evaluate(ink), light)
        self.expect("select")

    def test_data_stays_text(self) -> None:
        odd = "<img src=x>'\"&amp;{{rows}}{}<!--"
        a = [("id", odd, odd + "a"), (odd, "</td></script>" + odd, 1)]
        b = [("id", odd), (odd, "<style>"), ("<u>", odd)]
        self.browser.open(self.report(odd, a, b).as_uri())
        self.expect(".sides dd b", odd + "-a.csv", odd + "-b.csv")
        self.expect(".columns tbody th", odd)
        self.expect("#r0 [data-c] > *", odd, "</td></script>" + odd, "<style>")
        self.assertEqual(self.browser.evaluate("document.querySelector('[name=column]')[1].text"), odd)
        self.assertEqual(self.browser.evaluate("document.querySelectorAll('img, u, main style').length"), 0)

    def test_the_policy_refuses_any_other_script(self) -> None:
        self.browser.open(self.small)
        script = "Object.assign(document.createElement('script'), {text: 'window.ran = true'})"
        self.assertIsNone(self.browser.evaluate(f"document.body.append({script}); window.ran"))
        self.assertIn("Content Security Policy", "".join(self.browser.complaints()))

    def test_many_differences(self) -> None:
        header = ("id", "amount")
        a = [header, *((i, i) for i in range(200_000))]
        b = [header, *((i, i + i % 2) for i in range(200_000) if not 150_000 <= i < 154_000)]
        self.browser.open(self.report("many", a, b).as_uri())
        self.expect(".counts dd b", "98,000", "98,000", "4,000", "0")
        self.expect(".note b", "This is a sample:")
        self.expect(".lane small", "first at id 1", "mostly together, from id 150000")
        self.browser.evaluate("scrollTo(0, 5000)")
        self.assertTrue(0 <= self.top(".differences thead") < 60)


if __name__ == "__main__":
    unittest.main()
