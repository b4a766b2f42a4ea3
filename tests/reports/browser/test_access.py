"""Small screens and assistive technology."""

import os
import unittest
from pathlib import Path

from page_test import PageTest

AXE = os.environ.get("CLCHECK_TEST_AXE")
VIEWS = (("gallery.html", "#all"), ("gallery.html", "#blur/original?output=signal"), ("drivers.html", "#all"),
         ("debugging.html", "#shade/original"), ("debugging.html", "#(host)/default"),
         ("suite.html", "#row_integral/original"), ("suite.html", "#oil_painting/original"))


class Access(PageTest):
    def unfold(self):
        self.find("h1")
        if self.all("#output"):
            self.find(".readout code")
        self.browser.execute_script("document.querySelectorAll('details').forEach((fold) => { fold.open = true; })")

    def test_400_pixels_are_enough(self):
        for page, address in VIEWS:
            with self.subTest(page=page, address=address):
                # A window cannot be made so narrow.
                (self.folder / "frame.html").write_text(f'<iframe src="{page}{address}" width=400 height=800></iframe>')
                self.open(page="frame.html")
                self.browser.switch_to.frame(0)
                self.unfold()
                sideways, narrowest = self.browser.execute_script("""
                    const all = (selector) => [...document.querySelectorAll(selector)];
                    return [all("html, .scrolls, .timeline").filter((box) => box.scrollWidth > box.clientWidth).length,
                            Math.min(...all(".line code, .found, .findings td:last-child, dd")
                                .map((text) => text.offsetWidth).filter(Boolean))];""")
                self.assertEqual(sideways, 0)
                self.assertGreater(narrowest, 180)

    def violations(self):
        return self.browser.execute_script("""return axe.run({resultTypes: ["violations"]}).then(({violations}) =>
            violations.map(({id, nodes}) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`));""")

    @unittest.skipUnless(AXE, "ci/test-reports.sh provides axe-core")
    def test_axe_finds_nothing_in_either_theme(self):
        for page, address in VIEWS:
            self.open(address, page)
            self.unfold()
            self.browser.execute_script(Path(AXE).read_text())
            for theme in ("light", "dark"):
                with self.subTest(page=page, address=address, theme=theme):
                    self.browser.execute_script(f"document.documentElement.dataset.theme = '{theme}'")
                    self.assertEqual(self.violations(), [])
        self.browser.execute_script("document.querySelector('main').innerHTML = '<h1>a</h1><button></button>'")
        self.assertIn("button-name", " ".join(self.violations()))
