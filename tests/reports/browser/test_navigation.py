"""The overview, addresses, the history and the focus."""

from page_test import PageTest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select


class Navigation(PageTest):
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

    def test_theme_switches(self):
        self.open()
        before = self.find("body").value_of_css_property("background-color")
        self.press("theme")
        self.assertNotEqual(self.find("body").value_of_css_property("background-color"), before)

    def test_search_takes_names_and_kinds_as_people_write_them(self):
        self.open(page="suite.html")
        for phrase, count in (("row_integral/original", 1), ("Out of bounds", 2), ("race row", 1)):
            self.find("input[type=search]").send_keys(phrase)
            self.sees("[role=search]", f"{count} of 5 runs")
            self.assertEqual(len(self.all(".matrix [scope=row]")), count)
            self.press("Clear")
            self.assertEqual(len(self.all(".matrix [scope=row]")), 5)

    def test_a_filter_outlasts_a_reload_and_other_pages(self):
        def visit_a_run():
            self.follow("padded")
            self.sees("h1", "padded")
            self.browser.back()

        def visit_another_file():
            self.browser.get((self.folder / "drivers.html").as_uri())
            self.browser.back()

        def return_by_the_link():
            self.follow("padded")
            self.follow("All runs")

        self.open(page="suite.html")
        Select(self.find("select[name=finding]")).select_by_visible_text("race")
        for detour in (self.browser.refresh, visit_a_run, visit_another_file, return_by_the_link):
            detour()
            self.is_at("#all?finding=race")
            self.until(lambda: self.texts(".matrix [scope=row]") == ["padded"], detour.__name__)
            self.assertEqual(self.find("select[name=finding]").get_property("value"), "race")

    def test_an_address_names_the_line_and_works_in_another_report(self):
        self.open("#blur/original")
        self.follow("line 3")
        address = "#blur/original?device=first%20device&at=line-3"
        self.is_at(address)
        for page in ("gallery.html", "drivers.html"):
            self.open(address, page)
            self.until(lambda: self.browser.switch_to.active_element == self.find("#line-3"))
            self.until(lambda: not self.all(".pictures:empty"))
            self.assertTrue(self.is_in_sight(self.find("#line-3")))
        self.open("#blur/gone%")
        self.sees(".notice", "no run named blur/gone%")

    def test_two_drivers_are_named_and_each_has_its_links_and_command(self):
        self.open(page="drivers.html")
        self.assertEqual(self.texts(".matrix thead th")[1:3], ["PoCL 3.1 pthread-Xeon", "Intel 2026 Xeon"])
        self.assertIn("on Intel 2026", self.texts(".found")[1])
        self.follow("other")
        self.sees("#details .command", "--device 'Intel 2026'")
        self.follow("original")
        self.is_at("#blur/original?device=Intel%202026")
        self.sees("h1", "original")
        self.assertEqual(self.all("#changes"), [])
        self.follow("PoCL 3.1")
        self.sees("#details .command", "--device 'PoCL 3.1'")
        self.find("#changes")

    def test_back_returns_the_focus_to_the_link(self):
        self.open()
        for label in ("original", "line 3"):
            self.follow(label)
        self.until(lambda: self.browser.switch_to.active_element == self.find("#line-3"))
        for label in ("line 3", "original"):
            self.browser.back()
            self.until(lambda: self.browser.switch_to.active_element.text == label, label)
            self.assertTrue(self.is_in_sight(self.browser.switch_to.active_element))

    def test_the_focus_is_never_under_the_sticky_bar(self):
        self.open("#shade/original?at=trace", "debugging.html")
        self.find(".surface")
        self.press("dst[5,0]")
        self.browser.execute_script("scrollBy(0, document.activeElement.getBoundingClientRect().top - 60)")
        for _ in range(14):
            ActionChains(self.browser).key_down(Keys.SHIFT).send_keys(Keys.TAB).key_up(Keys.SHIFT).perform()
            focus = self.browser.switch_to.active_element
            self.until(lambda: self.is_in_sight(focus), focus.get_attribute("outerHTML"))
