"""Small labelled tables, written out in each layout that sources read."""

import gzip
import itertools
import json
import random

import numpy as np
import pytest

from tablegraph_data.cropping import move_boxes
from tablegraph_data.images import encode_png
from tablegraph_data.labels import tables_to_json
from tablegraph_data.records.features import serialise
from tablegraph_data.records.framing import frame
from tablegraph_data.table import Cell, Example, PageExample, Table, Word

CELL_WIDTH, CELL_HEIGHT, MARGIN = 70, 20, 6


@pytest.fixture
def own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))


def cell_box(row, col, rowspan=1, colspan=1):
    left, top = MARGIN + col * CELL_WIDTH, MARGIN + row * CELL_HEIGHT
    return float(left), float(top), float(left + colspan * CELL_WIDTH), float(top + rowspan * CELL_HEIGHT)


def drawn(cells, origin=""):
    """An example in which each word of the cells' text is a striped patch."""
    table = Table(cells)
    rows, columns = table.shape
    image = np.full((2 * MARGIN + rows * CELL_HEIGHT, 2 * MARGIN + columns * CELL_WIDTH), 255, np.uint8)
    for number, cell in enumerate(cells):
        cell.box = cell_box(cell.row, cell.col, cell.rowspan, cell.colspan)
        for position, text in enumerate(cell.text.split()):
            left, top = int(cell.box[0]) + 3 + 16 * position, int(cell.box[1]) + 5
            image[top : top + 10, left : left + 13 : 2] = 0
            table.words.append(Word(text, (float(left), float(top), left + 13.0, top + 10.0), number))
    return Example(image, table, origin)


def grid(*rows):
    return drawn([Cell(row, col, text=text) for row, texts in enumerate(rows) for col, text in enumerate(texts)])


def random_example(seed, rows=5, columns=4):
    """Has spans, and a single cell in every row and column, so that each line can be told from its neighbours."""
    chance = random.Random(seed)
    anchors = {(line % rows, line % columns) for line in range(max(rows, columns))}
    taken, cells = set(), []
    for row, col in itertools.product(range(rows), range(columns)):
        if (row, col) in taken:
            continue
        rowspan, colspan = chance.choice([(1, 1)] * 4 + [(1, 2), (2, 1), (1, 3), (2, 2)])
        slots = set(itertools.product(range(row, row + rowspan), range(col, col + colspan)))
        if row + rowspan > rows or col + colspan > columns or slots & (taken | anchors):
            rowspan, colspan, slots = 1, 1, {(row, col)}
        taken |= slots
        text = " ".join(f"{chance.choice('abcé表')}{chance.randrange(100)}" for _ in range(chance.randint(1, 2)))
        cells.append(Cell(row, col, rowspan, colspan, text))
    return drawn(cells)


def page_of(*examples):
    """The examples' tables on one page of 400 x 400 pixels, one below the other."""
    page, top = PageExample(np.full((400, 400), 255, np.uint8), []), 20
    for example in examples:
        height, width = example.image.shape
        page.image[top : top + height, 40 : 40 + width] = example.image
        example.table.box = (0.0, 0.0, float(width), float(height))
        move_boxes(example.table, lambda *box, top=top: tuple(np.add(box, (40, top) * 2).tolist()))
        page.tables.append(example.table)
        top += height + 28
    return page


def structure(table):
    """Each word with the place of its cell."""
    places = [(cell.row, cell.col, cell.rowspan, cell.colspan) for cell in table.cells]
    return [(word.text, None if word.cell is None else places[word.cell]) for word in table.words]


def write_labelled(folder, name, example, edit=None):
    """`edit` changes the label's first table, as a dictionary, before it is saved."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.png").write_bytes(encode_png(example.image))
    document = json.loads(tables_to_json([example.table]))
    if edit:
        edit(document["tables"][0])
    (folder / f"{name}.json").write_text(json.dumps(document), encoding="utf-8")
    return folder / f"{name}.json"


def write_page(folder, name, page):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.png").write_bytes(encode_png(page.image))
    (folder / f"{name}.json").write_text(tables_to_json(page.tables, page.tolerated), encoding="utf-8")
    return folder / f"{name}.json"


def ties_features(example, vertices=50, word_length=6, global_count=4, canvas=None):
    words, cells = example.table.words, example.table.cells
    image = np.full(canvas or example.image.shape, 255, np.float32)
    image[: example.image.shape[0], : example.image.shape[1]] = example.image
    features = {
        "image": image,
        "global_features": np.array([*image.shape, len(words), 3][:global_count], np.float32),
        "vertex_features": np.zeros((vertices, 5), np.float32),
        "vertex_text": np.zeros((vertices, word_length), np.int64),
    }
    for number, word in enumerate(words):
        features["vertex_features"][number] = (*word.box, len(word.text))
        features["vertex_text"][number, : len(word.text)] = list(map(ord, word.text))
    owners = [cells[word.cell] for word in words]
    intervals = {
        "cells": [(word.cell, 1) for word in words],
        "rows": [(cell.row, cell.rowspan) for cell in owners],
        "cols": [(cell.col, cell.colspan) for cell in owners],
    }
    for name, pairs in intervals.items():
        start, span = np.array(pairs).T
        before = start[:, None] < start + span
        features[f"adjacency_matrix_{name}"] = np.pad(before & before.T, (0, vertices - len(words))).astype(np.int64)
    return features


def write_records(path, records, gzipped=False):
    content = b"".join(frame(serialise(features)) for features in records)
    path.write_bytes(gzip.compress(content, 1, mtime=0) if gzipped else content)
    return path


def write_voc(root, split, name, example):
    table = example.table
    rows, columns = table.shape
    objects = [("table", cell_box(0, 0, rows, columns)), ("table column header", cell_box(0, 0, 1, columns))]
    objects += [("table row", cell_box(row, 0, 1, columns)) for row in reversed(range(rows))]
    objects += [("table column", cell_box(0, col, rows, 1)) for col in range(columns)]
    for cell in table.cells:
        if cell.rowspan * cell.colspan > 1:
            objects.append(
                ("table projected row header" if cell.colspan == columns else "table spanning cell", cell.box)
            )
    corners = "<bndbox><xmin>{}</xmin><ymin>{}</ymin><xmax>{}</xmax><ymax>{}</ymax></bndbox>"
    body = "".join(f"<object><name>{kind}</name>{corners.format(*box)}</object>" for kind, box in objects)
    words = [{"bbox": word.box, "text": word.text, "span_num": 0} for word in table.words]
    files = {
        f"{split}/{name}.xml": f'<?xml version="1.0" ?>\n<annotation>{body}</annotation>'.encode(),
        f"words/{name}_words.json": json.dumps(words).encode(),
        f"images/{name}.png": encode_png(example.image),
    }
    for relative, content in files.items():
        (root / relative).parent.mkdir(parents=True, exist_ok=True)
        (root / relative).write_bytes(content)
    return root / split / f"{name}.xml"


def append_pubtabnet(root, split, name, example):
    table = example.table
    tags, contents = ["<thead>"], []
    for row in range(table.shape[0]):
        tags.append("<tr>")
        for number, cell in enumerate(table.cells):
            if cell.row == row:
                spans = [f' {key}="{getattr(cell, key)}"' for key in ("rowspan", "colspan") if getattr(cell, key) > 1]
                tags += ["<td", *spans, ">", "</td>"] if spans else ["<td>", "</td>"]
                contents.append({"tokens": ["<b>", *cell.text, "</b>"]})
                if boxes := [word.box for word in table.words if word.cell == number]:
                    contents[-1]["bbox"] = [*np.min(boxes, axis=0)[:2], *np.max(boxes, axis=0)[2:]]
        tags += ["</tr>", "</thead>", "<tbody>"] if row == 0 else ["</tr>"]
    html = {"structure": {"tokens": [*tags, "</tbody>"]}, "cells": contents}
    (root / split).mkdir(parents=True, exist_ok=True)
    (root / split / f"{name}.png").write_bytes(encode_png(example.image))
    with (root / "PubTabNet_2.0.0.jsonl").open("a") as file:
        print(json.dumps({"filename": f"{name}.png", "split": split, "imgid": 0, "html": html}), file=file)
    return root / "PubTabNet_2.0.0.jsonl"
