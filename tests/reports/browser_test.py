"""Drives the HTML report in headless Chromium. The argument is the program that writes the sample pages."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import Select, WebDriverWait


def start_browser(profile):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-background-networking",
                 "disable-component-update", "disable-sync", "disable-dev-shm-usage", "window-size=1300,1100",
                 f"user-data-dir={profile}"):
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    return webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)


class ReportPage(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder, ignore_errors=True)
        subprocess.run([Path(sys.argv[1]).resolve()], cwd=cls.folder, check=True)
        cls.browser = start_browser(cls.folder / "profile")
        cls.addClassCleanup(cls.browser.quit)

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])

    def open(self, fragment="", page="gallery.html"):
        self.browser.get("about:blank")
        self.browser.get((self.folder / page).as_uri() + fragment)

    def until(self, condition, message=""):
        wait = WebDriverWait(self.browser, 60, 0.05, [StaleElementReferenceException])
        return wait.until(lambda _: condition(), message)

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def find(self, selector):
        return self.until(lambda: self.all(selector), selector)[0]

    def sees(self, selector, text):
        self.until(lambda: text in " ".join(self.find(selector).text.split()), f"{text!r} in {selector}")

    def press(self, label):
        path = f"//button[contains(., '{label}')]"
        self.until(lambda: self.browser.find_elements(By.XPATH, path), label)[0].send_keys(Keys.ENTER)

    def colour_at(self, canvas, across, down):
        script = ("const [canvas, x, y] = arguments;"
                  "return [...canvas.getContext('2d').getImageData(x * canvas.width, y * canvas.height, 1, 1).data];")
        return self.browser.execute_script(script, canvas, across, down)[:3]

    def test_overview_tells_outcomes_apart_and_filters_them(self):
        self.open()
        self.sees("h1", "2 of 6 runs failed")
        badges = [badge.text.split("\n")[-1] for badge in self.all(".matrix .badge")]
        self.assertEqual(badges, ["fails as expected", "correct", "failed", "no fault found", "skipped", "failed"])
        self.sees(".matrix", "devices differ")
        self.find("input[type=search]").send_keys("wrote element")
        self.assertEqual([row.text for row in self.all(".matrix [scope=row]")], ["original"])
        Select(self.find("select[name=outcome]")).select_by_visible_text("correct")
        self.sees("main", "No run passes these filters")

    def test_a_case_shows_findings_at_their_lines_and_the_mending_change(self):
        self.open()
        self.find(".matrix [scope=row] a").click()
        self.sees("h1", "blur / original")
        self.sees("#source .flagged mark", "dst[i +")
        self.sees("#source .flagged + .finding", "1,296 times, for example in work-item (63, 0, 0)")
        self.sees("#changes .line.removed", "dst[i + 1] = 0;")
        self.sees("#changes .line.added", "if (i < count) dst[i] = 0;")
        self.assertEqual(len(self.all("#changes .line")), 5)

    def test_an_image_has_every_view_and_gives_its_values(self):
        self.open("#run-0")
        self.sees(".readout", "dst[5, 0] expected10 actual20 difference+10 ✕ wrong")
        self.sees(".histogram", "8 to 15 32")
        red, _, blue = self.colour_at(self.all("canvas")[2], 10.5 / 64, 5.5 / 48)
        self.assertGreater(red, 2 * blue)
        surface = self.find(".surface")
        cell = surface.size["width"] / 64
        ActionChains(self.browser).move_to_element_with_offset(surface, cell * 8.5, cell * 2.5).perform()
        self.sees(".readout", "dst[26, 40] expected92 actual92 difference0 ✓ right")
        for view, canvases in (("Slider", 2), ("Expected", 1), ("Actual", 1), ("Difference", 1), ("Side by side", 3)):
            self.press(view)
            self.assertEqual(len(self.all("canvas")), canvases)
        self.press("Go to the worst")
        self.find(".surface").send_keys(Keys.RIGHT, Keys.DOWN, "+", "0")
        self.sees(".readout", "dst[6, 1] expected13")

    def test_plots_slices_and_lanes(self):
        self.open("#run-0")
        self.all(".findings button")[2].click()
        self.find(".plot .unwritten")
        self.sees(".readout", "signal[960] expected-0.9055784 actual– difference– ✕ never written")
        self.sees(".explanations", "only the tail")
        self.press("volume")
        self.sees(".readout", "volume[3, 1, 2]")
        self.sees("[data-value=actual]", f"{2**60 + (374 << 40) + 1:,}")
        self.find("input[name=slice]").send_keys(Keys.RIGHT)
        self.sees(".readout", "volume[4, 1, 2]")
        self.press("colours")
        self.sees(".readout", "expected(0; 0; 0.125; 0.625) actual(0.125; 0; 0; 0.625)")
        Select(self.find("select[name=lane]")).select_by_visible_text(".y")
        self.until(lambda: self.colour_at(self.all("canvas")[2], 0.7, 0.5) == [30, 34, 43], "lane y is right")

    def test_users_text_stays_text(self):
        self.open("#run-5")
        for place in ("h1", "#source .line", "#source .finding", "#details pre", ".output-names"):
            self.sees(place, "</script><!--<img src=x onerror=alert(1)> ]]> {{styles}} ␛[2J ␀")
        self.assertEqual(self.all("img"), [])

    def test_theme_switches(self):
        self.open()
        before = self.find("body").value_of_css_property("background-color")
        self.press("theme")
        self.assertNotEqual(self.find("body").value_of_css_property("background-color"), before)

    def test_a_large_output_is_small_and_says_what_it_leaves_out(self):
        self.assertLess((self.folder / "large.html").stat().st_size, 20_000_000)
        self.open(page="large.html")
        self.sees("#output .notice", "of the elements are left out")
        self.press("Go to the worst")
        self.sees(".readout", "noise[2158, 3837]")
        self.sees("[data-value=actual]", "1000")
        self.press("Fit")
        ActionChains(self.browser).move_to_element(self.find(".surface")).perform()
        self.sees(".readout", "left out of the report")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1] + sys.argv[2:])
