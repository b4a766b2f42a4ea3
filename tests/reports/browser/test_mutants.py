"""The score of `clcheck mutate`, and the mistakes that a case does not notice."""

from page_test import PageTest


class Mutants(PageTest):
    def test_the_score_leads_to_the_survivors_at_their_lines(self):
        self.open(page="mutants.html")
        self.sees(".matrix", "notices 1 of 4 mistakes (25%)")
        self.find(".matrix [scope=row] a").click()
        self.sees("#mutants", "The case notices 1 of 4 mistakes (25%).")
        self.sees("#mutants", "were not tried")
        self.find("#mutants summary").click()
        self.assertEqual(self.texts(".sorts tr"), ["comparison 0 of 1", "variable 0 of 1", "constant 1 of 2"])
        self.follow("line 2")
        self.assertEqual(self.texts(".survived mark"), ["<", "n"])
        self.assertEqual(len(self.all(".survivors")), 1)
        for text in ("write <= for <", "clcheck run clip.toml --set n=3", "write <b> for n"):
            self.sees("#line-2 + .survivors", text)

    def test_another_run_has_no_such_section(self):
        self.open("#blur/original", "mutants.html")
        self.sees("h1", "blur / original")
        self.assertEqual(self.all("#mutants"), [])
