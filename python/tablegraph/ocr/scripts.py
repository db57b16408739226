"""Settles whether letters such as A, B and o are Latin, Cyrillic or Greek, which their shapes cannot tell."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from tablegraph.ocr.alphabet import CYRILLIC_LOOKALIKES, GREEK_LOOKALIKES, UNREADABLE
from tablegraph_data.table import Word

UNREAD_SHARE = 0.15  # of the words; fewer may be logos and signatures
FEWEST_UNREAD = 3

# For each script, the bases that it can write, and how.
_SPELLINGS = {
    "LATIN": {},
    "CYRILLIC": {base: letter for letter, base in CYRILLIC_LOOKALIKES.items()} | {"Y": "У"},
    "GREEK": {base: letter for letter, base in GREEK_LOOKALIKES.items()} | {"v": "ν", "u": "υ"},
}
_GREEK_OR_CYRILLIC = re.compile("[Ά-ӿ]")
_RARE_IN_CYRILLIC = set("IJSYjs")  # so IT stays Latin in a Russian table


def settle_scripts(lines: Sequence[Sequence[str]]) -> list[list[str]]:
    """The words of each line, each in the script that its own letters allow, or else its line's or the image's."""
    if not any(_GREEK_OR_CYRILLIC.search(word) for line in lines for word in line):
        return [list(line) for line in lines]
    overall = _votes(word for line in lines for word in line)
    votes = map(_votes, lines)
    return [[_spelt(word, own, overall) for word in line] for line, own in zip(lines, votes, strict=True)]


def unread_script(words: Sequence[Word]) -> str | None:
    """A message for the user, if many of the words are in a script that the built-in OCR cannot read."""
    unread = sum(UNREADABLE in word.text for word in words)
    if unread < max(FEWEST_UNREAD, UNREAD_SHARE * len(words)):
        return None
    return (
        f"{unread} words are in a script that the built-in OCR cannot read, and are written as {UNREADABLE}. "
        "Install Tesseract with that language and add, for example, `--ocr-engine tesseract --language ara`; "
        "or give words from another OCR with `--words`."
    )


@cache
def _scripts_of(character: str) -> frozenset[str]:
    """Those that could have been meant."""
    if not character.isalpha() or unicodedata.category(character) == "Lm":
        return frozenset(_SPELLINGS)
    own = unicodedata.name(character).partition(" ")[0]
    return frozenset(script for script in _SPELLINGS if script == own or _in_script(character, script) != character)


def _in_script(character: str, script: str) -> str:
    parts = unicodedata.normalize("NFD", character)
    spelt = unicodedata.normalize("NFC", _SPELLINGS[script].get(parts[0], parts[0]) + parts[1:])
    return spelt if len(spelt) == 1 else character


@lru_cache(maxsize=4096)
def possible_scripts(word: str) -> frozenset[str]:
    """Those in which every letter of the word can be written."""
    return frozenset(_SPELLINGS).intersection(*map(_scripts_of, word))


def sole_script(word: str) -> str | None:
    """The only script that the word can be in, if any. A Greek letter or two is more likely a symbol."""
    scripts = possible_scripts(word)
    return min(scripts) if len(scripts) == 1 and sum(map(str.isalpha, word)) > 2 else None


def _votes(words: Iterable[str]) -> Counter[str]:
    return Counter(filter(None, map(sole_script, words)))


def _spelt(word: str, on_line: Counter[str], overall: Counter[str]) -> str:
    if "-" in word:
        return "-".join(_spelt(part, on_line, overall) for part in word.split("-"))
    scripts = [script for script in _SPELLINGS if script in possible_scripts(word)]
    if not scripts:
        return word
    if "LATIN" in scripts and _RARE_IN_CYRILLIC.intersection(word) and overall["CYRILLIC"]:
        return word
    script = max(scripts, key=lambda script: (on_line[script], overall[script]))
    if script == "GREEK" and not overall[script]:
        return word  # a symbol among Latin letters, as in ΔT
    return "".join(_in_script(character, script) for character in word)
