"""Words for labels that give only cell boxes: found once, cached, and assigned by overlap."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Sequence

import numpy as np

from tablegraph_data.cache import cache_path, new_cache_file
from tablegraph_data.geometry import areas, shared_area
from tablegraph_data.table import Box, Image, Table, Word, box_array

FindWords = Callable[[Image], list[Word]]

MIN_OVERLAP = 0.3  # of the word's area
_WORDS_AT_ONCE = 256


def cached_words(image: Image, find_words: FindWords | None) -> list[Word] | None:
    """None if the image is not in the cache and there is nothing to read it with."""
    digest = hashlib.sha256(np.ascontiguousarray(image).data).hexdigest()
    path = cache_path("words-v2", f"{digest[:32]}-{image.shape[1]}x{image.shape[0]}.json")
    try:
        entries = json.loads(path.read_bytes())
        return [Word(text, (x0, y0, x1, y1), None, confidence) for text, x0, y0, x1, y1, confidence in entries]
    except (OSError, ValueError, TypeError):  # a missing or damaged entry is made afresh
        if find_words is None:
            return None
    entries = [(word.text, *map(float, word.box), float(word.confidence)) for word in find_words(image)]
    with new_cache_file(path) as file:
        file.write(json.dumps(entries).encode())
    return cached_words(image, None)


def assign_by_overlap(table: Table) -> None:
    """Links each word, in place, to the cell whose box covers most of it."""
    for word, cell in zip(table.words, covering_boxes(table.words, [cell.box for cell in table.cells]), strict=True):
        word.cell = cell


@np.errstate(all="ignore")  # a word with a box that is not finite is covered by nothing
def covering_boxes(words: list[Word], boxes: Sequence[Box | None]) -> list[int | None]:
    """For each word, the index of the box that covers most of it."""
    numbers = np.array([number for number, box in enumerate(boxes) if box is not None], np.intp)
    regions = np.array([box for box in boxes if box is not None], np.float32).reshape(-1, 4)
    word_boxes = box_array(words)
    word_boxes[:, 2:] = np.maximum(word_boxes[:, 2:], word_boxes[:, :2] + 0.5)  # a dash may have no height
    chosen: list[int | None] = [None] * len(words)
    from_the_top = np.argsort(word_boxes[:, 1])
    for start in range(0, len(words), _WORDS_AT_ONCE):  # a band at a time, so that the cost stays near linear
        band = from_the_top[start : start + _WORDS_AT_ONCE]
        own = word_boxes[band]
        top, bottom = np.fmin.reduce(own[:, 1]), np.fmax.reduce(own[:, 3])
        near = np.flatnonzero((regions[:, 3] > top) & (regions[:, 1] < bottom))
        if near.size == 0:
            continue
        overlap = shared_area(own[:, None], regions[near])  # [word, region]
        is_covered = overlap.max(axis=1) >= MIN_OVERLAP * areas(own)
        best = numbers[near[overlap.argmax(axis=1)]]
        for word, number in zip(band[is_covered].tolist(), best[is_covered].tolist(), strict=True):
            chosen[word] = number
    return chosen
