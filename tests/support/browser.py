"""Drives the report and the editor in Chromium, or on request in Firefox."""

import os
import shutil
import threading
from collections import defaultdict
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from gamespace.editor.server import Server
from gamespace.editor.session import Session

FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
PATIENCE = 120_000  # milliseconds: the first map may have to wait for kernels to compile

# Playwright's own waiting looks only twice a second.
SETTLED = """patience => new Promise((done, fail) => {
  const settled = ":not(.sending):is([data-state=ready], [data-state=invalid])";
  const look = () => (document.body.matches(settled) ? done() : setTimeout(look, 10));
  setTimeout(() => fail(new Error("the page is still busy")), patience);
  look();
})"""

# A hall of 40 by 20 with a deck 4 above its east half, and a ramp up to it along the north side.
DECK = """
v 0 0 0\nv 10 0 0\nv 10 0 5\nv 0 0 5\nv 0 0 20\nv 10 0 20\nv 40 0 20\nv 40 0 5
v 20 4 0\nv 20 4 5\nv 40 4 0\nv 40 4 5\nv 40 4 20\nv 20 4 20
f 1 4 3 2\nf 4 5 6 3\nf 3 6 7 8\nf 2 3 10 9\nf 9 10 12 11\nf 10 14 13 12
"""
DECK_MAP = """\
[source]
navmesh = "deck.obj"

[nodes]
low = { at = [5, 0, 15], team = "blue", tags = ["base"] }
high = { at = [35, 4, 15], team = "red", tags = ["base"] }
"""


def two_storeys(folder):
    (folder / "deck.obj").write_text(DECK)
    (folder / "gamespace.toml").write_text(DECK_MAP)
    return folder


@contextmanager
def chromium():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("install Chromium, so that `chromium` is on PATH")
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=FLAGS)
        yield browser
        browser.close()


@contextmanager
def firefox():
    """A stock Firefox, over WebDriver BiDi. Playwright 1.57 drives ESR 153; 1.66 cannot."""
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        program = shutil.which("firefox-esr") or shutil.which("firefox")
        browser = playwright.firefox.launch(channel="moz-firefox", executable_path=program)
        yield browser
        browser.close()


def chosen_browser():
    """Chromium, unless GAMESPACE_BROWSER is firefox."""
    return {"chromium": chromium, "firefox": firefox}[os.getenv("GAMESPACE_BROWSER", "chromium")]()


@contextmanager
def serving(path):
    """Runs the editor's server. It takes 0.2 s to stop, for which the next test need not wait."""
    server = Server(Session(path))
    threading.Thread(target=server.run).start()
    try:
        yield server
    finally:
        server.stop()


class Windows:
    """A browser's windows. They are used again, since a new one costs more than most tests do.

    Our pages store nothing in the browser, so a window that is made blank is as good as new.
    """

    def __init__(self, browser):
        self._browser, self._free = browser, defaultdict(list)

    @contextmanager
    def tab(self, address, **options):
        """Opens an address in a window that has these options of Playwright's `new_page`."""
        options = {"viewport": {"width": 1280, "height": 760}} | options
        free = self._free[repr(options)]
        page = free.pop() if free else self._browser.new_page(**options)
        page.set_default_timeout(PATIENCE)
        page.bring_to_front()  # in Firefox, a window in the background has no focus events
        with ExitStack() as listeners:
            yield Tab(page, address, listeners)
        page.mouse.move(0, 0)
        page.goto("about:blank")
        free.append(page)


class Tab:
    """A page, and every error and request that it makes."""

    def __init__(self, page, address, listeners):
        self.page, self._listeners = page, listeners
        self.errors, self.requests = [], []
        self._is_chromium = page.context.browser.browser_type.name == "chromium"
        self.on("pageerror", lambda error: self.errors.append(error.stack))
        self.on("request", lambda request: self.requests.append(request.url))
        page.goto(address)
        self.settle()

    def on(self, event, listener):
        """Listens to the page until the tab is closed."""
        self.page.on(event, listener)
        self._listeners.callback(self.page.remove_listener, event, listener)

    def settle(self):
        """Waits until the page shows the outcome of all that was done."""
        self.page.evaluate(SETTLED, PATIENCE)
        assert self.errors == []

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()
        self.settle()

    def keys(self, keys):
        self.page.keyboard.press(keys)
        self.settle()

    def choose(self, label, option):
        self.page.get_by_label(label, exact=True).select_option(label=option)
        self.settle()

    def type(self, label, text):
        field = self.page.locator("#panel").get_by_label(label, exact=True)
        field.fill(text)
        field.press("Enter")
        self.settle()

    def pin(self, box, shape="path.floor"):
        """Learns where the map is on the screen from the (left, top, right, bottom) of a shape."""
        self._box = box
        self._seen = self.page.locator(shape).evaluate("e => e.getBoundingClientRect().toJSON()")

    def screen(self, x, y):
        (left, top, right, bottom), seen = self._box, self._seen
        return (
            seen["x"] + (x - left) / (right - left) * seen["width"],
            seen["y"] + (y - top) / (bottom - top) * seen["height"],
        )

    def click(self, *points):
        for point in points:
            self.page.mouse.click(*self.screen(*point))
        self.settle()

    def double_click(self, point):
        x, y = self.screen(*point)
        self.page.mouse.dblclick(x, y)
        if not self._is_chromium:
            # Playwright gives Firefox two single clicks.
            under = self.page.evaluate_handle("at => document.elementFromPoint(...at)", [x, y])
            under.dispatch_event("dblclick", {"clientX": x, "clientY": y})
        self.settle()

    def tap(self, locator):
        """Playwright's taps do nothing in Firefox, so there it is a click."""
        (locator.tap if self._is_chromium else locator.click)()
        self.settle()

    def drag(self, start, end):
        self.page.mouse.move(*self.screen(*start))
        self.page.mouse.down()
        self.page.mouse.move(*self.screen(*end), steps=3)
        self.page.mouse.up()
        self.settle()

    def status(self, check):
        return self.page.locator(f"[data-check={check}]").get_attribute("data-status")

    def text(self, selector):
        return self.page.locator(selector).inner_text()

    def count(self, selector):
        return self.page.locator(selector).count()

    def labels(self):
        return self.page.locator(".label").all_text_contents()

    def key(self):
        """The words of each entry of the key."""
        entries = self.page.locator("#key .entry")
        return entries.evaluate_all("all => all.map(entry => entry.lastChild.textContent)")

    def nodes(self):
        """Those on the storey that is shown."""
        marks = self.page.locator(".mark:not(.elsewhere)")
        return marks.evaluate_all("all => all.map(mark => mark.ariaLabel)")
