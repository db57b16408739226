"""A page's connected components, sorted into letters, phrases, rules and drawings. Nothing is read.

They are the table finder's input, so a change to what they are needs a new feature version of that model.
"""

from __future__ import annotations

from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from tablegraph.blobs import Blobs, Indices, inked_rows, labels_at, paint
from tablegraph.preprocess.ink import FAINTEST_FILL, separate_ink
from tablegraph_data.geometry import TRANSPOSED, Boxes, centres, heights, hulls_by_label, padded, widths
from tablegraph_data.table import Image

FIRST_LOOK_PIXELS = 2_400_000  # a page at 150 dpi
TYPESET_SCALE = 0.8  # a page rendered from type is sharp enough at 120 dpi; at 100, thin dark headers are lost
WORKING_UNITS = (5, 15)  # letters outside this range of heights get a second look, at another scale
MOST_SPECKS = 2000
AMPLE_INK, AMPLE_LETTERS = 15_000, 60  # with so many pixels of ink, a quarter of the page may hold enough letters

# Lengths are in units: heights of a typical letter.
SHORTEST_RULE = (6.0, 2.8)  # across, down
RULE_GAP = 1.8  # a rule may pause between columns
WORD_GAP = 0.4
PHRASE_GAP = 1.3
TALLEST_LETTER = 3.5
SMALLEST_PHRASE = 0.7


class Components:
    """Every box and the unit are in the pixels of the given image, though the work is done on a smaller copy."""

    def __init__(self, image: Image, is_typeset: bool = False) -> None:
        self.height, self.width = image.shape
        self._scale = min(TYPESET_SCALE if is_typeset else 1.0, (FIRST_LOOK_PIXELS / image.size) ** 0.5)
        self._ink = separate_ink(image, self._scale)
        unit = _letter_height(self._ink.mask, is_shrunk=self._scale < 1)
        if unit > WORKING_UNITS[1] or (unit < WORKING_UNITS[0] and self._scale < 1):
            self._scale = min(1.0, self._scale * 9 / unit)
            self._ink = separate_ink(image, self._scale)
            unit = _letter_height(self._ink.mask)
        ink = self._ink.mask
        self.unit = unit / self._scale
        self._across = _runs_across(ink, max(SHORTEST_RULE[0] * unit, 45))
        self._down = _runs_down(ink, SHORTEST_RULE[1] * unit)
        self._rules = cv2.dilate(self._across | self._down, np.ones((3, 3), np.uint8))
        text = cv2.subtract(ink, self._rules)
        self._rows = inked_rows(text)
        self._pieces = pieces = Blobs(text[self._rows])
        blobs = _with_all_rows(pieces.boxes, self._rows) / self._scale
        is_large = heights(blobs) > TALLEST_LETTER * self.unit
        is_sliver = (widths(blobs) < 0.3 * self.unit) & (heights(blobs) > 1.8 * self.unit)  # of a broken rule
        self.drawings = blobs[is_large & (widths(blobs) > TALLEST_LETTER * self.unit)]
        self._is_letter = ~is_large & ~is_sliver & (heights(blobs) >= 0.5 * self.unit)
        self.letters = blobs[self._is_letter]
        self.marks = blobs[heights(blobs) < 0.5 * self.unit]  # dots, dashes and specks
        self._blobs = blobs

    @cached_property
    def rules_across(self) -> Boxes:
        """With the upper and lower edges of fills, which part rows as a rule does, and with pale hairlines."""
        steps = np.zeros_like(self._ink.paper)
        steps[1:-2] = cv2.absdiff(self._ink.paper[3:], self._ink.paper[:-3]) > FAINTEST_FILL
        steps |= self._ink.faint
        # Closing joins the edges of fills over white borders between cells.
        steps = np.asarray(cv2.morphologyEx(steps, cv2.MORPH_CLOSE, np.ones((1, 5), np.uint8)))
        rules = _runs_across(steps, 2 * SHORTEST_RULE[0] * self.unit * self._scale)
        rules |= self._across
        rows, bridge = inked_rows(rules), np.ones((1, int(RULE_GAP * self.unit * self._scale) | 1), np.uint8)
        boxes = _outlines(cv2.morphologyEx(rules[rows], cv2.MORPH_CLOSE, bridge))
        return _with_all_rows(boxes, rows) / self._scale

    @cached_property
    def rules_down(self) -> Boxes:
        return _outlines(self._down) / self._scale

    @cached_property
    def frames(self) -> Boxes:
        """Boxes around rules that meet one another."""
        boxes = _outlines(self._rules) / self._scale
        return boxes[(widths(boxes) > 8 * self.unit) & (heights(boxes) > 3 * self.unit)]

    @cached_property
    def phrase_of_letter(self) -> Indices:
        """An index into `phrases`, or -1 for a stray comma or speck."""
        chain = np.unique(self._chains(self.letters, PHRASE_GAP, self._down, self.marks), return_inverse=True)[1]
        boxes = hulls_by_label(self.letters, chain)
        is_phrase = np.maximum(widths(boxes), heights(boxes)) > SMALLEST_PHRASE * self.unit
        return np.where(is_phrase, np.cumsum(is_phrase) - 1, -1)[chain]

    @cached_property
    def phrases(self) -> Boxes:
        """Runs of text on one line, which end at a wide gap or a rule."""
        in_phrase = self.phrase_of_letter >= 0
        return hulls_by_label(self.letters[in_phrase], self.phrase_of_letter[in_phrase])

    def letter_tones(self) -> NDArray[np.float64]:
        """[3, letter], from 0 to 1: how much of its box is ink, how strong that is, and how light its ground."""
        pieces, chosen, ink = self._pieces, self._is_letter, self._ink
        ground = ink.ground[self._rows[pieces.middle[chosen]] // 4, pieces.centre[chosen] // 4]
        filled = pieces.area[chosen] / (pieces.width * pieces.height)[chosen]
        return np.stack([filled, pieces.peak(ink.strength[self._rows])[chosen] / 255, ground / 255])

    def is_sideways(self) -> bool:
        """Whether letters line up into words down the page rather than across it."""
        blobs = self._blobs[np.maximum(widths(self._blobs), heights(self._blobs)) >= 0.5 * self.unit]
        blobs = blobs[np.minimum(widths(blobs), heights(blobs)) < TALLEST_LETTER * self.unit]

        def length_of_words(letters: Boxes, walls: Image) -> float:
            words = hulls_by_label(letters, self._chains(letters, WORD_GAP, walls, letters[:0]))
            return float(
                widths(words)[(widths(words) > 2.2 * heights(words)) & (heights(words) > 0.7 * self.unit)].sum()
            )

        across = length_of_words(blobs, self._down)
        if across > 0.4 * widths(blobs).sum():
            return False
        return length_of_words(blobs[:, TRANSPOSED], self._across.T) > 2 * across + 6 * self.unit

    def _chains(self, letters: Boxes, gap: float, walls: Image, marks: Boxes) -> Indices:
        """A label shared by letters whose middle bands come within `gap` of each other, or of a mark after one."""
        unit = self.unit * self._scale
        bands = padded(letters * self._scale, gap * unit / 2, 0)
        bands[:, [1, 3]] += heights(bands)[:, None] * [0.3, -0.3]
        canvas = paint(walls.shape, bands + [0, 0, 1, 1])
        x, y = (marks[:, :2] * self._scale - [0.15 * unit, 0]).clip(0).astype(int).T
        raised = (y - 0.4 * unit).clip(0).astype(int)  # a full stop lies below the band
        y = np.where(canvas[y, x], y, raised)
        bridges = np.stack([x, y, marks[:, 2] * self._scale + gap * unit / 2, y + 1], axis=1)
        canvas |= paint(walls.shape, bridges[(canvas[y, x] > 0) & (widths(marks) < 2 * self.unit)])
        cv2.subtract(canvas, walls, canvas)
        x, y = (centres(letters) * self._scale).astype(int).T
        return labels_at(canvas, y, x)


def _with_all_rows(boxes: NDArray, rows: Indices) -> Boxes:
    """Boxes that were found among some `rows` of an image, in the whole of it."""
    x0, y0, x1, y1 = boxes.astype(np.intp).T
    return np.stack([x0, rows[y0], x1, rows[y1 - 1] + 1], axis=1, dtype=np.float64)


def _outlines(mask: NDArray) -> Boxes:
    """A box round each piece of the mask; faster than `Blobs` where it is nearly empty."""
    contours, links = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    contours = [contour for index, contour in enumerate(contours) if links[0, index, 3] < 0]  # not the holes
    boxes = np.array([cv2.boundingRect(contour) for contour in contours], np.float64).reshape(-1, 4)
    return np.hstack([boxes[:, :2], boxes[:, :2] + boxes[:, 2:]])


def _letter_height(ink: Image, is_shrunk: bool = False) -> float:
    """The median height of blobs, in which specks count for little and frames for nothing."""
    is_ample = not is_shrunk and cv2.countNonZero(ink) > AMPLE_INK
    strips = [np.hstack([ink[:, x : x + 40] for x in range(0, ink.shape[1], 160)])] if is_ample else []
    for sample in (*strips, ink):
        blobs = Blobs(sample[inked_rows(sample)]).boxes.astype(np.float64)
        shaped = (heights(blobs) >= 4) & (widths(blobs) < 5 * heights(blobs)) & (heights(blobs) < 5 * widths(blobs))
        if len(sizes := np.sort(heights(blobs)[shaped])) >= AMPLE_LETTERS:
            break
    if is_shrunk and len(blobs) > max(MOST_SPECKS, 50 * len(sizes)):
        return float(np.median(heights(blobs)))  # the small print of a huge image has shrunk to specks
    if not len(sizes):
        return 9.0
    weights = np.cumsum(np.minimum(sizes, 2 * np.percentile(sizes, 90, method="lower")))
    return float(sizes[np.searchsorted(weights, weights[-1] / 2)])


def _runs_across(ink: Image, length: float) -> Image:
    """Few rows hold a long run, and every fourth column shows which."""
    kernel = np.ones((1, max(int(length) // 4, 1)), np.uint8)
    rows = cv2.erode(np.ascontiguousarray(ink[:, ::4]), kernel, borderValue=0).any(axis=1)
    runs = np.zeros_like(ink)
    if rows.any():
        runs[rows] = _long_runs(ink[rows], length, 1)
    return runs


def _runs_down(ink: Image, length: float) -> Image:
    """The same for columns."""
    kernel = np.ones((max(int(length) // 4, 1), 1), np.uint8)
    columns = np.flatnonzero(cv2.erode(ink[::4], kernel, borderValue=0).max(axis=0))
    runs = np.zeros_like(ink)
    if len(columns):
        part = np.s_[:, columns[0] : columns[-1] + 1]
        runs[part] = _long_runs(ink[part], 1, length)
    return runs


def _long_runs(ink: Image, across: float, down: float) -> Image:
    kernel = np.ones((int(down) | 1, int(across) | 1), np.uint8)
    return np.asarray(cv2.morphologyEx(ink, cv2.MORPH_OPEN, kernel, borderValue=0))
