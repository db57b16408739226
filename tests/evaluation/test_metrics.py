from dataclasses import replace
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from tablegraph.evaluation.canonical import EMPTY, canonicalise
from tablegraph.evaluation.drawing import draw_table
from tablegraph.evaluation.metrics import adjacency_f1, clique_scores, exact_match, table_scores
from tablegraph.evaluation.scoring import WORST_KEPT, Scoreboard
from tablegraph.evaluation.worst_page import worst_page
from tablegraph.evaluation.wrong_cells import judge_cells, share_caught
from tablegraph.structure.relations import RELATIONS
from tablegraph_data.table import Cell, Example, Table, Word

quickly = settings(max_examples=60)
PAPER = np.full((40, 2000), 255, np.uint8)


def grid(*rows):
    """Each letter is a word with a box of its own. A repeated name spans, and "." is an empty slot."""
    slots = {}
    for row, names in enumerate(rows):
        for column, name in enumerate(names.split()):
            slots.setdefault(name, []).append((row, column))
    slots.pop(".", None)
    table = Table()
    for name, ((top, left), *_, (bottom, right)) in ((name, own * 2) for name, own in slots.items()):
        table.words += [Word(x, (ord(x) * 12, 10, ord(x) * 12 + 8, 20), len(table.cells)) for x in name]
        table.cells.append(Cell(top, left, bottom - top + 1, right - left + 1, " ".join(name)))
    return table


@st.composite
def tables(draw):
    """The words a to f in cells with spans, on a grid of up to 4 x 4."""
    names, letters = np.full((4, 4), ".", object), list("abcdef")
    while letters:
        row, column = draw(st.sampled_from(np.argwhere(names == ".").tolist()))
        block = names[row : row + draw(st.integers(1, 2)), column : column + draw(st.integers(1, 2))]
        if (block != ".").any() or (names == ".").sum() - block.size < len(letters):
            block = block[:1, :1]
        count = draw(st.integers(1, 2))
        block[:], letters = "".join(letters[:count]), letters[count:]
    return grid(*map(" ".join, names))


def texts(table, indices):
    return sorted(table.cells[index].text for index in indices)


def test_scores_of_a_merged_row():
    scores = table_scores(grid("a b", "c d", "e f"), grid("a b", "ce df"))
    # One of 7 true and 4 predicted pairs agrees. Of 9 nodes, 3 are deleted and 2 get half their text changed.
    assert scores == pytest.approx({"adjacency_f1": 2 / 11, "teds_struct": 6 / 9, "teds": 5 / 9, "exact": 0})


def test_an_empty_prediction_scores_nothing():
    assert set(table_scores(grid("a b", "c d"), Table()).values()) == {0}
    assert adjacency_f1(grid("a"), grid("b")) == 0
    assert adjacency_f1(grid("a"), grid("a")) == 1


def test_empty_lines_and_the_span_of_a_title_do_not_count():
    assert set(table_scores(grid("t t", "a b"), grid("t . .", ". . .", "a . b")).values()) == {1}
    assert exact_match(grid("t t u", "a b c"), grid("t . u", "a b c")) == 0


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [("1 – 2", "1-2", 1), ("“ﬁ”", '"fi"', 1), ("Tax . . . .", "Tax", 1), ("19.5", "91.5", 0), ("etc.", "etc", 0)],
)
def test_text_is_canonicalised(first, second, same):
    assert exact_match(Table([Cell(0, 0, text=first)]), Table([Cell(0, 0, text=second)])) == same


def forest(table):
    canonical = canonicalise(table)
    nodes = {tuple(slot): (1, 1, "") for slot in np.argwhere(canonical.owners == EMPTY)}
    nodes |= {(c.rows[0], c.columns[0]): (len(c.rows), len(c.columns), c.text) for c in canonical.cells}
    rows = range(len(canonical.owners))
    return tuple((None, tuple((nodes[slot], ()) for slot in sorted(nodes) if slot[0] == row)) for row in rows)


def size(trees):
    return sum(1 + size(children) for _, children in trees)


@cache
def textbook_distance(first, second):
    if not first or not second:
        return size(first) + size(second)
    (one, below_one), (other, below_other) = first[-1], second[-1]
    comparable = one and other and one[:2] == other[:2]
    renaming = Levenshtein.normalized_distance(one[2], other[2]) if comparable else one != other
    return min(
        textbook_distance(first[:-1] + below_one, second) + 1,
        textbook_distance(first, second[:-1] + below_other) + 1,
        textbook_distance(first[:-1], second[:-1]) + textbook_distance(below_one, below_other) + renaming,
    )


@quickly
@given(tables(), tables())
def test_teds_equals_the_general_tree_edit_distance(truth, predicted):
    first, second = forest(truth), forest(predicted)
    expected = max(0, 1 - textbook_distance(first, second) / max(size(first), size(second)))
    assert table_scores(truth, predicted)["teds"] == pytest.approx(expected)


def cliques_by_search(table, relation):
    lines = {}
    for word in table.words:
        cell = table.cells[word.cell]
        lines[word.text] = {
            "cell": {word.cell},
            "row": set(range(cell.row, cell.row + cell.rowspan)),
            "column": set(range(cell.col, cell.col + cell.colspan)),
        }[relation]
    subsets = (frozenset(subset) for count in range(1, 7) for subset in combinations(lines, count))
    cliques = [subset for subset in subsets if all(lines[a] & lines[b] for a, b in combinations(subset, 2))]
    return {clique for clique in cliques if not any(clique < other for other in cliques)}


@quickly
@given(tables(), tables())
def test_clique_rates_equal_those_of_a_full_search(truth, predicted):
    scores, all_equal = clique_scores(truth, predicted), True
    for relation in RELATIONS:
        true, found = cliques_by_search(truth, relation), cliques_by_search(predicted, relation)
        assert scores[f"{relation}_true_positive_rate"] == len(true & found) / len(true)
        assert scores[f"{relation}_false_positive_rate"] == len(found - true) / len(found)
        all_equal &= true == found
    assert scores["perfect_matching"] == all_equal


@quickly
@given(tables(), tables())
def test_some_cell_is_wrong_whenever_the_table_is(truth, predicted):
    assert bool(judge_cells(truth, predicted).wrong) == (not exact_match(truth, predicted))
    reordered = replace(truth, words=truth.words[::-1])
    assert not judge_cells(truth, reordered).wrong
    assert clique_scores(truth, reordered)["perfect_matching"] == 1


@pytest.mark.parametrize(
    ("predicted", "wrong"),
    [
        (("h h i", "ad be cf", "x y z"), ["a d", "b e", "c f"]),  # merged rows
        (("h h i", "a . .", ". b c", "d e f", "x y z"), ["a"]),  # a split row
        (("h . i", "a b c", "d e f", "x y z"), ["h"]),  # a missed span
        (("h h i", "d e f", "x y z"), []),  # a row that was not read at all
        (("h h i", "a b c", "d e f", "x y z", ". . s"), ["s"]),  # a stray word
    ],
)
def test_a_mistake_blames_only_its_own_cells(predicted, wrong):
    table = grid(*predicted)
    assert texts(table, judge_cells(grid("h h i", "a b c", "d e f", "x y z"), table).wrong) == wrong


def test_misread_words_are_matched_by_their_place():
    truth, predicted = grid("a b", "c d"), grid("a b", "c d")
    for word in predicted.words:
        word.text, word.box = "?", tuple(edge + 1 for edge in word.box)
    assert judge_cells(truth, predicted).right == {0, 1, 2, 3}


def test_share_caught():
    confidences = np.arange(100) / 100
    assert share_caught(confidences, np.isin(np.arange(100), (0, 4, 5, 99))) == 0.5
    assert share_caught(np.ones(100), np.arange(100) < 5) == pytest.approx(0.05)  # ties get no credit for their order
    assert share_caught(confidences, np.zeros(100)) is None


def test_a_label_without_text_is_still_scored():
    truth, predicted = grid("a b", "c d"), grid("ab .", "c d")
    for part in (*truth.cells, *truth.words, *predicted.cells, *predicted.words):
        part.text = ""
    scoreboard = Scoreboard(with_cliques=True)
    scoreboard.add(Example(PAPER, truth), truth)
    scoreboard.add(Example(PAPER, truth), predicted)
    assert (scoreboard.summary()["exact"], scoreboard.summary()["wrong_cells"]) == (0.5, 1)


def test_the_page_shows_the_worst_first_and_keeps_text_as_text():
    truth, bad = grid("a b", "c d", "e f"), grid("ab .", "ce df")
    bad.cells[0].text = "<script>"
    scoreboard = Scoreboard(with_cliques=False)
    scoreboard.add(Example(PAPER, truth, "perfect"), truth)
    for _ in range(WORST_KEPT):
        scoreboard.add(Example(PAPER, truth, "slightly off"), grid("a b", "ce df"))
    scoreboard.add(Example(PAPER, truth, "<worst>"), bad)
    page = worst_page(scoreboard)
    assert page.index("&lt;worst&gt;") < page.index("slightly off")
    assert page.count("data:image/jpeg") == 2 * WORST_KEPT
    assert '<td class="wrong">&lt;script&gt;</td>' in page
    assert "<script>" not in page and "perfect" not in page


@pytest.mark.parametrize(("show", "alike"), [("rows", {"ab", "cd"}), ("columns", {"ac", "bd"}), ("cells", set())])
def test_words_of_one_line_share_a_colour(show, alike):
    picture = draw_table(PAPER, grid("a b", "c d"), show)
    colours = {letter: tuple(picture[15, ord(letter) * 12 + 4]) for letter in "abcd"}
    assert {a + b for a, b in combinations("abcd", 2) if colours[a] == colours[b]} == alike


def test_only_wrong_cells_are_framed_and_stray_boxes_are_harmless():
    table = grid("a b", "c z")
    table.words[0].box = (-50, float("nan"), 1e12, -3)
    red_columns = np.flatnonzero((draw_table(PAPER, table, wrong={3}) == (225, 0, 0)).all(axis=2).any(axis=0))
    assert abs(red_columns.mean() - (ord("z") * 12 + 4)) < 2
