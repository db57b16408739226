"""Words as text: the traits that the network reads, and how a cell's words are put in order and joined."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from tablegraph_data.table import Word

_LEADER = re.compile(r"[.·…․‥]+")
_TRAILING_LEADER = re.compile(r"(?<=[^.·… ]) ?(?:[.·] ?){4,}$|(?<=[^.·… ]) ?…[.… ]+$")
_UNSPACED = re.compile("[\u2e80-\u30ff\u3400-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]")
_RAISED_OR_LOWERED = re.compile("[²³¹ʰ-ʸᵃ-ᵪᶜᶠᶻ⁰-ₜ]+[,.;)]?")
_SHORTEST_TURNED, _TURNED_SHAPE = 4, 1.2  # characters, and height for width
_TALLEST_FOUNDER = 2.5  # of a line, in heights of the longest word
_ZEROS = str.maketrans("123456789", "0" * 9)
_PATTERNS = [
    re.compile(pattern)
    for pattern in (
        r"^$",
        r"^\d",
        r"\d$",
        r"^[(\[]",
        r"[)\]]\W?$",
        r"[,;]$",
        r":$",
        r"\.$",
        r".[-‐–/]$",
        r"^[-‐‑‒–—−_]+$",
        r"^[$€£¥₹]$",
        r"^\(?[$€£¥₹].",
        r"%",
        r"^\)?%\)?$|^\)$",
        r"^[•·▪■●○◦□➢►*\uf000-\uf8ff]$",
        r"[.·…]{3}|^[.·…]+$",
        r"^[±=<>≤≥×+/&~]$",
        r"^(19|20)\d\d\b",
        r"^\d{3}$",
        r"\d[.,]\d",
        r"^\(?(\d{1,2}|[a-zA-Z]|[ivx]+)[.)]$",
        r"(?i)^(of|and|or|the|to|in|for|on|from|by|with|at|per|an?|as|de|und)$",
        r"(?i)^(sub)?totals?\b",
        r"\S \S",
    )
]
TEXT_TRAITS = len(_PATTERNS) + 6
# How a caption, a note and a page's footer start.
_LABELS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(tab(le|leau|ell[ae]|el|la|ela)?|exhibit|schedule|figure|fig|cuadro)\b|表\s*\d",
        r"(sources?|notes?|abbreviations?|quellen?|fuentes?|fonte|notas?)\b|[*†‡]|注",
        r"(page|seite|página)\b",
    )
]
LABEL_TRAITS = len(_LABELS)


def text_traits(text: str) -> bytes:
    """Cheap, mostly language-free traits, each from 0 to 255."""
    text = text.strip()
    # Only a year's first digits matter, so figures of one form share an entry in the cache.
    return _traits(text if text.startswith(("19", "20")) else text.translate(_ZEROS))


@lru_cache(maxsize=20_000)
def _traits(text: str) -> bytes:
    length = max(len(text), 1)
    if length > 80:
        text = text[:40] + text[-40:]
    shares = [sum(map(test, text)) / max(len(text), 1) for test in (str.isdigit, str.isalpha, str.isupper)]
    flags = [text[:1].isupper(), text[:1].islower(), *(pattern.search(text) is not None for pattern in _PATTERNS)]
    return bytes(int(255 * value) for value in (length / (length + 6), *shares, *flags))


@lru_cache(maxsize=20_000)
def label_traits(text: str) -> tuple[bool, ...]:
    """Whether the text starts as a caption, a note or a footer does."""
    return tuple(label.match(text) is not None for label in _LABELS)


def reading_order(words: Sequence[Word]) -> list[int]:
    """The indices of one cell's words, line by line, each line in the direction of its script."""
    if len(words) < 2:
        return list(range(len(words)))
    if not _are_turned(words):
        return _upright_order(words)
    boxes = [word.box for word in words]
    upwards = _upright_order(
        [Word(w.text, (-y1, x0, -y0, x1)) for w, (x0, y0, x1, y1) in zip(words, boxes, strict=True)]
    )
    # Turned text mostly reads upwards. Boxes cannot tell, but the place of a capital may, and CJK text reads down.
    first, last = words[upwards[0]].text, words[upwards[-1]].text
    return upwards[::-1] if (first[:1].islower() and last[:1].isupper()) or _UNSPACED.match(first) else upwards


def _are_turned(words: Sequence[Word]) -> bool:
    """Whether the words that are long enough to tell are all higher than wide."""
    boxes = [word.box for word in words if len(word.text) >= _SHORTEST_TURNED]
    return bool(boxes) and all(bottom - top > _TURNED_SHAPE * (right - left) for left, top, right, bottom in boxes)


def _upright_order(words: Sequence[Word]) -> list[int]:
    lines: list[tuple[float, float, list[int]]] = []  # top, bottom, members
    # Tall words found the lines, so that raised figures, dots and dashes join one instead of starting their own.
    # What is far taller than the longest word, such as a brace or a signature, would make one line of several.
    heights = [word.box[3] - word.box[1] for word in words]
    letters = [len(word.text.strip(".·…-–—_ ")) for word in words]
    tallest = _TALLEST_FOUNDER * max(zip(letters, heights, strict=True))[1]
    for index in sorted(range(len(words)), key=lambda i: (heights[i] > tallest, -heights[i], words[i].box)):
        _, top, _, bottom = words[index].box
        overlap, members = max(
            ((min(bottom, low) - max(top, high), members) for high, low, members in lines),
            key=lambda candidate: candidate[0],
            default=(-1.0, []),
        )
        if members and overlap >= _needed_overlap(min(bottom - top, heights[members[0]]), words[members[0]]):
            members.append(index)
        else:
            lines.append((top, bottom, [index]))
    lines.sort(key=lambda line: line[0] + line[1])
    return [index for _, _, members in lines for index in _along_line(members, words)]


def _needed_overlap(height: float, founder: Word) -> float:
    line_height = founder.box[3] - founder.box[1]
    return -0.15 * line_height if height < 0.35 * line_height else 0.4 * height


def _direction(text: str) -> str:
    """'R' or 'L' by the first letter, and '' for figures and signs."""
    strong = (kind[-2:] for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL"))
    return {"L": "L", "R": "R", "AL": "R", "": ""}[next(strong, "")]


def _along_line(members: list[int], words: Sequence[Word]) -> list[int]:
    members = sorted(members, key=lambda index: words[index].box[0] + words[index].box[2])
    if all(words[index].text.isascii() for index in members):
        return members
    directions = [_direction(words[index].text) for index in members]
    main, other = ("R", "L") if directions.count("R") >= max(directions.count("L"), 1) else ("L", "R")
    if main == "R":
        members, directions = members[::-1], directions[::-1]
    # A run of words in the other script keeps its own direction.
    for run in re.finditer(f"{other}[{other} ]*{other}", "".join(direction or " " for direction in directions)):
        members[run.start() : run.end()] = members[run.start() : run.end()][::-1]
    return members


def _joint(before: Word, after: Word) -> str:
    """No space before a raised or lowered figure, or in CJK text. Beside that, a space only if the print shows it."""
    if _RAISED_OR_LOWERED.fullmatch(after.text.strip()) and after.box[0] > before.box[0]:
        return ""
    unspaced = bool(_UNSPACED.match(before.text.strip()[-1])) + bool(_UNSPACED.match(after.text.strip()[0]))
    height = max(word.box[3] - word.box[1] for word in (before, after))
    return " " if not unspaced or (unspaced == 1 and after.box[0] - before.box[2] > 0.3 * height) else ""


def join_words(words: Sequence[Word]) -> str:
    """The text of words in reading order, without dot leaders, and with no space between CJK characters."""
    if len(words) == 1 and words[0].text[-1:].isalnum():  # most cells
        return words[0].text.strip()
    words = [word for word in words if word.text.strip()]
    joined = words[0].text.strip() if words else ""
    for before, word in pairwise(words):
        joined += _joint(before, word) + word.text.strip()
    if _LEADER.fullmatch(joined.replace(" ", "")):  # alone, a few dots mean "not available"
        return joined if len(joined.replace(" ", "")) <= 4 else ""
    return _TRAILING_LEADER.sub("", joined)
