"""What the tests of the page share: one browser, and ways to look and to act."""

import unittest

from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait


class PageTest(unittest.TestCase):
    # browser_test.py sets these.
    browser = None
    folder = None

    def tearDown(self):
        self.browser.switch_to.default_content()
        if self.browser.name != "firefox":
            self.assertEqual(self.browser.get_log("browser"), [])

    def open(self, fragment="", page="gallery.html"):
        self.browser.get("about:blank")
        self.browser.get((self.folder / page).as_uri() + fragment)

    def until(self, condition, message=""):
        wait = WebDriverWait(self.browser, 30, 0.05, [StaleElementReferenceException])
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
        # From a copy, since Chromium logs a warning when one canvas is read twice.
        script = ("const [canvas, x, y] = arguments;"
                  "const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');"
                  "copy.drawImage(canvas, 0, 0);"
                  "return [...copy.getImageData(x * canvas.width, y * canvas.height, 1, 1).data];")
        return self.browser.execute_script(script, canvas, across, down)[:3]

    def follow(self, label):
        self.until(lambda: self.browser.find_elements(By.PARTIAL_LINK_TEXT, label), label)[0].send_keys(Keys.ENTER)

    def texts(self, selector):
        return [" ".join(element.text.split()) for element in self.all(selector)]

    def is_at(self, address):
        self.until(lambda: self.browser.current_url.endswith(".html" + address), address)

    def is_in_sight(self, element):
        """Whether it is what a click on its top left corner would hit."""
        script = ("const box = arguments[0].getClientRects()[0];"
                  "return arguments[0].contains(document.elementFromPoint(box.left + 4, box.top + 4));")
        return self.browser.execute_script(script, element)

    def point_at(self, surface, right, down):
        """Gives actions that start with a move to so many pixels from the middle."""
        self.browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", surface)
        return ActionChains(self.browser, duration=0).move_to_element_with_offset(surface, round(right), round(down))
