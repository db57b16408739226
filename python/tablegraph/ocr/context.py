"""Lets the rest of an image shift the odds among the texts that a word may be."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable

import numpy as np

from tablegraph.ocr.decoding import Opinion, likeliest
from tablegraph.ocr.lexicon import WORD, is_english
from tablegraph.ocr.scripts import possible_scripts, sole_script
from tablegraph.ocr.words import LEGIBLE, Reading

PRESENT = 1.1  # words
# The odds of a script's letters beyond a to z, where the image has hardly any.
ABSENT_ODDS = {"CYRILLIC": 0.01, "GREEK": 0.3, "LATIN": 0.1}
MIXED_ODDS = 0.01  # of Cyrillic letters among Latin ones or before digits, such as З for 3
ENGLISH_ODDS, FULL_ODDS_LENGTH = 1000, 6  # a shorter string is more often a word by chance
LOOKALIKE_SHARE = 0.05  # of a first l that may be an I, which in many typefaces looks just the same
FORMAT_FLOOR, FORMAT_POWER = 0.08, 1.5  # how little, and how steeply, the neighbours' format counts

_OTHER_LETTER = re.compile("[À-ÖØ-öø-ɏΆ-ӿḀ-ỿ]")
_CYRILLIC, _DIGIT_IN_WORD = re.compile("[Ѐ-ӿ]"), re.compile(r"[Ѐ-ӿ]\d|\d[Зб]")
_LONGER_WORD = re.compile("[A-Za-z]{4}")
_CAPITAL_IN_WORD = re.compile("[a-zа-я][A-ZА-Я]")
_NUMERAL = re.compile(r"\W?([VX]+[Il]+|[Il]+I)\W?")  # but not Il or Ill, which are words
_LETTERS = re.compile("[A-Za-z]{2,}")
_PUNCTUATION = str.maketrans("", "", ".,: ")
_LAST_GROUP = re.compile(r"([.,: ]?)(\d+)\D*$")


def weigh_letters(readings: list[Reading]) -> None:
    """Makes stray accents and Cyrillic letters unlikely in an image that has none elsewhere."""
    words: dict[str, float] = dict.fromkeys(ABSENT_ODDS, 0)  # how many are to be expected in each script
    for reading in readings:
        for text, chance in reading.opinion.items():
            if _OTHER_LETTER.search(text) and (script := sole_script(text)):
                words[script] += chance

    def odds(text: str) -> float:
        if words["CYRILLIC"] >= PRESENT and _CAPITAL_IN_WORD.search(text):
            return MIXED_ODDS  # most Cyrillic letters differ from their capitals only in size
        if not _OTHER_LETTER.search(text):
            return 1
        scripts = possible_scripts(text)
        if not scripts or _DIGIT_IN_WORD.search(text):
            is_symbol = not _CYRILLIC.search(text) and words["GREEK"] < PRESENT  # as in μg
            return ABSENT_ODDS["GREEK"] if is_symbol else MIXED_ODDS
        return max(1 if words[script] >= PRESENT else ABSENT_ODDS[script] for script in scripts)

    for reading in readings:
        if len(reading.opinion) > 1 and _OTHER_LETTER.search("".join(reading.opinion)):
            reading.revise(_weighted(reading.opinion, odds))


def weigh_numerals(readings: list[Reading]) -> None:
    """A Roman numeral has no l, and no fewer letters than it has separate strokes."""
    for reading in readings:
        if _NUMERAL.fullmatch(reading.text):
            opinion: Opinion = defaultdict(float)
            for text, chance in reading.opinion.items():
                opinion[text.replace("l", "I") if _NUMERAL.fullmatch(text) else text] += chance
            odds = {text: MIXED_ODDS if len(text) < len(reading.phrase.glyphs) else 1 for text in opinion}
            reading.revise(_weighted(opinion, odds.__getitem__))


def in_english(readings: list[Reading]) -> bool:
    """Whether most of the longer words are English."""
    words = [reading.text for reading in readings if reading.confidence > LEGIBLE and _LONGER_WORD.search(reading.text)]
    return 2 * sum(map(is_english, words)) > len(words)


def leaning_to_english(opinion: Opinion) -> Opinion:
    """Among the spellings of a word, the listed ones gain. A code or a figure is no word, and stays as it is."""
    best = likeliest(opinion)
    if not WORD.search(best):
        return opinion
    if best.startswith("l") and not is_english(best) and is_english(capital := f"I{best[1:]}"):
        moved = LOOKALIKE_SHARE * opinion[best]
        opinion = opinion | {best: opinion[best] - moved, capital: opinion.get(capital, 0) + moved}
    return _weighted(opinion, _english_odds)


def _english_odds(text: str) -> float:
    letters = sum(map(len, _LETTERS.findall(text)))
    return ENGLISH_ODDS ** min(letters / FULL_ODDS_LENGTH, 1) if is_english(text) else 1


def weigh_formats(readings: list[Reading]) -> None:
    """Leans to the points and commas of the figures in the same column and row. Digits and letters never change."""
    figures = [reading for reading in readings if _format(reading.text)]
    formats = np.array([_format(figure.text) for figure in figures])
    x0, y0, x1, y1 = np.array([figure.phrase.box for figure in figures]).reshape(-1, 4).T
    for index, figure in enumerate(figures):
        bare = figure.text.translate(_PUNCTUATION)
        rivals = {text: chance for text, chance in figure.opinion.items() if text.translate(_PUNCTUATION) == bare}
        if len(set(map(_format, rivals))) < 2:
            continue
        in_column, in_row = (x0 < x1[index]) & (x1 > x0[index]), (y0 < y1[index]) & (y1 > y0[index])
        shares: Counter[str] = Counter()
        for others in (formats[in_column & ~in_row], formats[in_row & ~in_column]):
            shares.update({name: count / (len(others) + 1) for name, count in Counter(others.tolist()).items()})
        odds = {text: (shares[_format(text)] + FORMAT_FLOOR) ** FORMAT_POWER for text in rivals}
        figure.revise(figure.opinion | _weighted(rivals, odds.__getitem__))


def _weighted(opinion: Opinion, odds: Callable[[str], float]) -> Opinion:
    """With the same total probability."""
    weights = {text: chance * odds(text) for text, chance in opinion.items()}
    scale = sum(opinion.values()) / sum(weights.values())
    return {text: weight * scale for text, weight in weights.items()}


def _format(text: str) -> str:
    """How a figure ends, such as `.2` for two decimals; empty if the text has no digit."""
    if not (match := _LAST_GROUP.search(text)):
        return ""
    separator, digits = match.groups()
    return f"{separator}{len(digits)}" if separator else "long" if len(digits) > 3 else "short"
