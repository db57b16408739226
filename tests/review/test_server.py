import io
import json

import openpyxl
import pytest

from review_samples import ROWS, joined_result, passes_check, result, stored, words_by_cell, write_result, write_scan
from tablegraph.review import label_file
from tablegraph.review.folder import Folder
from tablegraph.review.guard import Guard
from tablegraph.review.reader import ScanReader
from tablegraph.review.server import create_app
from tablegraph_data.result_files import is_untouched_result


class Client:
    def __init__(self, folder, scans=None):
        app = create_app(Folder(folder, scans), ScanReader())
        self.guard, self.http = Guard(app), app.test_client()

    def post(self, action, headers=None, **body):
        return self.http.post(f"/api/{action}?token={self.guard.token}", json=body, headers=headers)

    def open(self, name="sales.pdf"):
        return self.post("open", name=name).json

    def save(self, opened, name="sales.pdf"):
        return self.post("save", name=name, tables=opened["tables"], revision=opened["revision"])


def retype(opened, texts):
    for cell in opened["tables"][0]["cells"]:
        cell["text"] = texts.get((cell["row"], cell["col"]), cell["text"])
    return opened


@pytest.mark.parametrize("query", ["", "?token=", "?token=wrong", "?token=%C3%A9"])
def test_nothing_is_served_without_the_token(folder, query):
    http = Client(folder).http
    assert http.get(f"/{query}").status_code == http.post(f"/api/inputs{query}").status_code == 403


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Host": "other.test"}, 403),
        ({"Host": "localhost.other.test"}, 403),
        ({"Origin": "http://other.test"}, 403),
        ({"Origin": "http://localhost:9000"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_other_hosts_and_origins_are_refused_even_with_the_token(folder, headers, status):
    assert Client(folder).post("inputs", headers).status_code == status


def test_the_token_that_starts_the_browser_works_once(folder):
    client = Client(folder)
    address = f"/?token={client.guard.launch_token}"
    assert client.http.get(address, follow_redirects=True).status_code == 200
    assert client.http.get(address).status_code == 403


def test_nothing_outside_the_folder_is_read_or_written(folder):
    outside = folder.parent / "outside.json"
    write_result(outside, result())
    write_scan(folder.parent / "outside.pdf")
    (folder / "linked.pdf").symlink_to("../outside.pdf")
    (folder / "alone.json").symlink_to(outside)
    (folder / "parent").symlink_to("..")
    client = Client(folder)
    opened = client.open()
    (folder / "sales.json").unlink()
    (folder / "sales.json").symlink_to(outside)
    for name in ("../outside.pdf", str(outside), "linked.pdf", "alone.json", "parent/outside.pdf", "sales.pdf"):
        answers = [client.post(action, name=name) for action in ("open", "picture", "read")]
        assert {answer.status_code for answer in [*answers, client.save(opened, name)]} == {400}
    assert is_untouched_result(outside)


def test_scans_are_paired_with_results_as_extraction_names_them(folder):
    for name in ("sub/Twin.pdf", "sub/twin.PNG", "NEW.PDF", ".hidden/x.pdf"):
        write_scan(folder / name)
    for name in ("sub/Twin.pdf.json", "new.JSON", "alone.json", "sales.new.json"):
        write_result(folder / name, result())
    (folder / "settings.json").write_text("{}")
    labels = {name: item.label.name for name, item in Folder(folder).inputs.items()}
    assert labels == {
        "sales.pdf": "sales.json",
        "NEW.PDF": "new.JSON",
        "alone.json": "alone.json",
        "sub/Twin.pdf": "Twin.pdf.json",
        "sub/twin.PNG": "twin.PNG.json",
    }


@pytest.mark.parametrize("name", ["résumé #1 & 50%.pdf", "not Unicode \udcff.pdf"])
def test_any_file_name_can_be_opened_and_saved(folder, name):
    (folder / "sales.pdf").rename(folder / name)
    client = Client(folder)
    assert name in client.post("inputs").json["names"]
    assert client.save(client.open(name), name).status_code == 200
    assert stored((folder / name).with_suffix(".json"))["tables"] == []


def test_a_broken_file_is_named_and_spoils_no_other(folder):
    write_scan(folder / "cut.pdf")
    (folder / "cut.json").write_text('{"tables": [')
    (folder / "sales.pdf").write_bytes(b"no longer a PDF")
    client = Client(folder)
    cut, sales = client.post("summaries", names=["cut.pdf", "sales.pdf"]).json
    assert "cut.json" in cut["note"] and sales == {"status": "read", "tableCount": 1, "unsure": 2}
    assert client.open()["tables"] and "sales.pdf" in client.open()["scanProblem"]


def test_words_follow_text_that_was_retyped_or_moved(folder):
    client = Client(folder)
    opened = retype(client.open(), {(1, 0): "North", (1, 1): "west 1,204", (2, 2): "113", (3, 0): ""})
    assert client.save(opened).json["warnings"] == []
    (table,) = stored(folder / "sales.json")["tables"]
    assert words_by_cell(table) == {(cell["row"], cell["col"]): cell["text"] for cell in opened["tables"][0]["cells"]}
    assert [word["text"] for word in table["words"] if word["cell"] is None] == ["Islands"]
    assert passes_check(folder) and not is_untouched_result(folder / "sales.json")


def test_text_that_was_moved_to_where_its_word_lies_stays_there(folder):
    wrong = result()
    (strayed,) = (word for word in wrong.words if word.text == "west")
    strayed.cell, wrong.cells[3].text, wrong.cells[4].text = 4, "North", "west 1,204"
    write_result(folder / "sales.json", wrong)
    client = Client(folder)
    client.save(retype(client.open(), {(1, 0): "North west", (1, 1): "1,204"}))
    (table,) = client.open()["tables"]
    assert [cell["text"] for cell in table["cells"]] == list(words_by_cell(table).values()) == sum(ROWS, [])


def test_words_of_a_joined_table_stay_on_their_pages(folder):
    write_scan(folder / "sales.pdf", pages=2)
    write_result(folder / "sales.json", joined_result())
    client = Client(folder)
    client.save(opened := retype(client.open(), {(2, 2): "113", (4, 0): "North", (4, 1): "west 1,204"}))
    (table,) = stored(folder / "sales.json")["tables"]
    assert words_by_cell(table) == {(cell["row"], cell["col"]): cell["text"] for cell in opened["tables"][0]["cells"]}
    assert all(word.get("page") == table["cells"][word["cell"]].get("page") for word in table["words"])
    assert words_by_cell(client.open()["tables"][0]) == words_by_cell(table) and passes_check(folder)


def test_a_result_that_was_edited_by_hand_opens_with_its_words_relinked(folder):
    label = stored(folder / "sales.json")
    del label["tables"][0]["cells"][0]
    (folder / "sales.json").write_text(json.dumps(label))
    assert words_by_cell(Client(folder).open()["tables"][0])[3, 2] == ROWS[3][2]


def test_saving_loses_nothing_that_the_label_held(folder):
    label, path = stored(folder / "sales.json"), folder / "sales.json"
    label |= {"tolerated": [[1, 2, 3, 4]], "pages": [1], "Owner": {"Name": None, "id": 2**63 + 1}}
    table = label["tables"][0]
    table |= {"Source": [{"A": 1}], "caption": "Table 1", "caption_box": [100.123456, 180, 200, 190]}
    table["cells"][4]["Unit"], table["words"][0]["font"] = "€", None
    label["tables"].append({"page": 1, "box": [10, 10, 90, 90]})
    path.write_text("\ufeff" + json.dumps(label).replace('"rowspan"', '"RowSpan"'), encoding="utf-8")
    path.chmod(0o600)
    client = Client(folder)
    client.save(client.open())
    assert stored(path) == label
    assert path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("meanwhile", ["edited", "deleted", "created", "edited while writing"])
def test_a_change_made_meanwhile_is_never_overwritten(folder, meanwhile, monkeypatch):
    path, client = folder / "sales.json", Client(folder)
    theirs = path.read_text().replace("Islands", "Isles")
    if meanwhile == "created":
        path.unlink()
    opened = client.open()
    if meanwhile == "deleted":
        path.unlink()
    elif meanwhile == "edited while writing":
        monkeypatch.setattr(label_file.os, "fsync", lambda _: path.write_text(theirs))
    else:
        path.write_text(theirs)
    assert client.save(opened).status_code == 409
    left = {file.name: file.read_text() for file in folder.iterdir() if file.suffix != ".pdf"}
    assert left == ({} if meanwhile == "deleted" else {"sales.json": theirs})


def test_tables_that_break_the_format_are_not_saved(folder):
    client = Client(folder)
    opened = client.open()
    opened["tables"][0]["cells"][0]["row"] = -1
    answer = client.save(opened)
    assert answer.status_code == 400 and "cells[0].row" in answer.text
    assert is_untouched_result(folder / "sales.json")


def test_results_apart_from_their_scans_are_corrected_in_place_and_become_a_data_set(tmp_path):
    out, scans = tmp_path / "out", tmp_path / "scans"
    for name in ("sub/sales", "other"):
        write_scan(scans / f"{name}.pdf")
        write_result(out / f"{name}.json", result())
    (scans / "sub/sales.pdf").chmod(0o600)
    assert Client(out).open("sub/sales.json")["pageCount"] == 0
    client = Client(out, scans)
    client.save(retype(client.open("sub/sales.pdf"), {(1, 2): "46"}), "sub/sales.pdf")
    assert sorted(path.name for path in out.rglob("*.*")) == ["other.json", "sales.json", "sales.pdf"]
    assert (out / "sub/sales.pdf").stat().st_mode & 0o777 == 0o600
    assert not list(scans.rglob("*.json")) and passes_check(out)
    assert sorted(client.post("inputs").json["names"]) == ["other.pdf", "sub/sales.pdf"]


def test_the_spreadsheet_has_unsaved_corrections_and_no_formulas(folder):
    client = Client(folder)
    opened = retype(client.open(), {(1, 0): "=1+1"})
    workbook = client.post("spreadsheet", name="sales.pdf", tables=opened["tables"]).data
    cell = openpyxl.load_workbook(io.BytesIO(workbook)).worksheets[0]["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")
