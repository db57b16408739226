"""Lets the kind of a column choose among the recogniser's own candidates: $ or S, 0 or O, comma or point.

The column only shifts the odds, so a character that was read beyond doubt stays as it is.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from tablegraph.ocr.recogniser import Character
from tablegraph.ocr.words import Reading

NUMBER = re.compile(r"[-–—−+(<>≤≥~]*[$€£¥]?[-–−(]?[.,]?\d[\d.,]*[%)*]*")
MISREAD_MONEY = re.compile(r"\(?[Ss]\(?(\d{1,3}[.,][\d.,]+\)?|[-–—])")
WORD_WITH_A_ONE = re.compile(r"\W?[A-Za-z][a-z]*(1)[a-z]{3,}\W?")  # shorter endings are common in codes
SEPARATOR = re.compile(r"(?<=\d)[.,](?=(\d+))")
DIGIT_LOOKALIKES = {"O": "0", "o": "0", "D": "0", "l": "1", "I": "1", "|": "1", "S": "5", "B": "8", "Z": "2"}
DIGIT_ODDS = 100
CURRENCY_ODDS = 3000  # the recogniser has seldom seen a $, and a number seldom starts with an S
CAPITAL_ODDS = 300  # in many typefaces I, l and 1 are hardly told apart
PROSE_ODDS = 30
SEPARATOR_ODDS = 5000

CellWords = list[Reading]


def settle_columns(columns: list[list[CellWords]]) -> None:
    """Updates, in place, the characters of the words in each column's body cells."""
    votes = [_separator_votes(column) for column in columns]
    table_votes = sum(votes, Counter())
    for column, column_votes in zip(columns, votes, strict=True):
        texts = [text for text in map(_text, column) if any(map(str.isalnum, text))]
        numbers = sum(bool(NUMBER.fullmatch(text) or MISREAD_MONEY.fullmatch(text)) for text in texts)
        is_capitalised = sum(text[0].isupper() for text in texts) >= 0.6 * len(texts)
        for cell in column:
            if is_capitalised and cell[0].text.startswith("l"):
                cell[0].characters[0] = cell[0].characters[0].favouring("I", CAPITAL_ODDS)
            _settle_figures(cell, is_numeric_column=2 * numbers >= len(texts))
            _settle_separators(cell, column_votes, table_votes)
            _settle_prose(cell)


def _text(cell: CellWords) -> str:
    return "".join(word.text for word in cell)


def _characters(cell: CellWords) -> list[Character]:
    return [character for word in cell for character in word.characters]


def _store(cell: CellWords, characters: list[Character]) -> None:
    remaining = iter(characters)
    for word in cell:
        word.characters = [next(remaining) for _ in word.characters]


def _settle_figures(cell: CellWords, is_numeric_column: bool) -> None:
    """Takes the reading that makes the cell a number, if its candidates allow one."""
    characters = _characters(cell)
    text = _text(cell)
    starts_with_sign = len(cell) > 1 and len(cell[0].characters) == 1
    if not is_numeric_column and not starts_with_sign:
        return
    start = len(text) - len(text.lstrip("(+-–−"))
    for index, character in enumerate(characters):
        if index == start and len(text) > start + 1 and (character.text in "Ss§" or starts_with_sign):
            characters[index] = character.favouring("$", DIGIT_ODDS if character.text.isdigit() else CURRENCY_ODDS)
        if is_numeric_column and characters[index].text in DIGIT_LOOKALIKES:
            characters[index] = character.favouring(DIGIT_LOOKALIKES[character.text], DIGIT_ODDS)
    settled = "".join(character.text for character in characters)
    if NUMBER.fullmatch(settled) or re.fullmatch("[$][-–—]", settled):
        _store(cell, characters)


def _settle_prose(cell: CellWords) -> None:
    """Leans to what running text would have: a comma before more text, $ before a sum, In for ln, l for 1."""
    for word, following in zip(cell, [*cell[1:], None], strict=True):
        if following and re.search(r"([a-z]{4}|\d\d|\))\.$", word.text) and re.match(r"[a-z\d$]", following.text):
            word.characters[-1] = word.characters[-1].favouring(",", PROSE_ODDS)
        if MISREAD_MONEY.fullmatch(word.text.rstrip(".,")) or (word.text == "(S" and following):
            sign = int(word.text[0] == "(")
            word.characters[sign] = word.characters[sign].favouring("$", CURRENCY_ODDS)
        if match := WORD_WITH_A_ONE.fullmatch(word.text):
            word.characters[match.start(1)] = word.characters[match.start(1)].favouring("l", CAPITAL_ODDS)
        if match := re.match(r"\(?(l)[nmt]", word.text):
            word.characters[match.start(1)] = word.characters[match.start(1)].favouring("I", PROSE_ODDS)


def _separators(cell: CellWords) -> Iterator[tuple[Reading, int, bool]]:
    """Each comma or point between digits: its word, its place, and whether it could mark thousands."""
    for word in cell:
        text = word.text
        for match in SEPARATOR.finditer(text):
            is_fraction = re.search(r"(?<![\d.,])0$", text[: match.start()]) or text.endswith("%")
            yield word, match.start(), len(match[1]) == 3 and not is_fraction


def _separator_votes(column: list[CellWords]) -> Counter[tuple[bool, str]]:
    return Counter(
        (marks_thousands, word.characters[index].text)
        for cell in column
        for word, index, marks_thousands in _separators(cell)
        if _can_vote(word.characters[index])
    )


def _can_vote(separator: Character) -> bool:
    """A comma loses its tail far more easily than a point gains one, so a point has to be surer."""
    return separator.confidence > (0.998 if separator.text == "." else 0.5)


def _settle_separators(
    cell: CellWords, column_votes: Counter[tuple[bool, str]], table_votes: Counter[tuple[bool, str]]
) -> None:
    for word, index, marks_thousands in list(_separators(cell)):
        character = word.characters[index]
        rival = "." if character.text == "," else ","
        support, against = (
            column_votes[marks_thousands, mark] + 0.3 * table_votes[marks_thousands, mark]
            for mark in (rival, character.text)
        )
        against -= 1.3 * _can_vote(character)  # its own votes
        odds = ((support + 0.2) / (against + 0.2)) ** 2
        word.characters[index] = character.favouring(rival, min(odds, SEPARATOR_ODDS))
