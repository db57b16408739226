"""The records of the original TIES. Their vertex and word-length limits are read off each record's own sizes."""

from __future__ import annotations

import math
import sys
from collections import Counter

import numpy as np

from tablegraph_data.checks import checked
from tablegraph_data.loaded import Loaded, decode_image
from tablegraph_data.problems import DataError, Problem, unusable
from tablegraph_data.records.features import REWRITE, Features
from tablegraph_data.records.ties_grid import MATRIX_KEYS, recover_table
from tablegraph_data.table import Example, Word

TIES_KEYS = ("global_features", "vertex_features", "vertex_text", *MATRIX_KEYS)
CANVAS = (768, 1366)
CATEGORIES = range(100)  # the paper has 1 to 4
VERTEX_VALUES = 5  # x0, y0, x1, y1, word length


def decode_ties(features: Features) -> Loaded[Example]:
    """Raises DataError if the record is unusable."""
    origin = features.origin
    features.require("image", *TIES_KEYS)
    values = {key: features.numbers(key) for key in ("image", *TIES_KEYS)}
    height, width, count = _global_features(values["global_features"], origin)
    if values["image"].size == math.prod(CANVAS) and height <= CANVAS[0] and width <= CANVAS[1]:
        height, width = CANVAS  # the sizes may be those from before padding
    limit = _vertex_limit(values)
    if problems := _size_problems(values, (height, width), limit, origin):
        raise DataError(*problems)

    vertices = values["vertex_features"].reshape(limit, VERTEX_VALUES)
    if count > limit or vertices[count:].any():
        filled = int(vertices.any(axis=1).sum())
        raise unusable(origin, "global_features", f"the word count of vertex_features, {filled}", str(count), REWRITE)
    texts = _texts(values["vertex_text"].reshape(limit, -1), count, origin)
    words = [
        Word(text, tuple(box)) for text, box in zip(texts, vertices[:count, :4].astype(float).tolist(), strict=True)
    ]
    table = recover_table(words, [values[key].reshape(limit, limit)[:count, :count] for key in MATRIX_KEYS], origin)

    pixels = values["image"].reshape(height, width)
    if not 0 <= pixels.min() <= pixels.max() <= 255:
        raise unusable(origin, "image", "grey values from 0 to 255", f"{pixels.min()} to {pixels.max()}", REWRITE)
    return checked(Example(decode_image(pixels, origin), table, origin, category=_category(values["global_features"])))


def _category(values: np.ndarray) -> int | None:
    """The optional fourth of the global features."""
    return next((int(value) for value in values[3:].astype(float).tolist() if value in CATEGORIES), None)


def _global_features(values: np.ndarray, origin: str) -> tuple[int, int, int]:
    if values.size not in (3, 4):
        expected = "3 or 4 values (height, width, word count, category)"
        raise unusable(origin, "global_features", expected, f"{values.size:,}", REWRITE)
    if not all(value >= 1 and value.is_integer() for value in values[:3].astype(float).tolist()):
        expected = "a height, width and word count of at least 1"
        raise unusable(origin, "global_features", expected, str(values[:3].tolist()), REWRITE)
    return int(values[0]), int(values[1]), int(values[2])


def _vertex_limit(values: dict[str, np.ndarray]) -> int:
    """The limit that most features agree on, so that the odd one out gets the blame."""
    votes = [values["vertex_features"].size // VERTEX_VALUES, *(math.isqrt(values[key].size) for key in MATRIX_KEYS)]
    return max(1, Counter(votes).most_common(1)[0][0])


def _size_problems(values: dict[str, np.ndarray], shape: tuple[int, int], limit: int, origin: str) -> list[Problem]:
    for_vertices = f"for {limit:,} vertices"
    needed = {
        "image": (math.prod(shape), f"for {shape[0]} x {shape[1]} pixels"),
        "vertex_features": (limit * VERTEX_VALUES, for_vertices),
        **dict.fromkeys(MATRIX_KEYS, (limit**2, for_vertices)),
    }
    problems = [
        Problem(origin, key, f"{size:,} values {reason}", f"{values[key].size:,}", REWRITE)
        for key, (size, reason) in needed.items()
        if values[key].size != size
    ]
    if (size := values["vertex_text"].size) % limit or size == 0:
        expected = f"equally many values for each of {limit:,} vertices"
        problems.append(Problem(origin, "vertex_text", expected, f"{size:,} in all", REWRITE))
    return problems


def _texts(codes: np.ndarray, count: int, origin: str) -> list[str]:
    is_character = (codes >= 0) & (codes <= sys.maxunicode) & ((codes < 0xD800) | (codes > 0xDFFF))
    if not is_character.all():
        raise unusable(origin, "vertex_text", "code points", str(codes[~is_character][0]), REWRITE)
    if codes[count:].any() or ((codes[:, :-1] == 0) & (codes[:, 1:] != 0)).any():
        expected = f"{count} words of {codes.shape[1]} values, each padded with zeros"
        raise unusable(origin, "vertex_text", expected, "text in the padding", REWRITE)
    return ["".join(map(chr, word)).rstrip("\0") for word in codes[:count].astype(int).tolist()]
