from dataclasses import replace

import pytest

from labelled_samples import grid
from tablegraph.evaluation.figures import count_figures
from tablegraph.evaluation.metrics import table_scores
from tablegraph.evaluation.scoring import Scoreboard
from tablegraph.evaluation.words import given_words
from tablegraph_data.table import Cell, Table


def row(*texts, confidence=None):
    return Table([Cell(0, col, text=text, confidence=confidence) for col, text in enumerate(texts)])


def test_an_anagram_is_neither_exact_nor_a_right_neighbour():
    scores = table_scores(row("Net", "19.5"), row("Net", "91.5"))
    assert (scores["exact"], scores["adjacency_f1"], scores["teds_struct"]) == (0, 0, 1)


@pytest.mark.parametrize(
    ("predicted", "counts"),
    [
        (row("611", "$ 12.1", "Nat"), (2, 0, 0)),
        (row("Net", "$12.1", "61 1"), (2, 1, 1)),
        (row("Net", "$121", "611", confidence=0.8), (2, 1, 1)),
        (row("Net", "$121", "611", confidence=0.79), (2, 1, 0)),
        (row("Net", "", "611"), (2, 1, 0)),
    ],
)
def test_figures_are_counted_wherever_they_stand(predicted, counts):
    assert count_figures(row("Net", "$12.1", "611"), predicted) == counts


@pytest.mark.parametrize("has_text", [True, False])
def test_a_word_in_no_cell_is_given_to_the_model_and_must_be_left_out(has_text):
    example, taken_in = (grid(["Note Net", "12"], ["Tax", "3"]) for _ in range(2))
    example.table.words[0].cell, example.table.cells[0].text = None, "Net"
    left_out = replace(example.table)
    if not has_text:
        example.table.cells = [replace(cell, text="") for cell in example.table.cells]
    assert [word.text for word in given_words(example.table)][:2] == ["Note", "Net"]
    for predicted, expected in ((left_out, (1, 0)), (taken_in.table, (0, 1))):
        (scoreboard := Scoreboard(with_cliques=True)).add(example, predicted)
        assert (scoreboard.summary()["exact"], scoreboard.summary()["wrong_cells"]) == expected
