import numpy as np
import pytest

from tablegraph.evaluation.pages import PageScoreboard, count_tables, letter_centres
from tablegraph_data.table import PageExample, Table


def lines(first, last, margin=0):
    """The box round those of the page's twenty lines, of ten letters each."""
    return 95 - margin, 98 + 30 * first, 300 + margin, 112 + 30 * last


def page(*boxes, tolerated=()):
    image = np.full((900, 600), 255, np.uint8)
    for line, letter in np.ndindex(20, 10):
        image[100 + 30 * line : 108 + 30 * line, 100 + 20 * letter : 105 + 20 * letter] = 0
    image[90:700, 80] = 0  # a rule
    return PageExample(image, [Table(box=box) for box in boxes], list(tolerated))


def test_letters_are_found_dark_or_light_and_rules_are_not():
    assert len(letter_centres(page().image)) == len(letter_centres(255 - page().image)) == 200


@pytest.mark.parametrize(
    ("boxes", "counts"),
    [
        ([lines(2, 11, margin=50)], (1, 1, 1, 1)),
        ([lines(2, 10)], (1, 1, 1, 0)),  # a lost row
        ([lines(1, 11)], (1, 1, 1, 0)),  # a swallowed title
        ([lines(2, 6), lines(7, 11)], (1, 2, 0, 0)),
        ([lines(2, 14)], (1, 1, 1, 1)),  # takes in the tolerated lines
        ([lines(2, 11), lines(12, 14)], (1, 1, 1, 1)),
        ([lines(2, 11), lines(16, 19)], (1, 2, 1, 1)),
        ([], (1, 0, 0, 0)),
    ],
)
def test_boxes_are_judged_by_their_letters(boxes, counts):
    assert count_tables(page(lines(2, 11), tolerated=[lines(12, 14)]), boxes) == counts


def test_scores_are_pooled_and_only_wrong_pages_are_kept():
    scoreboard = PageScoreboard()
    scoreboard.add(page(), [])
    assert scoreboard.summary()["clean_f1"] == 1
    scoreboard.add(page(), [lines(0, 3)])
    scoreboard.add(page(lines(0, 3), lines(5, 9)), [lines(0, 3), lines(5, 8)])
    assert scoreboard.summary() == {
        "pages": 3,
        "true_tables": 2,
        "predicted_tables": 3,
        "found_f1": 0.8,
        "clean_f1": 0.4,
    }
    assert [outcome.counts.mistakes for outcome in scoreboard.worst] == [2, 1]
