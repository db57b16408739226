"""What the rest of an image may change in a word, and what it may not."""

from types import SimpleNamespace

import pytest

from tablegraph.ocr.context import leaning_to_english, weigh_formats, weigh_letters
from tablegraph.ocr.decoding import likeliest
from tablegraph.ocr.words import Reading


def column(*opinions):
    return [Reading(SimpleNamespace(box=(0, 20 * row, 40, 20 * row + 10)), own) for row, own in enumerate(opinions)]


def test_a_listed_spelling_wins():
    assert likeliest(leaning_to_english({"eamings": 0.9, "earnings": 0.1})) == "earnings"
    assert likeliest(leaning_to_english({"lowa": 1.0})) == "Iowa"


@pytest.mark.parametrize(
    ("whole", "part"), [("line(s)", "line()"), ("Tier1", "Tier"), ("Type-A", "Type-"), ("tax²", "tax")]
)
def test_a_word_does_not_gain_by_losing_its_ending(whole, part):
    assert leaning_to_english({whole: 0.6, part: 0.4})[whole] == pytest.approx(0.6)


def test_a_column_restores_a_faint_point_but_never_changes_a_code():
    readings = column(
        *({text: 1.0} for text in ("1.5", "12.0", "3.7", "9.1")), {"21": 0.7, "2.1": 0.3}, {"O10": 0.6, "010": 0.4}
    )
    weigh_formats(readings)
    assert [reading.text for reading in readings[-2:]] == ["2.1", "O10"]


@pytest.mark.parametrize(("others", "wanted"), [(["Total", "Sales"], "B3"), (["Цeнa", "Bceгo"], "BЗ")])
def test_a_cyrillic_letter_needs_company(others, wanted):
    readings = column({"BЗ": 0.7, "B3": 0.3}, *({text: 1.0} for text in others))
    weigh_letters(readings)
    assert readings[0].text == wanted
