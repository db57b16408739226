"""Variations of a labelled table that keep its labels true, and the windows that large tables are trained in."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from tablegraph.structure.frame import Floats, repair_boxes
from tablegraph.structure.relations import word_spans
from tablegraph_data.generator.dice import Dice
from tablegraph_data.generator.fonts import Family, find_families
from tablegraph_data.generator.surroundings import surround
from tablegraph_data.geometry import centred_in, centres, hull
from tablegraph_data.table import Example, Image, box_array

_EMS = 9, 40  # pixels; the sizes of type that text around a table may have


@dataclass
class Sample:
    """An example as arrays with a row for each word."""

    image: Image
    boxes: Floats
    texts: list[str]
    spans: NDArray[np.int32]  # [relation, word, 2], as from `word_spans`
    header: NDArray[np.int32]  # 1, 0, or -1 where the label does not say
    repaired_boxes: int

    @classmethod
    def of(cls, example: Example) -> Sample:
        table = example.table
        boxes, repaired = repair_boxes(box_array(table.words), example.image.shape)
        spans = word_spans(table)
        header = np.array([-1 if cell.header is None else cell.header for cell in table.cells] + [-1], np.int32)
        texts = [word.text for word in table.words]
        return cls(example.image, boxes, texts, spans, header[spans[0, :, 0]], example.repaired_boxes + repaired)

    def keep(self, chosen: NDArray[np.bool_]) -> Sample:
        """Only the chosen words, unless there are none."""
        if not chosen.any():
            return self
        texts = [text for text, kept in zip(self.texts, chosen, strict=True) if kept]
        return replace(
            self, boxes=self.boxes[chosen], texts=texts, spans=self.spans[:, chosen], header=self.header[chosen]
        )

    @property
    def word_height(self) -> float:
        return float(np.median(self.boxes[:, 3] - self.boxes[:, 1]))

    @property
    def outside(self) -> NDArray[np.int32]:
        """0 for a word in a cell and 1 for one beyond all cells. One that the label merely missed is neither, -1."""
        in_cell = self.spans[0, :, 0] >= 0
        boxes = self.boxes.astype(np.float64)
        among_cells = centred_in(boxes, hull(boxes[in_cell])) if in_cell.any() else False
        return np.where(in_cell, 0, np.where(among_cells, -1, 1)).astype(np.int32)


def window(sample: Sample, max_words: int, random: np.random.Generator) -> Sample:
    """A random run of whole rows with at most `max_words`; of whole columns too, where rows are very long."""
    for relation, most in ((2, max_words // 4), (1, max_words)):
        lines, rows = sample.spans[relation, :, 0], sample.spans[1, :, 0]
        counted = rows == np.bincount(rows + 1).argmax() - 1 if relation == 2 else lines >= 0
        if len(sample.texts) <= max_words or counted.sum() <= most:
            continue
        ordered = np.sort(lines[counted])
        # The start of a table, with its header or stub, has the most to teach.
        start = int(np.clip(random.integers(-len(ordered) // 2, len(ordered)), 0, len(ordered) - most))
        after = ordered[start + most] if start + most < len(ordered) else lines.max() + 1
        chosen = (lines >= (ordered[start - 1] + 1 if start else 0)) & (lines < after)
        if relation == 1 and chosen.any():  # the text above the first row, or below the last, comes with that row
            y, in_cell = centres(sample.boxes)[:, 1], lines >= 0
            chosen |= ~in_cell & (y > y[chosen].max() if after > lines.max() else (y < y[chosen].min()) & (start == 0))
        sample = sample.keep(chosen)
    if len(sample.texts) > max_words:  # one cell of very many words, or a heap of strays
        distance = np.abs(centres(sample.boxes) - centres(sample.boxes)[random.integers(len(sample.texts))]).sum(axis=1)
        sample = sample.keep(np.argsort(np.argsort(distance)) < max_words)
    return sample


@cache
def _families() -> list[Family]:
    return [family for families in find_families([]).values() for family in families]


def surrounded(sample: Sample, random: np.random.Generator) -> Sample:
    """With a caption, notes or running text around it, or else only generated tables would ever have them."""
    sizes = sample.boxes[:, 3] - sample.boxes[:, 1]
    is_line_high = np.median(np.abs(sizes - sample.word_height)) < 0.02 * sample.word_height
    em = int(np.clip(sample.word_height * (0.9 if is_line_high else 1.25), *_EMS))
    dice, (height, width) = Dice(int(random.integers(2**62))), sample.image.shape
    around = surround(dice, sample.image, (0, 0, width, height), dice.pick(_families()), em)
    added, moved = (0, len(around.texts)), sample.boxes + np.array(around.shift * 2, np.float32)
    return replace(
        sample,
        image=around.image,
        boxes=np.vstack([moved, around.line_boxes if is_line_high else around.ink_boxes]),
        texts=sample.texts + around.texts,
        spans=np.pad(sample.spans, ((0, 0), added, (0, 0)), constant_values=-1),
        header=np.pad(sample.header, added, constant_values=-1),
    )


def augment(sample: Sample, random: np.random.Generator) -> Sample:
    """Make a stored table look like another one of its kind, as other OCR might have read it."""
    for chance, change in (
        (0.5, _cut_rows),
        (0.3, _cut_columns),
        (0.15, _join_phrases),
        (0.1, _miss_words),
        (0.6, _vary_boxes),
        (0.3, _vary_tone),
    ):
        if random.random() < chance:
            sample = change(sample, random)
    return replace(sample, texts=[""] * len(sample.texts)) if random.random() < 0.04 else sample


def _cut_rows(sample: Sample, random: np.random.Generator) -> Sample:
    return _cut_lines(sample, 1, random)


def _cut_columns(sample: Sample, random: np.random.Generator) -> Sample:
    return _cut_lines(sample, 2, random)


def _cut_lines(sample: Sample, relation: int, random: np.random.Generator) -> Sample:
    """Cut a strip of whole rows or columns out of the image, between two borders that nothing crosses."""
    axis = 2 - relation
    first, last = sample.spans[relation].T
    start, end = sample.boxes[:, axis], sample.boxes[:, axis + 2]
    body = sample.spans[1, sample.header == 1, 1].max(initial=0) + 1 if relation == 1 else 1
    lines = np.unique(first[first >= body])[:, None]
    before = np.where((last < lines) & (first >= 0), end, -np.inf).max(axis=1, initial=-np.inf)
    after = np.where(first >= lines, start, np.inf).min(axis=1, initial=np.inf)
    crossed = ((first < lines) & (last >= lines)).any(axis=1)
    borders = np.rint((before + after)[~crossed & (after > before - 2) & np.isfinite(before)] / 2).astype(int)
    if len(borders) < 2:
        return sample
    low, high = np.sort(random.choice(borders, 2, replace=False))
    middle = (start + end) / 2
    boxes = sample.boxes.copy()
    boxes[middle >= high, axis::2] -= high - low
    image = np.delete(sample.image, np.s_[low:high], axis=1 - axis)
    return replace(sample, image=image, boxes=boxes).keep((middle < low) | (middle >= high))


def _join_phrases(sample: Sample, random: np.random.Generator) -> Sample:
    boxes, texts, cells = sample.boxes.copy(), list(sample.texts), sample.spans[0, :, 0]
    height, y = sample.word_height, centres(boxes)[:, 1]
    gap = boxes[1:, 0] - boxes[:-1, 2]
    continues = (cells[1:] == cells[:-1]) & (gap > -1) & (gap < height) & (np.abs(np.diff(y)) < height / 2)
    continues &= random.random(len(gap)) < random.choice([0.2, 1.0])
    for word in np.flatnonzero(continues)[::-1]:
        boxes[word, :2], boxes[word, 2:] = boxes[word : word + 2, :2].min(0), boxes[word : word + 2, 2:].max(0)
        texts[word] += " " + texts[word + 1]
    return replace(sample, boxes=boxes, texts=texts).keep(np.concatenate([[True], ~continues]))


def _miss_words(sample: Sample, random: np.random.Generator) -> Sample:
    return sample.keep(random.random(len(sample.texts)) > 0.03)


def _vary_boxes(sample: Sample, random: np.random.Generator) -> Sample:
    """Shrink the boxes to their ink, as our OCR draws them, and sometimes loosen them again, as other OCR does."""
    boxes = sample.boxes.copy()
    for box, (left, top, right, bottom) in zip(boxes, np.rint(boxes).astype(int).tolist(), strict=True):
        crop = sample.image[top:bottom, left:right]
        if crop.size > 4:
            ink = cv2.threshold(crop, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
            if crop.shape[1] > crop.shape[0] > 8:  # a rule that touches the box is no part of the word
                ink[-2:][ink[-2:].all(axis=1)] = 0
            x, y, width, height = cv2.boundingRect(ink)
            if width:
                box[:] = left + x, top + y, left + x + width, top + y + height
    if random.random() < 0.35:
        padding = random.uniform(0, 0.2, 2)[[0, 1, 0, 1]] * [-1, -1, 1, 1]
        boxes += (padding + random.normal(0, 0.05, boxes.shape)) * sample.word_height
    return replace(sample, boxes=repair_boxes(boxes, sample.image.shape)[0])


def _vary_tone(sample: Sample, random: np.random.Generator) -> Sample:
    ink, paper = random.uniform(0, 70), random.uniform(200, 255)
    tones = ink + (paper - ink) * np.linspace(0, 1, 256) ** random.uniform(0.6, 1.8)
    return replace(sample, image=np.asarray(cv2.LUT(sample.image, tones.astype(np.uint8)), np.uint8))
