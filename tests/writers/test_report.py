import io
import shutil

import numpy as np
import pytest

from tablegraph.writers.report import MOST_LISTED, Report, draw_section
from tablegraph_data.table import Cell, Table

HOSTILE = "<script>document.title='run'</script><img src=x>$summary"
PAGE = np.full((400, 600), 255, np.uint8)
PAGE[140:180, 300:500] = 0  # the last cell of TABLE, at two pixels a point
TABLE = Table(
    [
        Cell(0, 0, colspan=2, text="Sure", header=True, box=(50, 50, 250, 70), confidence=0.99),
        Cell(1, 0, text=HOSTILE, box=(50, 70, 150, 90), confidence=0.6),
        Cell(1, 1, text="Doubtful", box=(150, 70, 250, 90), confidence=0.2),
    ],
    box=(50, 50, 250, 90),
)
SHADE_UNDER = """
const [outline, image] = arguments, box = outline.getBoundingClientRect(), frame = image.getBoundingClientRect();
const context = new OffscreenCanvas(frame.width, frame.height).getContext("2d");
context.drawImage(image, 0, 0, frame.width, frame.height);
const shade = (x, y) => context.getImageData(x - frame.left, y - frame.top, 1, 1).data[0];
return [shade(box.left + 5, box.top + 5), shade(box.right - 5, box.bottom - 5), shade(box.left - 5, box.top - 5)];
"""


def page_of(table_count):
    report, file, section = Report(io.BytesIO()), io.BytesIO(), draw_section(TABLE, PAGE, 2)
    for _ in range(table_count):
        report.add(HOSTILE, section)
    report.note(HOSTILE)
    report.write(file)
    return file.getvalue().decode()


def test_the_list_keeps_the_least_sure_and_all_are_marked():
    page = page_of(MOST_LISTED)
    assert (page.count("<b>0.20</b>"), page.count("<b>0.60</b>")) == (MOST_LISTED, 0)
    assert page.count('<td data-cell="1" class="unsure"') == MOST_LISTED
    assert HOSTILE not in page


@pytest.fixture
def browser():
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("needs chromium and chromedriver on PATH")
    webdriver = pytest.importorskip("selenium.webdriver")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in ("--headless", "--no-sandbox", "--disable-dev-shm-usage", "--window-size=1200,800"):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


def test_in_a_browser(browser, tmp_path):
    from selenium.webdriver import ActionChains

    def find(selector):
        return browser.find_elements("css selector", selector)

    def lit():
        return [(element.tag_name, element.get_attribute("data-cell")) for element in find(".lit")]

    (tmp_path / "report.html").write_text(page_of(2), encoding="utf-8")
    browser.get((tmp_path / "report.html").as_uri())
    assert browser.title == "tablegraph report"
    assert [entry.text for entry in find("#unsure span")] == ["Doubtful", "Doubtful", HOSTILE, HOSTILE]

    ActionChains(browser, duration=0).move_to_element(find("th")[0]).perform()
    assert lit() == [("rect", "0"), ("th", "0")]
    ActionChains(browser, duration=0).move_to_element(find("rect")[2]).perform()
    assert lit() == [("rect", "2"), ("td", "2")]
    top_left, bottom_right, outside = browser.execute_script(SHADE_UNDER, find("rect")[2], find("img")[0])
    assert max(top_left, bottom_right) < 60 and outside > 200

    find("#unsure a")[3].click()
    assert [element.text for element in find("#table-2 td.lit")] == [HOSTILE]
