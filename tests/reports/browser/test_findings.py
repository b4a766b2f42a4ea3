"""Causes, patches, findings, traces, coverage and timelines."""

from urllib.parse import unquote

from page_test import PageTest
from selenium.webdriver import Keys


class Findings(PageTest):
    def test_a_case_shows_findings_at_their_lines_and_the_fixing_change(self):
        self.open()
        self.find(".matrix [scope=row] a").click()
        self.sees("h1", "blur / original")
        self.sees("#source .flagged mark", "dst[i +")
        self.sees("#source .flagged + .finding", "1,296 times, for example in work-item (63, 0, 0)")
        self.sees("#changes .line.removed", "dst[i + 1] = 0;")
        self.sees("#changes .line.added", "if (i < count) dst[i] = 0;")
        self.assertEqual(len(self.all("#changes .line")), 5)

    def test_users_text_stays_text(self):
        self.open()
        self.find(".matrix")
        self.all(".matrix [scope=row] a")[-1].click()
        for place in ("h1", "#source .line", "#source .finding", "#details pre", ".output-names"):
            self.sees(place, "</script><!--<img src=x onerror=alert(1)> ]]> {{styles}} ␛[2J ␀")
        self.assertEqual(self.all("img"), [])

    def test_a_run_opens_with_its_causes_and_then_the_patch(self):
        self.open("#shade/original", "debugging.html")
        self.assertEqual(self.texts("h2")[:3], ["What to fix", "Patch", "Other findings"])
        self.assertEqual(self.texts(".cause h3"), ["src holds uchar, but is declared char line 2",
                                                   "sum starts with no value table.h:2"])
        self.assertEqual(self.texts(".cause mark"), ["char", "sum"])
        self.sees(".cause", "declare it uchar explains 3 findings")
        self.assertNotIn("element -3", self.find(".cause").text)
        self.find(".cause summary").click()
        self.sees(".cause", "read element -3 of table")
        self.sees("#findings", "a shift by 32")
        self.sees("#patch", "fixes only a part")
        self.sees("#patch .removed", "2 − kernel void shade(global char* src")
        self.sees("#patch .added", "global uchar* src")
        self.assertIn("\n@@ -1,3 +1,3 @@\n", unquote(self.find("#patch [download]").get_attribute("href")))

    def test_a_second_file_a_silenced_finding_and_coverage(self):
        self.open("#shade/original", "debugging.html")
        self.assertEqual(self.texts("#source h3"), ["shade.cl 4 of 5 lines ran; 1 condition went one way only",
                                                    "table.h 1 of 1 line ran"])
        self.assertEqual(self.texts("#source .unreached"), ["never 7 dst[i] = 0;"])
        self.sees("#line-6", "3.1K× 6 if (i << 32) never true")
        self.follow("table.h:2")
        self.until(lambda: "int sum;" in self.browser.switch_to.active_element.text)
        self.sees("#details .finding", "the sum wraps table.h:3")

    def test_a_wrong_element_leads_to_its_trace_or_to_the_command(self):
        self.open("#shade/original", "debugging.html")
        self.follow("Step through how dst[5,0]")
        self.sees("#trace [role=status]", "Step 1 of 3: launch 1 (shade), work-item (320, 0, 0), line 5")
        self.sees("#trace .current + .values", "dst[i] → 20 level → -3 i → 320")
        self.press("Next ▶")
        self.sees("#trace .current", "return sum + entry;")
        self.sees("#trace .values", "sum is unwritten")
        self.find(".steps").send_keys(Keys.END, Keys.UP, Keys.UP)
        self.sees("#trace [role=status]", "Step 1 of 3")
        self.press("Next error")
        self.sees(".why", "Step through how dst[5,2]")
        self.press("Next error")
        self.sees(".why", "clcheck trace shade.toml --variant original --seed 7 --element 'dst[5,4]'")

    def test_a_real_run_says_what_to_change_and_traces_its_first_and_worst_error(self):
        self.open("#oil_painting/original", "suite.html")
        advice = self.until(lambda: self.all(".cause > p:last-of-type"))
        self.assertIn("uchar", " ".join(line.text for line in advice))
        self.assertTrue(all(map(self.is_in_sight, advice[:3])))
        self.assertEqual(set(self.texts("#source .count")) - {"", "never"}, {"ran"}, "only --coverage counts")
        for button in ("Go to the first error", "Go to the worst"):
            self.press(button)
            self.until(lambda: self.find(".readout .subscript").text[:-1] in self.find(".why a").text, button)
        self.follow("Step through how")
        self.find("#trace .current + .values")

    def test_a_pass_names_the_lines_that_never_ran(self):
        self.open("#row_integral/fixed", "whole_groups.html")
        self.sees("header .notice", "Never ran, and so not checked: line")
        self.find("header .notice a").click()
        self.until(lambda: "unreached" in self.browser.switch_to.active_element.get_attribute("class"))

    def test_a_host_finding_has_its_source_a_timeline_and_the_command(self):
        self.open("#(host)/default", "debugging.html")
        self.sees("#source .flagged mark", "clEnqueueReadBuffer")
        self.assertEqual(self.texts(".timeline li.unordered"), [
            "3. the launch of shade queue 1, after 2, host.c:3",
            "4. clEnqueueReadBuffer ✕ does not wait for 3; queue 2, after 2, host.c:4"])
        self.assertEqual([len(self.all(f".timeline .{part}")) for part in ("lane", "order", "missing")], [3, 3, 1])
        self.sees("#details .command", "clcheck exec -- ./host 'two words'")

    def test_a_kernel_that_did_not_run_was_checked_for_nothing(self):
        for address, page, reason in (("#blur/typo", "debugging.html", "it does not build"),
                                      ("#fill/default?device=second device", "gallery.html", "has no double")):
            self.open(address, page)
            self.sees("article header", reason)
            self.sees("#details", "The kernel did not run")
            self.assertNotIn("Checked for", self.find("#details").text)

    def test_the_diff_has_the_keys_of_the_case(self):
        self.open("#row_integral/original", "suite.html")
        self.assertEqual(self.texts(".keys tr")[1:],
                         ['args.sums.pitch not set "width + 3"', 'args.sums.type "float" "int"',
                          'args.sums_step "width * 4" "width + 3"', "params.height 36 9", "params.padding 0 16",
                          "params.width 48 401"])
