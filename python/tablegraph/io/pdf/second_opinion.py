"""Settles what a word says where the text layer and OCR both have a reading."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, pairwise, repeat
from typing import NamedTuple

from tablegraph.io.pdf.characters import UNKNOWN
from tablegraph.io.pdf.overlaps import overlapping
from tablegraph_data.table import Word, box_array

SURE = 0.9  # OCR that is less sure than this overrules nothing
DOUBT = 0.5  # the confidence of a word whose readings differ
SAME_WORD = 0.4  # of the smaller of two boxes
LONGEST_LIGATURE = 3

_LOOK_ALIKE = str.maketrans("il|oο−–—‐×’‘“”", "11100----x''\"\"")
_DASHES = str.maketrans("−–", "--")  # which of them a glyph is read as depends on its neighbours
_FIGURE = re.compile(r"[-+−(]?[$€£¥]?\d+([.,' ]\d+)*[%)]?")


class Piece(NamedTuple):
    """One glyph of a word."""

    text: str
    suspect: int  # 0 for a sound glyph, and otherwise a number that all its occurrences share


Spelling = list[Piece]


def with_suspects_settled(words: list[Word], spellings: list[Spelling], readings: list[Word]) -> list[Word]:
    """The layer's words, with each suspect glyph as OCR reads it, in that word or in the others that have it."""
    places = []
    votes: dict[int, Counter[str]] = defaultdict(Counter)
    for ours, theirs in _groups(words, readings):
        spelling, read = [piece for index in ours for piece in spellings[index]], [readings[index] for index in theirs]
        seen = _seen(spelling, _text(read).translate(_DASHES))
        places.append((ours, read, seen))
        if seen and _confidence(read) >= SURE:
            for piece, text in zip(spelling, seen, strict=True):
                votes[piece.suspect][text] += 1
    settled = []
    for ours, read, seen in places:
        own = iter(seen or repeat(None))
        mended = [_mended(words[index], spellings[index], own, _confidence(read), votes) for index in ours]
        is_lost = any(UNKNOWN in word.text for word in mended)
        is_all_suspect = all(piece.suspect for index in ours for piece in spellings[index])
        is_sure = _confidence(read) >= SURE
        if ours and read and not seen and is_all_suspect and (is_lost or is_sure):
            settled += read
        else:
            settled += map(_doubted, read) if is_lost and is_sure else mended
    return settled


def with_transcript_heard(readings: list[Word], transcript: list[Word]) -> list[Word]:
    """Our own reading of a scan, and that of its old OCR where ours is doubtful."""
    settled = []
    for our_indices, their_indices in _groups(readings, transcript):
        ours, theirs = [readings[i] for i in our_indices], [transcript[i] for i in their_indices]
        if not theirs:
            settled += ours
        elif not ours:
            settled += [_doubted(word) for word in theirs if any(map(str.isalnum, word.text))]
        elif _text(ours) == _text(theirs):
            settled += [replace(word, confidence=max(word.confidence, SURE)) for word in ours]
        elif _confidence(ours) >= SURE:
            are_rival_figures = _FIGURE.fullmatch(_text(theirs)) and _folded(_text(ours)) != _folded(_text(theirs))
            settled += map(_doubted, ours) if are_rival_figures else ours
        else:
            # The layer may be in a script that our OCR does not know.
            is_ours_better = (_confidence(ours) >= DOUBT and _text(theirs).isascii()) or UNKNOWN in _text(theirs)
            settled += map(_doubted, ours if is_ours_better else theirs)
    return settled


def _groups(ours: list[Word], theirs: list[Word]) -> list[tuple[list[int], list[int]]]:
    """The indices of the words that share a place, from left to right. Either side of a group may be empty."""
    words = ours + theirs
    parent = list(range(len(words)))

    def root(index: int) -> int:
        while parent[index] != index:
            index = parent[index]
        return index

    pairs = overlapping(box_array(ours).astype(float), box_array(theirs).astype(float), SAME_WORD)
    for first, second in zip(*pairs, strict=True):
        parent[root(first)] = root(len(ours) + second)
    found: dict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for index in sorted(range(len(words)), key=lambda index: words[index].box[0]):
        side = index >= len(ours)
        found[root(index)][side].append(index - side * len(ours))
    return sorted(found.values(), key=lambda group: min(group[0], default=len(ours)))


def _seen(spelling: Spelling, reading: str) -> list[str] | None:
    """What OCR made of each glyph, if it agrees on all that are not suspect."""
    lengths = [len(_folded(piece.text)) for piece in spelling]
    suspects = [index for index, piece in enumerate(spelling) if piece.suspect]
    if len(suspects) == 1:  # it may be a ligature
        lengths[suspects[0]] += len(reading) - sum(lengths)
    if not suspects or sum(lengths) != len(reading) or not 0 < lengths[suspects[0]] <= LONGEST_LIGATURE:
        return None
    parts = [reading[start:stop] for start, stop in pairwise(accumulate(lengths, initial=0))]
    agrees = [_folded(part) == _folded(piece.text) for part, piece in zip(parts, spelling, strict=True)]
    if not all(agreed or piece.suspect for agreed, piece in zip(agrees, spelling, strict=True)):
        return None
    return [piece.text.strip() if agreed else part for piece, part, agreed in zip(spelling, parts, agrees, strict=True)]


def _mended(
    word: Word, spelling: Spelling, seen: Iterator[str | None], confidence: float, votes: dict[int, Counter[str]]
) -> Word:
    """`seen` is this word's own reading of each glyph, which has that `confidence`. `votes` are all sure readings."""
    text, confidences = "", [word.confidence]
    for piece, own in zip(spelling, seen, strict=False):
        claimed, tally = piece.text.strip(), votes[piece.suspect]
        if not piece.suspect or own == claimed or tally[claimed] > tally.total() / 2:
            chosen, how_sure = claimed, 1.0
        elif own and (confidence >= SURE or (UNKNOWN in claimed and len(tally) != 1)):
            chosen, how_sure = own, confidence
        elif len(tally) == 1:
            chosen = next(iter(tally))
            how_sure = SURE if own in (None, chosen) else DOUBT
        else:
            chosen, how_sure = claimed, 0.0 if UNKNOWN in claimed else DOUBT
        text += piece.text.replace(claimed, chosen)
        confidences.append(how_sure)
    is_unchanged = text == "".join(piece.text for piece in spelling)  # the word's own text may be in another order
    return replace(word, text=word.text if is_unchanged else text, confidence=min(confidences))


def _folded(text: str) -> str:
    """One character for each, the same for those that look alike."""
    bases = (unicodedata.normalize("NFKD", character)[0].lower()[0] for character in text if not character.isspace())
    return "".join(bases).translate(_LOOK_ALIKE)


def _text(words: list[Word]) -> str:
    return "".join("".join(word.text for word in words).split())


def _confidence(words: list[Word]) -> float:
    return min((word.confidence for word in words), default=0.0)


def _doubted(word: Word) -> Word:
    return replace(word, confidence=min(word.confidence, DOUBT))
