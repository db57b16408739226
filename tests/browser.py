"""Drives the review page and the report in Chromium, as a person would."""

import os
import shutil
import socket
import threading
from contextlib import contextmanager, suppress

import pytest

FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-dev-shm-usage"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
WIDE, NARROW = (1400, 800), (480, 800)
PATIENCE_SECONDS = 60

GRID_TEXTS = """return [...document.querySelectorAll("#grid tbody tr")].map(
    row => [...row.querySelectorAll("td")].map(cell => cell.textContent))"""
ON_SCREEN = """const matrix = document.getElementById("sheet").getScreenCTM();
const point = new DOMPoint(...arguments).matrixTransform(matrix);
return [Math.round(point.x), Math.round(point.y)]"""
IS_IN_SIGHT = """const box = arguments[0].getBoundingClientRect(), pane = arguments[0].closest(".pane, ul");
const frame = pane.getBoundingClientRect(), x = box.x + box.width / 2, y = box.y + box.height / 2;
return box.width > 0 && frame.left < x && x < frame.right && frame.top < y && y < Math.min(frame.bottom, innerHeight)"""


@contextmanager
def chromium():
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("needs chromium and chromedriver on PATH")
    webdriver = pytest.importorskip("selenium.webdriver")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0  # for whom Chromium has no sandbox
    for flag in FLAGS + ["--no-sandbox"] * is_root:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        driver.set_script_timeout(PATIENCE_SECONDS)
        yield driver


@contextmanager
def served(folder, port=0):
    """The address of a review server."""
    from werkzeug.serving import make_server

    from tablegraph.review.folder import Folder
    from tablegraph.review.guard import LOOPBACK, Guard
    from tablegraph.review.reader import ScanReader
    from tablegraph.review.server import create_app

    app = create_app(Folder(folder), ScanReader())
    guard, server = Guard(app), make_server(LOOPBACK, port, app, threaded=True)
    connections = []
    server.verify_request = lambda connection, _: connections.append(connection) or True
    threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
    try:
        yield f"http://{LOOPBACK}:{server.port}/?token={guard.token}"
    finally:
        server.shutdown()
        server.server_close()
        for connection in connections:  # the browser opens some ahead of need, and their threads would still answer
            with suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)


class Page:
    def __init__(self, driver):
        self.driver, self.run = driver, driver.execute_script

    def open(self, address, size=WIDE):
        metrics = {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        self.driver.get(address)
        self.wait(lambda: self.all("#inputs [aria-selected]"))
        return self

    def wait(self, condition):
        from selenium.webdriver.support.wait import WebDriverWait

        return WebDriverWait(self.driver, PATIENCE_SECONDS, 0.05).until(lambda _: condition())

    def wait_for_scan(self):
        self.wait(lambda: self.all("#scan[width]:not([hidden])"))

    def wait_for_message(self, words):
        self.wait(lambda: words in self.text("#message") and not self.all("main[inert]"))

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def text(self, selector):
        return self.run("return document.querySelector(arguments[0]).textContent", selector)

    def texts(self):
        return self.run(GRID_TEXTS)

    def is_in_sight(self, selector):
        return self.run(IS_IN_SIGHT, self.find(selector))

    def errors(self):
        """Of scripts, and of anything that the page's policy blocked. A refusal by the server is none."""
        return [line["message"] for line in self.driver.get_log("browser") if line["source"] != "network"]

    def click(self, *selectors):
        for selector in selectors:
            self.find(selector).click()

    def choose(self, row, col, until=None):
        self.click(f"#cell-{row}-{col}")
        if until:
            from selenium.webdriver import Keys

            self.actions().key_down(Keys.SHIFT).click(self.find("#cell-{}-{}".format(*until))).key_up(
                Keys.SHIFT
            ).perform()

    def type(self, text):
        self.actions().send_keys(text).perform()

    def press(self, *chords):
        """Each as in "CONTROL+z", with Selenium's names for keys."""
        from selenium.webdriver import Keys

        actions = self.actions()
        for chord in chords:
            keys = [getattr(Keys, name, name) for name in chord.split("+")]
            for key in keys:
                actions.key_down(key)
            for key in reversed(keys):
                actions.key_up(key)
        actions.perform()

    def drag_on_scan(self, start, end=None):
        """Between two points in the units of the boxes. With one point, it is a click."""
        actions = self.actions()
        pointer = actions.w3c_actions.pointer_action
        pointer.move_to_location(*self.run(ON_SCREEN, *start)).pointer_down()
        pointer.move_to_location(*self.run(ON_SCREEN, *(end or start))).pointer_up()
        actions.perform()

    def actions(self):
        from selenium.webdriver import ActionChains

        return ActionChains(self.driver, duration=0)
