"""Pictures, plots and values."""

from page_test import PageTest
from selenium.webdriver import Keys
from selenium.webdriver.support.ui import Select


class Outputs(PageTest):
    def test_an_image_has_every_view_and_gives_its_values(self):
        self.open("#blur/original")
        self.sees(".readout", "dst[5, 0] expected10 actual20 difference+10 ✕ wrong")
        self.sees(".histogram", "8 to 15 32")
        red, _, blue = self.colour_at(self.all("canvas")[2], 10.5 / 64, 5.5 / 48)
        self.assertGreater(red, 2 * blue)
        surface = self.find(".surface")
        cell = surface.size["width"] / 64
        self.point_at(surface, cell * 8.5, cell * 2.5).perform()
        self.sees(".readout", "dst[26, 40] expected92 actual92 difference0 ✓ right")
        for view, canvases in (("Slider", 2), ("Expected", 1), ("Actual", 1), ("Difference", 1), ("Side by side", 3)):
            self.press(view)
            self.assertEqual(len(self.all("canvas")), canvases)
        self.press("Go to the worst")
        self.find(".surface").send_keys(Keys.RIGHT, Keys.DOWN, "+", "0")
        self.sees(".readout", "dst[6, 1] expected13")

    def test_plots_slices_and_lanes(self):
        self.open("#blur/original")
        self.all(".findings a")[2].click()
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

    def test_a_large_output_is_small_and_says_what_it_leaves_out(self):
        self.assertLess((self.folder / "large.html").stat().st_size, 20_000_000)
        self.open(page="large.html")
        self.sees("#output .notice", "of the elements are left out")
        self.press("Go to the worst")
        self.sees(".readout", "noise[2158, 3837]")
        self.sees("[data-value=actual]", "1000")
        self.press("Fit")
        self.point_at(self.find(".surface"), 0, 0).perform()
        self.sees(".readout", "left out of the report")

    def open_output(self, name):
        self.open(f"#hard/default?at=output&output={name}", "debugging.html")
        self.sees(".readout", name + "[")

    def labels_after(self, label):
        """The texts that are drawn into the cells."""
        self.browser.execute_script("""
            const {prototype} = CanvasRenderingContext2D, {fillText} = prototype;
            window.labels = [];
            prototype.fillText = function (...given) { window.labels.push(given[0]); fillText.apply(this, given); };""")
        self.press(label)
        return self.until(lambda: set(self.browser.execute_script("return window.labels")))

    def test_plus_zooms_on_the_element_that_was_clicked(self):
        self.open("#blur/original")
        surface = self.find(".surface")
        self.sees(".readout", "dst[5, 0]")
        cell = surface.size["width"] / 64
        self.point_at(surface, cell * 8.5, cell * 2.5).click().move_by_offset(-100, -60).perform()
        self.is_at("#blur/original?device=first%20device&at=output&output=dst&element=26,40")
        for _ in range(3):
            self.find("[aria-label='Zoom in']").click()
        self.sees(".readout", "dst[26, 40]")
        self.point_at(surface, cell * 8, 0).perform()
        self.sees(".readout", "dst[26, 41]")
        self.browser.refresh()
        self.point_at(self.find("h1"), 0, 0).perform()
        self.sees(".readout", "dst[26, 40]")
        self.browser.execute_script("location.hash = location.hash.replace('26,40', '7,8')")
        self.sees(".readout", "dst[7, 8]")

    def test_values_within_the_tolerance_are_no_errors(self):
        self.open_output("tolerated")
        self.sees("#output", "Every element is right")
        self.assertEqual(self.all(".histogram"), [])

    def test_wrong_and_unwritten_elements_are_counted_apart(self):
        self.open("#row_integral/padded", "suite.html")
        self.sees("#output", "16 wrong, 416 never written")

    def test_the_worst_error_brings_its_lane(self):
        self.open_output("alpha")
        self.press("Go to the worst")
        self.sees(".readout", "alpha[3, 5] expected(9; 9; 9; 9) actual(9; 9; 9; 200) difference(0; 0; 0; +191)")
        self.sees(".readout", "wrong in .w")
        self.assertEqual(Select(self.find("select[name=lane]")).first_selected_option.text, ".w")
        self.until(lambda: self.colour_at(self.all("canvas")[2], 0.44, 0.4)[0] > 200, "it is drawn as too high")

    def test_the_divider_cuts_no_value_and_can_be_dragged(self):
        self.open_output("near")
        self.press("Slider")
        self.press("Go to the worst")
        surface, divider = self.find(".surface"), self.find(".divider")

        def from_middle():
            return divider.rect["x"] + divider.rect["width"] / 2 - surface.rect["x"] - surface.rect["width"] / 2

        self.until(lambda: from_middle() < -30, "it lies left of the middle cell")
        cell = -2 * from_middle()
        self.point_at(divider, 0, 0).click_and_hold().move_by_offset(round(-3.2 * cell), 0).release().perform()
        self.until(lambda: from_middle() < -3 * cell, "it moves")
        self.assertAlmostEqual(from_middle() / cell, -3.5, delta=0.1)
        sides = self.browser.execute_script("""const {left, top, height} = arguments[0].getBoundingClientRect();
            return [-20, 40].map((right) => document.elementFromPoint(left + right, top + height / 2));""", divider)
        self.assertEqual(sides, self.all("canvas"), "expected shows on the left and actual on the right")

    def test_the_pointer_snaps_to_a_lone_error_and_keys_step_through_all(self):
        self.open_output("lone")
        surface = self.find(".surface")
        cell = surface.size["width"] / 1920
        self.point_at(surface, (901 - 960) * cell + 3, (700 - 540) * cell - 3).click().perform()
        self.sees(".readout", "lone[700, 901] expected9 actual10")
        for key, element in (("n", "[300, 1500]"), ("n", "[301, 7]"), ("p", "[300, 1500]"), ("p", "[700, 901]")):
            surface.send_keys(key)
            self.sees(".readout", element)
        self.press("Previous error")
        self.sees(".readout", "[301, 7]")

    def test_cells_show_the_digits_that_differ(self):
        self.open_output("near")
        self.assertLessEqual({"1,018", "1018.1"}, self.labels_after("Go to the worst"))
        self.open_output("lowest")
        self.assertLessEqual({"-2,147,483,648", "-2,147,483,647", "-1"}, self.labels_after("Go to the worst"))
