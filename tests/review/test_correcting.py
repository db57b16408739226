"""The review page in Chromium."""

from urllib.parse import urlsplit
from zipfile import is_zipfile

import openpyxl
import pytest

from browser import served
from review_samples import (
    HOSTILE,
    ROWS,
    centre,
    joined_result,
    passes_check,
    result,
    slot_box,
    stored,
    words_by_cell,
    write_result,
    write_scan,
)
from tablegraph_data.table import Table

pytestmark = pytest.mark.slow


@pytest.fixture
def opened(page, folder):
    with served(folder) as address:
        page.open(address).wait_for_scan()
        yield page


def save(page, label):
    page.press("CONTROL+s")
    page.wait_for_message("Saved")
    return stored(label)["tables"]


def test_cells_are_corrected_by_keyboard_alone(opened, folder):
    opened.press("ALT+ARROW_DOWN")
    opened.type("39\n")
    opened.press("ALT+ARROW_DOWN", "ENTER", "x", "ESCAPE", "CONTROL+ENTER")
    assert opened.all("#unsure li") == []
    opened.press("ARROW_LEFT", "F2")
    opened.type(HOSTILE)
    (table,) = save(opened, folder / "sales.json")  # while the cell is still being typed in
    assert opened.texts() == [ROWS[0], ["North west" + HOSTILE, "1,204", "45"], ROWS[2], ["Islands", "845", "39"]]
    assert [cell["text"] for cell in table["cells"]] == sum(opened.texts(), [])
    assert opened.driver.title != "run" and opened.text("#status") == "Saved"
    assert passes_check(folder)


def test_the_grid_is_reshaped_undone_and_saved_with_its_words(opened, folder):
    opened.choose(1, 1, until=(1, 2))
    opened.click("#merge")
    assert opened.texts()[1] == ["North west", "1,204 45"]
    opened.click("#split-columns")
    assert opened.texts() == ROWS
    opened.choose(1, 0)
    opened.click("#split-columns")
    assert [row[:2] for row in opened.texts()[1:3]] == [["North", "west"], ["South", "east"]]
    opened.press("CONTROL+z", "CONTROL+z", "CONTROL+y")
    assert opened.texts() == ROWS

    opened.choose(1, 0, until=(2, 0))
    opened.click("#join-rows", "#header", "#add-column-before", "#cell-2-3", "#add-row-after")
    opened.type("7\n")
    opened.click('#grid th[scope="col"][data-line="2"]', "#remove-columns", "#caption")
    opened.type("Table 1")
    (table,) = save(opened, folder / "sales.json")
    texts = [["", "Region", "Staff"], ["", "North west South east", "45 112"], ["", "Islands", "38"], ["", "", "7"]]
    assert opened.texts() == texts and table["caption"] == "Table 1"
    assert list(words_by_cell(table).values()) == [*sum(texts, [])[:-1], ""]
    assert [cell["header"] for cell in table["cells"]] == [True] * 6 + [False] * 6
    assert passes_check(folder)


def test_text_is_edited_moved_and_cleared_with_the_mouse(opened):
    opened.actions().double_click(opened.find("#cell-1-1")).send_keys("5").click(opened.find("#cell-2-1")).perform()
    opened.press("CONTROL+x", "ARROW_RIGHT", "CONTROL+v")
    opened.drag_on_scan(centre(3, 0), centre(3, 1))
    opened.press("DELETE")
    assert opened.texts()[1:] == [["North west", "1,2045", "45"], ["South east", "", "2,310"], ["", "", "38"]]


def test_a_box_is_resized_moved_deleted_and_drawn(opened, folder):
    left, top, right, bottom = result().box
    opened.drag_on_scan(((left + right) / 2, bottom), ((left + right) / 2, slot_box(2, 0)[3]))
    opened.wait_for_message("was read")
    assert opened.texts() == ROWS[:3]
    opened.press("CONTROL+z")
    opened.drag_on_scan((left + 40, top), (left + 40, slot_box(1, 0)[1]))  # the edge moves the whole box
    opened.wait(lambda: opened.texts() == ROWS[1:] and not opened.all("main[inert]"))
    opened.click("#delete-table")
    assert save(opened, folder / "sales.json") == []
    opened.click("#draw")
    opened.drag_on_scan((right + 5, bottom + 5), (left - 5, top - 5))
    opened.wait_for_message("was read")
    opened.drag_on_scan(centre(2, 1))
    assert opened.texts() == ROWS and opened.text("td.chosen") == ROWS[2][1]


def test_a_joined_table_turns_its_pages_and_a_bare_box_is_kept_until_it_is_read(page, folder):
    write_scan(folder / "sales.pdf", pages=3)
    write_result(folder / "sales.json", joined_result(), Table(page=3, box=result().box))
    with served(folder) as address:
        page.open(address).choose(5, 1)
        assert page.find("#page").get_property("value") == "2" and not page.all("#handles *")
        page.wait_for_scan()
        page.drag_on_scan(centre(3, 2))
        assert page.find("td.chosen").get_attribute("id") == "cell-6-2"
        assert save(page, folder / "sales.json")[1] == {"page": 3, "box": list(result().box)}
        page.click("#next-page", "#read-again")
        page.wait_for_message("was read")
        assert page.texts() == ROWS


def test_an_input_without_a_result_is_read_saved_and_downloaded(page, tmp_path):
    write_scan(tmp_path / "new.pdf", pages=2)
    downloads = {"behavior": "allow", "downloadPath": str(tmp_path)}
    page.driver.execute_cdp_cmd("Browser.setDownloadBehavior", downloads)
    with served(tmp_path) as address:
        assert not page.open(address).find("#save").is_enabled()
        page.click("#read-input")
        page.wait_for_message("Found 2 tables")
        assert [table["page"] for table in save(page, tmp_path / "new.json")] == [1, 2]
        page.click("#download")
        page.wait(lambda: is_zipfile(tmp_path / "new.xlsx"))
    assert len(openpyxl.load_workbook(tmp_path / "new.xlsx").worksheets) == 2


def test_unsaved_work_outlasts_a_visit_elsewhere_and_a_change_on_disk(page, folder):
    write_result(folder / "without scan.json", result())
    with served(folder) as address:
        page.open(address).wait_for_scan()
        page.choose(0, 0)
        page.type("Mine\n")
        page.press("ALT+PAGE_DOWN")
        page.wait(lambda: "--inputs" in page.text("#notice"))
        assert page.text("#status") == "1 more unsaved"
        write_result(folder / "sales.json", result([["Theirs", "too"]]))
        page.press("ALT+PAGE_UP", "CONTROL+s")
        page.wait_for_message("Not saved")
        page.click("#message button")
        page.wait(lambda: page.texts() == [["Theirs", "too"]])
        page.click("#undo")
        assert save(page, folder / "sales.json")[0]["cells"][0]["text"] == "Mine"


def test_unsaved_work_outlasts_a_restart_of_the_server(page, folder):
    with served(folder) as address:
        page.open(address).wait_for_scan()
        page.wait(lambda: page.all("#inputs b"))  # the last thing that the page asks for
    page.choose(0, 0)
    page.type("Mine\n")
    page.press("CONTROL+s")
    page.wait_for_message(f"--port {urlsplit(address).port}")
    with served(folder, urlsplit(address).port) as address:
        page.press("CONTROL+s")
        page.wait_for_message("out of date")
        page.click("#message button")
        page.driver.switch_to.alert.send_keys(address)
        page.driver.switch_to.alert.accept()
        page.wait_for_message("Saved")
    assert stored(folder / "sales.json")["tables"][0]["cells"][0]["text"] == "Mine"
