"""Common English words. In small print only they can tell `earnings` from `eamings`."""

from __future__ import annotations

import re
from functools import cache

from tablegraph.models import SHIPPED

LEXICON_PATH = SHIPPED / "english.txt"  # from tools/list_words.py

WORD = re.compile("[A-Za-z][a-z]")  # what a code, a figure or an abbreviation lacks
_RUNS = re.compile(r"[^\W_]+")
# Footnotes and endings. Were they held against a word, it would gain by losing them.
_APPENDED = re.compile(r"[⁰-₟¹²³ʰ-ˣᴬ-ᶿ]|['’]s\b|\(\w{1,2}\)|(?<=[a-z]{3})\d+\b|[-/]\w\b")


def is_english(text: str) -> bool:
    """Whether it is nothing but listed words, each in one case or with a capital, and punctuation."""
    words = _RUNS.findall(_APPENDED.sub("", text))
    return bool(words) and all(word.lower() in _words() and (word[1:].islower() or word.isupper()) for word in words)


@cache
def _words() -> frozenset[str]:
    return frozenset(LEXICON_PATH.read_text("ascii").split())
