"""Weighs what the two recognisers make of a word, and says how sure the outcome is."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict

from tablegraph.ocr.alphabet import IDEOGRAPH, UNREADABLE, encode, is_ideograph
from tablegraph.ocr.decoding import Opinion, likeliest

# Neither recogniser can rule a text out: each grants any text this much. The large one is often sure and wrong about
# the points and signs in figures, so there it counts for less.
SMALL_FLOOR, LARGE_FLOOR = 3e-3, 2e-3
LARGE_WEIGHT_IN_WORDS, LARGE_WEIGHT_IN_FIGURES = 0.8, 0.35

_ALIKE = str.maketrans("‐‑‒–—−‘’′“”●", "------'''\"\"•")
_BLURRED = str.maketrans("$ıiłŁđĐøØcosvwxz", "SIIlLdDOOCOSVWXZ", " ")
_ACCENTS = re.compile("[\u0300-\u036f]")
_SPACE_IN_NUMBER = re.compile(r"(?<=[\d.,]) (?=[\d.,])")  # the large recogniser sees many that are not there
_IDLE_SPACE = re.compile(r"(?<!\d) | (?!\d)")


def meaning(text: str) -> str:
    """The text without what makes no difference to a reader: the kind of a dash, and spaces other than in a number."""
    return _IDLE_SPACE.sub("", text).translate(_ALIKE)


def verdict(opinion: Opinion) -> tuple[str, float]:
    """The likeliest text, and the probability of all the texts that mean the same."""
    if len(opinion) == 1:
        ((text, probability),) = opinion.items()
        return text, min(probability, 1)
    by_meaning: dict[str, Opinion] = defaultdict(dict)
    for text, probability in opinion.items():
        by_meaning[meaning(text)][text] = probability
    best = max(by_meaning.values(), key=lambda texts: sum(texts.values()))
    return likeliest(best), min(sum(best.values()), 1)


def is_figure(text: str) -> bool:
    return 2 * sum(map(str.isdigit, text)) > len(text.strip("()$%"))


def share_with(opinion: Opinion, character: str) -> float:
    """The probability that the text has this character."""
    return sum(probability for text, probability in opinion.items() if character in text)


def combine(small: Opinion, large: Opinion) -> Opinion:
    """The product of the two opinions. What only one of them believes comes out unsure."""
    support: Opinion = defaultdict(float)
    for text, probability in large.items():
        support[_outline(text)] += probability
    known = set(map(_outline, small))
    others = {
        _SPACE_IN_NUMBER.sub("", text): 0.0 for text in large if _outline(text) not in known and _is_writable(text)
    }
    weight = LARGE_WEIGHT_IN_FIGURES if is_figure(likeliest(small)) else LARGE_WEIGHT_IN_WORDS
    scores = {
        text: (probability + SMALL_FLOOR) * (support[_outline(text)] + LARGE_FLOOR) ** weight
        for text, probability in (small | others).items()
        if IDEOGRAPH not in text and UNREADABLE not in text
    }
    unheard = max(0, 1 - sum(small.values())) + share_with(small, IDEOGRAPH) + share_with(small, UNREADABLE)
    total = sum(scores.values()) + unheard * (max(0, 1 - sum(large.values())) + LARGE_FLOOR) ** weight
    return {text: score / total for text, score in scores.items()} or small


def _outline(text: str) -> str:
    """What the large recogniser can tell: no spaces, accents, raising or last comma, nor x from X or $ from S."""
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).translate(_ALIKE).translate(_BLURRED).rstrip(",")


def _is_writable(text: str) -> bool:
    return bool(text) and not any(map(is_ideograph, text)) and encode(text) is not None
