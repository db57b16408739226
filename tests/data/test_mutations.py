"""A thousand damaged files: each is refused with a message, or read as exactly what it says."""

import contextlib
import json
import os
import random

import numpy as np
import pytest

from labelled_samples import (
    append_pubtabnet,
    page_of,
    random_example,
    structure,
    ties_features,
    write_labelled,
    write_page,
    write_records,
    write_voc,
)
from labelled_samples import own_cache as own_cache
from tablegraph_data.errors import InputError
from tablegraph_data.loaded import Loaded
from tablegraph_data.problems import Problem
from tablegraph_data.records.shards import write_shards
from tablegraph_data.sources import open_pages, open_source
from tablegraph_data.table import Table, box_array

pytestmark = [pytest.mark.usefixtures("own_cache"), pytest.mark.filterwarnings("error::RuntimeWarning")]
EXAMPLES = [random_example(seed, rows=3, columns=3) for seed in (1, 2)]
ODD_VALUES = [None, True, -1, 0, 2, 1.5, 1e30, 10**40, float("nan"), float("inf"), "", "7", "x", [], [[]], [1] * 4, {}]


def damaged(content, chance):
    start = chance.randrange(len(content))
    stop = start + chance.choice([1, 1, 4, 40])
    flipped = bytes([content[start] ^ 1 << chance.randrange(8)]) + content[start + 1 :]
    endings = [b"", flipped, flipped, content[stop:], content[start:stop] + content[start:]]
    return content[:start] + chance.choice([*endings, chance.randbytes(stop - start) + content[stop:]])


def with_odd_value(content, chance):
    document = node = json.loads(content)
    while True:
        key = chance.choice(list(node) if isinstance(node, dict) else range(len(node)))
        if not (node[key] and isinstance(node[key], dict | list)) or chance.random() < 0.1:
            break
        node = node[key]
    if chance.random() < 0.2:
        del node[key]
    else:
        node[key] = chance.choice(ODD_VALUES)
    return json.dumps(document).encode()


def lower_keys(members):
    return {key.lower(): value for key, value in members.items()}


def outcomes(path):
    """A Loaded for each usable example and None for each refusal. Any other exception fails the test."""
    try:
        source = open_source(path)
    except InputError:
        return [None]
    found = []
    for number in range(len(source)):
        try:
            found.append(loaded := source.examine(number))
        except InputError as error:
            assert all(isinstance(problem, Problem) and problem.field and problem.remedy for problem in error.args)
            found.append(None)
        else:
            assert_sound(loaded.example)
    return found


def assert_sound(example):
    cells, words = example.table.cells, example.table.words
    owners = np.zeros(example.table.shape, int)
    for cell in cells:
        owners[cell.row : cell.row + cell.rowspan, cell.col : cell.col + cell.colspan] += 1
    assert owners.max() == 1
    assert all(word.cell is None or 0 <= word.cell < len(cells) for word in words)
    corners = box_array(words).reshape(-1, 2, 2)
    assert ((corners >= 0) & (corners <= example.image.shape[::-1])).all() and (corners[:, 0] <= corners[:, 1]).all()


def mutants(path, count, *mutations):
    original, chance = path.read_bytes(), random.Random(0)
    for number in range(count):
        while (content := chance.choice(mutations)(original, chance)) == original:
            pass
        path.write_bytes(content)
        os.utime(path, (number, number))  # or two mutants within one tick of the clock would pass for the same file
        yield content, outcomes(path)


@pytest.mark.parametrize("kind", ["shard", "plain", "gzipped"])
def test_300_damaged_record_files(tmp_path, kind):
    if kind == "shard":
        (path,) = write_shards(map(Loaded, EXAMPLES), tmp_path)
    else:
        path = write_records(tmp_path / "a.tfrecord", [ties_features(e, 20) for e in EXAMPLES], kind == "gzipped")
    for _, found in mutants(path, 100, damaged):
        for loaded, original in zip(found, EXAMPLES, strict=False):
            if loaded:
                assert structure(loaded.example.table) == structure(original.table)
                assert np.array_equal(loaded.example.image, original.image)
        assert None in found or (kind == "gzipped" and len(found) == 2)  # gzip's header has bytes without meaning


def test_150_ties_records_with_a_wrong_feature_under_a_right_checksum(tmp_path):
    chance, refused = random.Random(0), 0
    for _ in range(150):
        features = ties_features(EXAMPLES[0], 20)
        key = chance.choice(list(features))
        values = features[key].ravel()
        if chance.random() < 0.4:
            values = np.resize(values, chance.choice([0, 1, values.size - 1, values.size // 2, values.size + 20]))
        else:
            odd = [-1, 0, 1, 1e9, np.nan, np.inf] if values.dtype.kind == "f" else [-1, 0, 1, 2**40]
            values[chance.randrange(values.size)] = chance.choice(odd)
        (loaded,) = outcomes(write_records(tmp_path / "a.tfrecord", [features | {key: values}]))
        refused += loaded is None
        if loaded:
            places = [[place for _, place in structure(e.table)] for e in (loaded.example, EXAMPLES[0])]
            assert places[0] == places[1]
    assert refused > 75


def test_400_damaged_label_files(tmp_path):
    compared = 0
    for content, found in mutants(write_labelled(tmp_path, "a", EXAMPLES[0]), 400, damaged, with_odd_value):
        for loaded in filter(None, found):
            (written,) = json.loads(content, object_hook=lower_keys)["tables"]
            cells, words = loaded.example.table.cells, loaded.example.table.words
            for cell, entry in zip(cells, written["cells"], strict=True):
                spans = [int(entry.get(key) or 1) for key in ("rowspan", "colspan")]
                assert [cell.row, cell.col, cell.rowspan, cell.colspan] == [
                    int(entry["row"]),
                    int(entry["col"]),
                    *spans,
                ]
            for word, entry in zip(words, written.get("words") or [], strict=True):
                truth = [own.cell for own in EXAMPLES[0].table.words if own.text == word.text]
                assert word.cell in [*truth, entry.get("cell") and int(entry["cell"])] or not truth
                assert list(word.box) == [float(edge) for edge in entry["box"]] or loaded.example.repaired_boxes
            compared += 1
    assert 50 < compared < 300


@pytest.mark.parametrize("kind", ["voc", "pubtabnet"])
def test_150_damaged_files_of_public_layouts(tmp_path, kind):
    write = write_voc if kind == "voc" else append_pubtabnet
    mutations = [damaged] if kind == "voc" else [damaged, with_odd_value]
    found = [found for _, found in mutants(write(tmp_path, "train", "a", EXAMPLES[0]), 75, *mutations)]
    assert sum(None in outcome for outcome in found) > 37


def test_200_damaged_page_labels(tmp_path):
    page = page_of(random_example(1, rows=3, columns=3), random_example(2, rows=3, columns=3))
    result, other = page.tables
    result.caption_box, result.cells[0].confidence, result.cells[-1].page = (40, 2, 90, 12), 0.9, 1
    page.tables, page.tolerated = [result, Table(box=other.box)], [(0, 380, 100, 400)]
    usable = 0
    for _ in mutants(write_page(tmp_path, "a", page), 200, damaged, with_odd_value, with_odd_value):
        with contextlib.suppress(InputError):
            found = open_pages(tmp_path)[0]
            corners = np.array([*(table.box for table in found.tables), *found.tolerated]).reshape(-1, 2, 2)
            assert ((corners >= 0) & (corners <= 400)).all() and (corners[:, 0] <= corners[:, 1]).all()
            usable += 1
    assert 20 < usable < 150
