"""CPU time of the review page and its server, in a folder of 2,000 inputs of which one has a table of 5,000 words.

    PYTHONPATH=tests python benchmarks/review_page.py

It needs Chromium and chromedriver. The page's time is that of its main thread. The server's includes Selenium's.
"""

from __future__ import annotations

import logging
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from browser import Page, chromium, served
from measuring import print_machine, print_table
from review_samples import result, write_result, write_scan

INPUTS, ROWS, COLUMNS, UNSURE_CELLS = 2_000, 250, 20, 500
AFTER_NEXT_FRAME = "requestAnimationFrame(() => setTimeout(arguments[0]))"


def fill(folder: Path) -> None:
    random = np.random.default_rng(0)
    texts = [[f"{number:,}" for number in row] for row in random.integers(100_000, size=(ROWS, COLUMNS))]
    slots = random.integers((ROWS, COLUMNS), size=(UNSURE_CELLS, 2)).tolist()
    large = result(texts, {(row, col): random.uniform(0, 0.8) for row, col in slots})
    image = np.full((int(large.box[3]), int(large.box[2])), 255, np.uint8)
    for word in large.words:
        cv2.putText(image, word.text, (int(word.box[0]), int(word.box[3])), cv2.FONT_HERSHEY_SIMPLEX, 0.35, 0)
    cv2.imwrite(str(folder / "large.png"), image)
    write_result(folder / "large.json", large)
    small = result([row[:5] for row in texts[:20]], {(1, 1): 0.5})
    for number in range(1, INPUTS):
        write_scan(folder / f"small-{number}.pdf")
        write_result(folder / f"small-{number}.json", small)


def measure(page: Page, name: str, act: Callable[[], object]) -> dict[str, object]:
    def seconds() -> np.ndarray:
        metrics = page.driver.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
        return np.array([next(m["value"] for m in metrics if m["name"] == "TaskDuration"), time.process_time()])

    before = seconds()
    act()
    page.driver.execute_async_script(AFTER_NEXT_FRAME)
    in_page, in_server = (1000 * (seconds() - before)).round().tolist()
    return {"Step": name, "Page, ms": int(in_page), "Server, ms": int(in_server)}


def main() -> None:
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    with tempfile.TemporaryDirectory() as folder, chromium() as driver:
        fill(Path(folder))
        page = Page(driver)
        driver.execute_cdp_cmd("Performance.enable", {"timeDomain": "threadTicks"})
        with served(Path(folder)) as address:
            steps = {
                "List the inputs and show the large table": lambda: page.open(address).wait_for_scan(),
                "Count all unsure cells": lambda: page.wait(lambda: page.all(f"#input-{INPUTS - 1} b")),
                "Go to the next unsure cell": lambda: page.press("ALT+ARROW_DOWN"),
                "Retype a cell": lambda: page.type("1\n"),
                "Add a row": lambda: page.press("ALT+r"),
                "Save": lambda: (page.press("CONTROL+s"), page.wait_for_message("Saved")),
            }
            rows = [measure(page, name, act) for name, act in steps.items()]
    print_machine()
    print_table("CPU time of each step", rows)


if __name__ == "__main__":
    main()
