import json

import numpy as np
import pytest

from labelled_samples import random_example
from tablegraph_data.errors import InputError
from tablegraph_data.labels import read_labels, tables_to_json
from tablegraph_data.table import Cell, Table, Word


def read(tmp_path, content):
    path = tmp_path / "scan.json"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_labels(path)


def test_round_trip_keeps_every_field(tmp_path):
    cell = Cell(0, 1, 2, 3, 'a "b"\n表', True, (1.25, 2, 3, 4), 0.5)
    tables = [Table([cell], [Word("a", (1, 2, 3, 4.5), 0, 0.25), Word("b", (0, 0, 1, 1))], 7, (0, 0, 9, 9))]
    tables += [random_example(seed).table for seed in range(5)]
    assert read(tmp_path, tables_to_json(tables)) == tables
    assert read(tmp_path, tables_to_json([])) == []


def test_numpy_values_are_written_as_short_numbers():
    cell = Cell(np.int64(1), np.int64(0), header=np.True_, box=tuple(np.float32([0.1, 2, 3, 4])))
    written = json.loads(tables_to_json([Table([cell])]))["tables"][0]["cells"][0]
    assert (written["row"], written["header"], written["box"]) == (1, True, [0.1, 2, 3, 4])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    table = random_example(0).table
    text = tables_to_json([table]).replace("\n", "\r\n").replace('"rowspan"', '"rowSpan"')
    assert read(tmp_path, text.encode(encoding)) == [table]


def test_other_programs_keys_and_nulls_are_harmless(tmp_path):
    text = '{"tables": [{"id": 4, "cells": [{"row": 0, "col": 0, "text": null, "font": "serif", "colour": 1}]}]}'
    assert read(tmp_path, text) == [Table([Cell(0, 0)])]


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ('{"row": 0}', r"cells\[0\]\.col: expected a value, found none"),
        ('{"row": -1, "col": 0}', r"cells\[0\]\.row: .* found -1"),
        ('{"row": 0.5, "col": 0}', r"cells\[0\]\.row: .* found 0.5"),
        ('{"row": 0, "col": 0, "rowspan": 0}', r"rowspan: .* found 0"),
        ('{"row": 0, "col": 0, "box": [1, 2, 3]}', r"box\[3\]"),
        ('{"row": 0, "col": 0, "col_span": 2}', "expected the key 'colspan', found 'col_span'"),
        ('{"row": 0, "col": 0, "colspan": 1, "col_span": 2}', "expected the key 'colspan', found 'col_span'"),
        ('{"row": 0, "colspan": 2, "col": 0, "colspan": 1}', "'colspan' twice"),
        (r'{"row": 0, "col": 0, "text": "\ud800"}', r"cells\[0\]\.text"),
        ('{"row": 0, "col": 0},', "line 1, column"),
        ("[" * 100_000, "recursion"),
    ],
    ids=lambda value: value[:50],
)
def test_a_wrong_cell_is_named(tmp_path, cell, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, '{"version": 1, "tables": [{"cells": [' + cell + "]}]}")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"version": 2, "pages": []}', "Upgrade tablegraph"),
        (b'[{"text": "Total", "box": [0, 0, 1, 1]}]', "a label file"),
        (b"", "found nothing"),
        (b'{"tables": "\xe9"}', "UTF-8"),
    ],
)
def test_a_wrong_file_is_named(tmp_path, content, message):
    with pytest.raises(InputError, match=f"(?s)scan.json.*{message}"):
        read(tmp_path, content)
