"""A column's kind chooses among the recogniser's candidates, and never beyond them."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tablegraph.ocr.columns import settle_columns
from tablegraph.ocr.recogniser import Character
from tablegraph.ocr.words import Reading


def cell(text, **doubts):
    """Words whose characters are sure, but for those named like at3={"O": 0.6, "0": 0.4}."""
    words = [Reading(None, [])]
    for index, letter in enumerate(text):
        if letter == " ":
            words.append(Reading(None, []))
        else:
            words[-1].characters.append(Character(doubts.get(f"at{index}", {letter: 1.0}), index))
    return words


def settled(doubtful, neighbours):
    settle_columns([[doubtful, *map(cell, neighbours)]])
    return " ".join(word.text for word in doubtful)


def test_a_letter_becomes_a_digit_among_numbers_only():
    doubt = {"O": 0.8, "0": 0.2}
    assert settled(cell("1O5", at1=doubt), ["204", "317"]) == "105"
    assert settled(cell("1O5", at1=doubt), ["2AB", "3XC"]) == "1O5"


def test_a_dollar_sign_is_settled_but_a_code_is_kept():
    doubt = {"S": 0.99, "$": 0.01}
    assert settled(cell("S 1,200", at0=doubt), ["350"]) == "$ 1,200"
    assert settled(cell("S12", at0=doubt), ["350", "41"]) == "$12"
    assert settled(cell("S12", at0=doubt), ["S13", "T2"]) == "S12"


def test_a_one_inside_a_word_becomes_an_l_but_a_code_is_kept():
    doubt = {"1": 0.9, "l": 0.1}
    assert settled(cell("A1pha", at1=doubt), ["Beta"]) == "Alpha"
    assert settled(cell("A1c", at1=doubt), ["Beta"]) == "A1c"


def test_what_is_no_candidate_is_never_written():
    assert settled(cell("S1O.500"), ["1,200", "3,400", "5,600"]) == "S1O.500"


def test_separators_follow_the_column_in_either_convention():
    assert settled(cell("3.297", at1={".": 0.9, ",": 0.1}), ["1,200", "45,100"]) == "3,297"
    assert settled(cell("3,297", at1={",": 0.7, ".": 0.3}), ["1.200", "45.100"]) == "3.297"
    assert settled(cell("3.29", at1={".": 0.9, ",": 0.1}), ["1,200", "45,100"]) == "3.29"
    assert settled(cell("0.297", at1={".": 0.9, ",": 0.1}), ["1,200", "45,100"]) == "0.297"


CANDIDATES = st.dictionaries(st.sampled_from("01S$Ol.,5"), st.floats(0.001, 0.33), min_size=1, max_size=3)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.lists(CANDIDATES, min_size=1, max_size=6), min_size=1, max_size=5))
def test_every_settled_character_was_a_candidate(column):
    words = [Reading(None, [Character(candidates, 0) for candidates in word]) for word in column]
    settle_columns([[[word] for word in words]])
    for word, before in zip(words, column, strict=True):
        assert all(letter in candidates for letter, candidates in zip(word.text, before, strict=True))
        assert 0 < word.confidence <= 1
