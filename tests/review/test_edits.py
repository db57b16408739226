"""Random corrections, made by the page's own scripts."""

import json
from dataclasses import replace

import pytest

from review_samples import ROWS, passes_check, result, stored, words_by_cell
from tablegraph.review import label_file
from tablegraph.review.entries import for_browser
from tablegraph.review.folder import Folder
from tablegraph.review.page import bundle

pytestmark = pytest.mark.slow

RANDOM_EDITS = """
let [table, seed] = arguments;
const below = (count) => (seed = (seed * 48271) % 2147483647) % count;
const slot = () => slotRange({ row: below(lineCount(table.cells, ROWS)), col: below(lineCount(table.cells, COLUMNS)) });
const original = table;
return JSON.stringify(Array.from({ length: 150 }, (_, step) => {
  if (step % 5 === 0) table = original;
  const axis = [ROWS, COLUMNS][below(2)], one = slot(), range = wholeRange(table.cells, rangeAround([one, slot()]));
  const edits = {
    merge: () => merged(table, range),
    split: () => split(table, axis, wholeRange(table.cells, one)),
    add: () => withLineAdded(table, axis, below(lineCount(table.cells, axis) + 1)),
    join: () => withLinesJoined(table, axis, range),
    remove: () => (lineCount(table.cells, axis) > 2 ? withLinesRemoved(table, axis, one) : table),
  };
  const name = Object.keys(edits)[below(5)];
  return [name, table, (table = edits[name]())];
}));
"""


def run(page, script, *arguments):
    return json.loads(page.run(bundle("splitting.js") + script, *arguments))


def tokens(entry):
    return sorted(" ".join(cell["text"] for cell in entry["cells"]).split())


def test_any_edits_leave_a_whole_grid_in_which_words_and_text_agree(page, folder):
    item = Folder(folder).find("sales.pdf")
    (table,), revision = label_file.load(item)
    for step, (name, before, after) in enumerate(run(page, RANDOM_EDITS, table, 1)):
        slots = sorted(
            (cell["row"] + row, cell["col"] + col)
            for cell in after["cells"]
            for row in range(cell["rowspan"])
            for col in range(cell["colspan"])
        )
        assert slots == [(row, col) for row in range(slots[-1][0] + 1) for col in range(slots[-1][1] + 1)], name
        assert name == "remove" or tokens(after) == tokens(before), name
        texts = [sorted(cell["text"].split()) for cell in after["cells"]]
        assert [sorted(words.split()) for words in words_by_cell(after).values()] == texts, name
        if step % 25 == 24:
            revision, warnings = label_file.save(item, [after], revision)
            assert words_by_cell(stored(item.label)["tables"][0]) == words_by_cell(after)
            assert warnings == [] and passes_check(folder)


@pytest.mark.parametrize(
    "moved",
    [
        lambda x0, y0, x1, y1: (y0, 600 - x1, y1, 600 - x0),
        lambda x0, y0, x1, y1: (600 - x1, 600 - y1, 600 - x0, 600 - y0),
        lambda x0, y0, x1, y1: (600 - y1, x0, 600 - y0, x1),
    ],
    ids=["turned left", "upside down", "turned right"],
)
def test_a_split_follows_the_way_that_the_table_lies(page, moved):
    table = result()
    table.cells = [replace(cell, box=moved(*cell.box)) for cell in table.cells]
    table.words = [replace(word, box=moved(*word.box)) for word in table.words]
    script = "return JSON.stringify(split(arguments[0], COLUMNS, slotRange({ row: 1, col: 0 })))"
    cells = run(page, script, for_browser(table))["cells"]
    assert [cell["text"] for cell in cells if cell["row"] == 2] == ["South", "east", *ROWS[2][1:]]
