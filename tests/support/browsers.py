"""Real browsers, and a page in one as a user meets it."""

import contextlib
import os
import shutil

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.support.wait import WebDriverWait

LAPTOP, PHONE, SMALL_PHONE = (1366, 650), (390, 720), (360, 560)
_CHROMIUM_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --force-prefers-reduced-motion"
)
_FIND = """
const [selector, scroll, done] = arguments;
(function look() {
  const found = document.querySelector(selector);
  if (!found) return setTimeout(look, 10);
  if (scroll) found.scrollIntoView({ block: "nearest", inline: "nearest" });
  done(found);
})();
"""


def _on_path(*programs):
    paths = [shutil.which(program) for program in programs]
    if not all(paths):
        pytest.skip(f"needs {' and '.join(programs)} on PATH")
    return paths


def _chromium():
    options = webdriver.ChromeOptions()
    options.binary_location, driver = _on_path("chromium", "chromedriver")
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in [*_CHROMIUM_FLAGS.split(), *["--no-sandbox"] * as_root]:
        options.add_argument(flag)
    options.add_experimental_option("prefs", {"intl.accept_languages": "en"})
    options.enable_bidi = True
    return webdriver.Chrome(options, webdriver.ChromeService(driver))


def _firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location, driver = _on_path("firefox-esr", "geckodriver")
    options.add_argument("-headless")
    options.set_preference("intl.accept_languages", "ja")
    options.set_preference("ui.prefersReducedMotion", 1)
    options.enable_bidi = True
    return webdriver.Firefox(options, webdriver.FirefoxService(driver))


@contextlib.contextmanager
def browser_page(name):
    """Chromium asks for English, and Firefox for Japanese."""
    with {"chromium": _chromium, "firefox": _firefox}[name]() as driver:
        yield Page(driver)


class Page:
    def __init__(self, driver):
        self.driver, self.errors = driver, []
        self.run = driver.execute_script
        driver.set_script_timeout(120)
        driver.script.add_javascript_error_handler(self._hear)

    def _hear(self, error):
        """A plain Error is a refusal, which the site shows. Firefox reports those too."""
        if not error.text.startswith("Error: "):
            self.errors.append(error.text)

    def resize(self, size):
        viewport = dict(zip(("width", "height"), size, strict=True))
        self.driver.browsing_context.set_viewport(self.driver.current_window_handle, viewport)

    def until(self, condition):
        ignored = [StaleElementReferenceException]
        return WebDriverWait(self.driver, 120, 0.03, ignored).until(lambda _: condition())

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def find(self, selector, scroll=False):
        """It waits inside the page, which is cheap, and again if another page comes meanwhile."""
        return self.until(lambda: self.driver.execute_async_script(_FIND, selector, scroll))

    def click(self, selector):
        self.until(lambda: self.find(selector).click() or True)

    def tap(self, selector):
        """With a finger, which scrolls to it first."""
        target = self.find(selector, scroll=True)
        finger = ActionBuilder(self.driver, PointerInput("touch", "finger"), duration=0)
        finger.pointer_action.move_to(target).pointer_down().pointer_up()
        finger.perform()

    def press(self, key):
        """The button with this `data-key`."""
        self.click(f'[data-key="{key}"]')

    def type(self, *keys):
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()

    def text(self, selector):
        """Whether or not it is in view."""
        return self.until(lambda: self.find(selector).get_property("textContent"))

    def in_view(self, selector):
        """Whether all of it is in the window, with nothing over its middle."""
        return self.run(
            """const box = arguments[0].getBoundingClientRect();
            const top = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
            return arguments[0].contains(top) && box.top >= 0 && box.left >= 0
                && box.bottom <= innerHeight + 1 && box.right <= innerWidth + 1;""",
            self.find(selector),
        )

    def scrolls_sideways(self):
        return self.run(
            "const m = document.querySelector('main'); return m.scrollWidth > innerWidth"
        )
