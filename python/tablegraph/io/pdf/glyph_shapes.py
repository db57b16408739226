"""Compares one sample of each glyph of each font with its stated meaning, so that OCR need only see the odd ones."""

from __future__ import annotations

import ctypes
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from functools import cache
from itertools import compress

import cv2
import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from numpy.typing import NDArray

from tablegraph.io.pdf.characters import UNKNOWN
from tablegraph.io.pdf.glyphs import Glyphs, Integers, quarter_turns
from tablegraph.preprocess.view import View
from tablegraph_data.geometry import Flags, map_boxes, padded
from tablegraph_data.pdf import PDFIUM_LOCK, PdfPage
from tablegraph_data.table import Image

Shapes = NDArray[np.float32]  # [..., pixel], each of mean 0 and length 1, so that a product is a likeness
Sort = tuple[str, str, int]  # one glyph of one font: the font's name, the text, and its rounded proportions

MODEL_FONTS = ("Helvetica", "Helvetica-Bold", "Times-Roman", "Times-Italic", "Courier")  # every viewer has them
DIGITS = "0123456789"
PLAIN = DIGITS + "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz#$%&()+-<=>?@"
LATIN_1 = "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖØÙÚÛÜÝÞßàáâãäåæçèéêëìíîïðñòóôõöøùúûüýþÿ¼½¾£¥§"
STOPS, WIDEST_STOP = ",.:;", 0.42  # in ems; they are too small to compare, but fonts of signs call < a comma
MODEL_SIZE = 24  # in pixels
SHAPE_SIDE = 12
UNITS_AN_EM = 1000  # in which PDFium measures glyphs
SLIM = 0.45  # a glyph that is slimmer or flatter than this is not stretched to a square
SQUARE = 0.05  # the sine of the slant up to which a glyph is checked
LEAST_LIKENESS = 0.4
# By how much a glyph is more like another character than like its own.
MOST_BEHIND = 0.25
DIGIT_DOUBT, DIGIT_ODD = 0.02, 0.1  # among digits: for a closer look, and at that look
SCRAMBLED_SHARE = 0.3  # of a font's glyphs; if more are odd, the rest only pass by chance


class ShapeCheck:
    """Remembers the glyphs of one document."""

    def __init__(self) -> None:
        self._is_odd: dict[Sort, bool] = {}

    def suspects(self, glyphs: Glyphs, is_cut: Flags, ink: View, enlarged: Callable[[Glyphs], View]) -> Integers:
        """0 for a sound glyph. One that has no meaning or looks wrong gets a number, the same wherever it occurs.

        `ink` shows the glyphs white on black. `enlarged` does so for one glyph, more sharply and at a cost.
        """
        sorts = list(zip(glyphs.fonts.tolist(), glyphs.texts.tolist(), _proportions(glyphs), strict=True))
        samples = {sort: index for index, sort in enumerate(sorts)}
        is_fair = (np.abs(glyphs.directions).min(axis=1, initial=1) < SQUARE) & ~is_cut
        fair = {sorts[index]: index for index in np.flatnonzero(is_fair).tolist()} if not is_fair.all() else samples
        new = {sort: index for sort, index in fair.items() if sort not in self._is_odd and len(sort[1]) == 1}
        for own, known in ((PLAIN, PLAIN), (LATIN_1, PLAIN + LATIN_1)):  # most tables need only the first
            if chosen := {sort: index for sort, index in new.items() if sort[1] in own}:
                sample = glyphs[np.array([*chosen.values()])]
                is_odd = _are_odd(_patches(sample, ink), sample, known, DIGIT_DOUBT)
                if is_odd.any():
                    closer = [glyphs[np.array([index])] for index in compress(chosen.values(), is_odd)]
                    patches = [_alone(one, enlarged(one)) for one in closer]
                    is_odd[is_odd] = _are_odd(patches, sample[is_odd], known, DIGIT_ODD)
                self._is_odd.update(zip(chosen, is_odd.tolist(), strict=True))
        if stops := {sort: index for sort, index in new.items() if sort[1] in STOPS}:
            sample = glyphs[np.array([*stops.values()])]
            lengths = ((sample.boxes[:, 2:] - sample.boxes[:, :2]) * np.abs(sample.directions)).sum(axis=1)
            self._is_odd.update(zip(stops, (lengths > WIDEST_STOP * sample.sizes).tolist(), strict=True))
        checked = Counter(sort[0] for sort in samples if sort in self._is_odd)
        odd = {sort for sort in samples if self._is_odd.get(sort)}
        odd_counts = Counter(font for font, _, _ in odd)
        scrambled = {font for font, count in odd_counts.items() if count > max(SCRAMBLED_SHARE * checked[font], 2)}
        odd |= {sort for sort in samples if sort[0] in scrambled or UNKNOWN in sort[1]}
        numbers = {sort: samples[sort] + 1 for sort in odd}
        return np.array([numbers.get(sort, 0) for sort in sorts] if odd else np.zeros(len(sorts)), np.int64)


def _proportions(glyphs: Glyphs) -> list[int]:
    """PDFium does not name glyphs, but two that are given one meaning seldom have the same box."""
    boxes = (glyphs.boxes - np.tile(glyphs.origins, 2)) / glyphs.sizes[:, None]
    return list(((boxes * UNITS_AN_EM).round().astype(np.int64) @ (4 * UNITS_AN_EM) ** np.arange(4)).tolist())


def _are_odd(patches: list[Image], glyphs: Glyphs, known: str, digit_margin: float) -> Flags:
    turns = quarter_turns(glyphs.directions).tolist()
    shapes = _shapes([np.rot90(patch, turn) if turn else patch for patch, turn in zip(patches, turns, strict=True)])
    likeness = (_models(known) @ shapes.T).max(axis=0).T  # [glyph, character]
    own = likeness[np.arange(len(glyphs)), [known.index(text) for text in glyphs.texts]]
    # Geometric typefaces draw an a as an o with a stem.
    own = np.where(glyphs.texts == "a", np.maximum(own, likeness[:, PLAIN.index("o")]), own)
    is_digit = np.array([text in DIGITS for text in glyphs.texts])
    is_other_digit = is_digit & (likeness[:, : len(DIGITS)].max(axis=1) - own > digit_margin)
    return np.asarray((own < LEAST_LIKENESS) | (likeness.max(axis=1) - own > MOST_BEHIND) | is_other_digit)


def _patches(glyphs: Glyphs, ink: View) -> list[Image]:
    boxes = map_boxes(glyphs.boxes, ink.matrix).round().clip(0).astype(int).tolist()
    return [ink.image[y0:y1, x0:x1] for x0, y0, x1, y1 in boxes]


def _alone(glyph: Glyphs, ink: View) -> Image:
    """One glyph's pixels, cut tight and without what its neighbours put into its box."""
    count, labels = cv2.connectedComponents((ink.image > ink.image.max() / 2).view(np.uint8))
    x0, y0, x1, y1 = padded(map_boxes(glyph.boxes, ink.matrix)[0], 1, 1).round().clip(0).astype(int)
    inside, everywhere = (np.bincount(part.ravel(), minlength=count) for part in (labels[y0:y1, x0:x1], labels))
    inside[0] = 0  # the paper
    is_own = (2 * inside > everywhere) | (inside == max(inside.max(), 1))
    return _trimmed(np.where(is_own[labels], ink.image, 0)[y0:y1, x0:x1])


def _trimmed(ink: Image) -> Image:
    x, y, width, height = cv2.boundingRect((ink > ink.max(initial=0) / 4).view(np.uint8))
    return ink[y : y + height, x : x + width]


def _shapes(patches: list[Image]) -> Shapes:
    frames = np.zeros((len(patches), SHAPE_SIDE + 2, SHAPE_SIDE + 2), np.float32)
    for frame, patch in zip(frames, patches, strict=True):
        if patch.size:
            height, width = patch.shape
            left, top = (int(SHAPE_SIDE / 2 * max(0, 1 - ratio / SLIM)) for ratio in (width / height, height / width))
            size = SHAPE_SIDE - 2 * left, SHAPE_SIDE - 2 * top
            frame[top + 1 : -top - 1, left + 1 : -left - 1] = cv2.resize(patch, size, interpolation=cv2.INTER_AREA)
    shapes = cv2.GaussianBlur(frames.reshape(-1, SHAPE_SIDE + 2), (3, 3), 0).reshape(len(patches), -1)
    shapes -= shapes.mean(axis=1, keepdims=True)
    return np.asarray(shapes / np.linalg.norm(shapes, axis=1, keepdims=True).clip(1e-6))


@cache
def _models(characters: str) -> Shapes:
    """[font, character, pixel]: how the characters look in the standard fonts."""
    pitch = 2 * MODEL_SIZE
    text = ctypes.create_string_buffer(f"{characters}\0".encode("utf-16-le"))
    places = (ctypes.c_float * (len(characters) - 1))(*range(pitch, pitch * len(characters), pitch))
    with PDFIUM_LOCK, closing(pdfium.PdfDocument.new()) as document:
        page = document.new_page(pitch * len(characters), pitch * len(MODEL_FONTS))
        for row, font in enumerate(MODEL_FONTS):
            line = raw.FPDFPageObj_NewTextObj(document, font.encode(), MODEL_SIZE)
            raw.FPDFText_SetText(line, ctypes.cast(text, raw.FPDF_WIDESTRING))
            raw.FPDFText_SetPositions(line, places, len(places))
            raw.FPDFPageObj_Transform(line, 1, 0, 0, 1, pitch / 4, pitch * (row + 1 / 4))
            raw.FPDFPage_InsertObject(page, line)
        sheet = ~PdfPage(page, 1, []).render(1)
    cells = sheet.reshape(len(MODEL_FONTS), pitch, len(characters), pitch).swapaxes(1, 2).reshape(-1, pitch, pitch)
    return _shapes([*map(_trimmed, cells)]).reshape(len(MODEL_FONTS), len(characters), -1)
