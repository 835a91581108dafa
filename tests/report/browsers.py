"""Drives a report in Chromium or Firefox, as a reader would."""

import os
import shutil
import time
from base64 import b64decode
from io import BytesIO

import pytest
from pypdf import PdfReader
from selenium import webdriver

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def program(*names):
    """Naming every program keeps Selenium from downloading its own."""
    return next(filter(None, map(shutil.which, names)), None) or pytest.fail(
        f"These tests need {names[0]} on the PATH."
    )


def chromium(downloads):
    options = webdriver.ChromeOptions()
    options.binary_location, options.enable_bidi = program("chromium", "chromium-browser"), True
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for argument in ["--headless", "--disable-gpu", "--no-first-run", *QUIET, *["--no-sandbox"] * as_root]:
        options.add_argument(argument)
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    return webdriver.Chrome(options, webdriver.ChromeService(program("chromedriver")))


def firefox(downloads):
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = program("firefox-esr", "firefox"), True
    options.add_argument("--headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.open_pdf_attachments_inline", False)
    options.set_preference("browser.download.alwaysOpenPanel", False)
    options.set_preference("browser.download.viewableInternally.enabledTypes", "")
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


class Page:
    """A browser's one tab. Elements go by CSS selector."""

    def __init__(self, driver, downloads):
        self.driver, self.downloads, self.faults = driver, downloads, []
        driver.script.add_javascript_error_handler(lambda entry: self.faults.append(entry.text))
        driver.script.add_console_message_handler(lambda entry: self.faults.append(entry.text))

    def resize(self, width, height=900):
        viewport = {"width": width, "height": height}
        self.driver.browsing_context.set_viewport(context=self.driver.current_window_handle, viewport=viewport)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def each(self, selector, expression):
        """The value of a script's expression for each element `e`."""
        script = f"return [...document.querySelectorAll(arguments[0])].map((e) => {expression})"
        return self.driver.execute_script(script, selector)

    def texts(self, selector):
        return self.each(selector, "e.textContent")

    def count(self, selector):
        return len(self.each(selector, "0"))

    def value(self, selector):
        return self.find(selector).get_property("value")

    def click(self, selector):
        self.each(selector, "e.scrollIntoView({block: 'center', inline: 'center'})")
        self.find(selector).click()

    def type(self, selector, text):
        self.each(selector, "(e.focus(), e.select())")
        self.press(webdriver.Keys.BACKSPACE, text)

    def press(self, *keys):
        webdriver.ActionChains(self.driver, duration=0).send_keys(*keys).perform()

    def focused(self, attribute):
        return self.driver.switch_to.active_element.get_attribute(attribute)

    def saved(self, button, name):
        """The contents of the file that a button saves."""
        (path := self.downloads / name).unlink(missing_ok=True)
        self.click(button)
        for _ in range(600):
            if path.exists() and path.stat().st_size and not any(self.downloads.glob("*.part")):
                return path.read_bytes()
            time.sleep(0.05)
        return pytest.fail(f"{name} was not saved.")

    def printed(self):
        """The text of each page of the PDF."""
        pages = PdfReader(BytesIO(b64decode(self.driver.print_page()))).pages
        return [page.extract_text(extraction_mode="layout") for page in pages]
