"""The report in Chromium, and with it all that the review page shows."""

import io

import numpy as np
import pytest

from browser import NARROW, WIDE
from review_samples import HOSTILE, centre, result, slot_box
from tablegraph.writers.report import Report, draw_section

pytestmark = pytest.mark.slow

SCALE = 2
LONG = [[f"{row}.{col}" for col in range(5)] for row in range(70)]
SHADES = """
const [done] = [...arguments].slice(-1), shown = document.getElementById("picture"), image = new Image();
const box = document.getElementById("chosen-mark").getBoundingClientRect(), frame = shown.getBoundingClientRect();
image.onload = () => {
  const context = new OffscreenCanvas(frame.width, frame.height).getContext("2d");
  context.drawImage(image, 0, 0, frame.width, frame.height);
  const shade = (x, y) => context.getImageData(x - frame.left, y - frame.top, 1, 1).data[0];
  done([shade(box.left + 5, box.top + 5), shade(box.right - 5, box.bottom - 5), shade(box.left - 5, box.top - 5)]);
};
image.src = shown.getAttribute("href");
"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    paper = np.full((3200, 1200), 255, np.uint8)
    x0, y0, x1, y1 = np.multiply(slot_box(60, 4), SCALE)
    paper[y0:y1, x0:x1] = 0
    hostile = result([["Sure", HOSTILE]], unsure={(0, 1): 0.5})
    hostile.caption = HOSTILE
    report = Report(io.BytesIO())
    report.add("long.pdf", draw_section(result(LONG, unsure={(2, 0): 0.7, (60, 4): 0.2}), paper, SCALE))
    report.note("cut.png is damaged.", "cut.png")
    report.add(HOSTILE, draw_section(hostile, paper, SCALE))
    path = tmp_path_factory.mktemp("report") / "report.html"
    with path.open("wb") as file:
        report.write(file)
    return path.as_uri()


@pytest.mark.parametrize("size", [WIDE, NARROW])
def test_the_keyboard_leads_through_the_unsure_cells_and_each_is_in_sight_and_legible(page, address, size):
    page.open(address, size).wait_for_scan()
    for text in ("60.4", "2.0", HOSTILE):
        page.press("ALT+ARROW_DOWN")
        page.wait_for_scan()
        assert page.text("td.chosen") == text
        assert page.is_in_sight("#chosen-mark") and page.find("#next-unsure").is_displayed()
        assert page.find("#chosen-mark").rect["height"] > 15
    assert page.find("#caption").get_property("value") == page.text("h1") == HOSTILE
    assert page.driver.title == "tablegraph report"
    page.press("ALT+ARROW_UP", "ALT+ARROW_UP")
    assert page.text("td.chosen") == "60.4" and page.is_in_sight("td.chosen")


def test_the_chosen_cell_stays_lit_on_its_part_of_the_scan_while_the_pointer_lights_others(page, address):
    page.open(address).wait_for_scan()
    page.click("#unsure li")
    *inside, outside = page.driver.execute_async_script(SHADES)
    assert max(inside) < 60 and outside > 200
    page.actions().move_to_element(page.find("#cell-59-3")).move_by_offset(1, 0).perform()
    assert (page.text("td.chosen"), page.text("td.pointed")) == ("60.4", "59.3")

    page.actions().move_to_element(page.find("h1")).perform()  # or the cell just pointed at may yet scroll the scan
    page.run('document.getElementById("scan-pane").scrollTo(0, 0)')
    page.actions().move_to_element(page.find("#cell-58-3")).perform()
    page.wait(lambda: page.is_in_sight("#pointed-mark"))
    page.drag_on_scan(centre(57, 2))
    assert page.text("td.chosen") == "57.2" and page.is_in_sight("#unsure li")


def test_every_input_is_listed_and_nothing_can_be_changed(page, address):
    page.open(address).choose(0, 0)
    page.press("x", "DELETE")
    assert page.text("td.chosen") == "0.0" and page.all("#save, #merge, #grid textarea") == []
    assert [name.text for name in page.all("#inputs span")] == ["long.pdf", "cut.png", HOSTILE]
    page.click("#input-1")
    assert page.text("#notice") == "cut.png is damaged."
    page.find("#input-filter").send_keys("LONG")
    assert page.text("#input-count") == "1 of 3"
