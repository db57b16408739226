import json
import tempfile

import cv2
import numpy as np
import pytest

from labelled_samples import ties_features, write_records
from tablegraph.cli import main
from tablegraph.models import SHIPPED
from tablegraph_data.images import encode_png
from tablegraph_data.labels import tables_to_json
from tablegraph_data.sources import open_source
from tablegraph_data.table import Cell, Table, Word

TEXTS = [["Region", "2019", "2020"], ["North", "120", "135"], ["South", "340", "362"], ["West", "905", "871"]]


def save_ruled_table(stem, *, mislabelled=False):
    """The wrong label swaps two cells of a row."""
    image, table = np.full((200, 520), 255, np.uint8), Table()
    image[20:181:40, 20:501] = image[20:181, 20:501:160] = 0
    for row, column in np.ndindex(4, 3):
        text, x, y = TEXTS[row][column], 40 + 160 * column, 48 + 40 * row
        cv2.putText(image, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.7, 0, 1, cv2.LINE_AA)
        width = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, 0.7, 1)[0][0]
        table.words.append(Word(text, (x, y - 16, x + width, y + 2), len(table.cells)))
        table.cells.append(Cell(row, column, text=text))
    if mislabelled:
        table.cells[4].col, table.cells[5].col = 2, 1
    stem.with_suffix(".png").write_bytes(encode_png(image))
    stem.with_suffix(".json").write_text(tables_to_json([table]))


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    folder = tmp_path / "data"
    folder.mkdir()
    save_ruled_table(folder / "plain")
    save_ruled_table(folder / "swapped", mislabelled=True)
    return folder


def evaluate(capsys, *arguments):
    status = main(["evaluate", *map(str, arguments)])
    output, messages = capsys.readouterr()
    return status, json.loads(output) if output else None, messages


@pytest.mark.parametrize("options", [(), ("--ocr",)])
def test_prints_means_and_shows_only_the_wrong_table(data, capsys, options):
    page = data.parent / "new" / "worst.html"
    status, scores, _ = evaluate(capsys, data, "--report", page, *options)
    assert (status, scores["tables"], scores["exact"], scores["cells"], scores["wrong_cells"]) == (0, 2, 0.5, 24, 2)
    assert scores.get("perfect_matching") == (None if options else 0.5)
    assert "swapped" in page.read_text() and "plain.json" not in page.read_text()


def test_figures_are_rated_when_they_are_read_from_the_pixels(data, capsys):
    label = data / "plain.json"
    label.write_text(label.read_text().replace('"120"', '"210"'))
    scores = evaluate(capsys, label, "--ocr")[1]
    assert (scores["exact"], scores["figures"], scores["figures_wrong"], scores["figures_silent"]) == (
        0,
        8,
        1 / 8,
        1 / 8,
    )


def test_page_labels_score_the_finder(data, capsys):
    (data / "plain.json").write_text(tables_to_json([Table(box=(20, 20, 500, 180))]))
    (data / "swapped.json").write_text(tables_to_json([]))
    status, scores, _ = evaluate(capsys, data, "--report", page := data.parent / "worst.html")
    assert "swapped" in page.read_text() and "plain.json" not in page.read_text()
    counts = {"pages": 2, "true_tables": 1, "predicted_tables": 2}
    assert (status, scores) == (0, counts | {"found_f1": 0.6667, "clean_f1": 0.6667, "skipped": 0})
    assert "finder only" in evaluate(capsys, data, "--task", "structure")[2]


def test_ties_records_are_scored_by_category_also_from_shards_and_no_cache_is_left(data, capsys, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache := data.parent / "cache"))
    records = [ties_features(example) for example in open_source(data)]
    records[0]["global_features"][3] = 1
    path = write_records(data.parent / "ties.tfrecord", records, gzipped=True)
    assert main(["check", str(path)]) == main(["convert", str(path), "-o", str(data.parent / "shards")]) == 0
    capsys.readouterr()
    for source in (path, data.parent / "shards"):
        categories = evaluate(capsys, source)[1]["categories"]
        assert {name: scores["perfect_matching"] for name, scores in categories.items()} == {"1": 1, "3": 0}
    assert not cache.exists()


def test_a_report_replaces_only_an_untouched_report(data, capsys):
    page = data.parent / "index.html"
    assert [evaluate(capsys, data, "--count", count, "--report", page)[0] for count in (1, 2)] == [0, 0]
    assert "swapped" in page.read_text()
    page.write_text("my own page")
    status, scores, messages = evaluate(capsys, data, "--report", page)
    assert (status, scores, page.read_text()) == (2, None, "my own page")
    assert "--report" in messages


def test_each_run_names_a_new_page(data, capsys):
    messages = [evaluate(capsys, data, "--count", 1)[2] for _ in range(2)]
    pages = list(data.parent.glob("*.html"))
    assert len(pages) == 2
    assert all(str(page) in "".join(messages) for page in pages)


def test_an_unusable_table_is_named_counted_and_fails_the_run(data, capsys):
    (data / "swapped.png").write_bytes(b"not a picture")
    status, scores, messages = evaluate(capsys, data)
    assert (status, scores["tables"], scores["skipped"]) == (1, 1, 1)
    assert "swapped" in messages
    (data / "plain.png").write_bytes(b"")
    status, scores, messages = evaluate(capsys, data)
    assert (status, scores) == (1, None)
    assert "no usable table" in messages


def test_synthetic_tables_follow_the_seed(data, capsys):
    first, again, other = (evaluate(capsys, "synthetic", "--count", 2, "--seed", seed)[1] for seed in (0, 0, 2))
    assert first == again != other
    assert first["tables"] == 2


def test_a_recogniser_is_not_left_idle(data, capsys):
    status, _, messages = evaluate(capsys, data, "--model", SHIPPED / "text")
    assert (status, "--ocr" in messages) == (2, True)


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (("synthetic", "--count", 0), "--count"),
        (("synthetic", "--seed", 2**32), "--seed"),
        (("synthetic", "--set", "seed=1"), "--config"),
        (("folder", "--seed", 1), "synthetic"),
        (("folder", "--report", "label.json"), ".html"),
    ],
)
def test_a_wrong_call_is_explained(capsys, arguments, named):
    status, scores, messages = evaluate(capsys, *arguments)
    assert (status, scores) == (2, None)
    assert named in messages
