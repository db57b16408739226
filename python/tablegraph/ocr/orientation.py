"""Tells upright text from text that is upside down."""

from __future__ import annotations

from dataclasses import replace

import cv2
import numpy as np

from tablegraph.ocr.ink import find_ink
from tablegraph.ocr.phrases import Phrase, find_phrases
from tablegraph.ocr.recogniser import BLURRED, Recogniser
from tablegraph_data.table import Image

SAMPLE_SIDE = 0.25  # of the image's longer side
SMALLEST_SAMPLE = 320  # pixels
MOST_TRIALS = 8


def sample_phrases(image: Image) -> list[Phrase]:
    """The phrases of the busiest part of the image, which costs a fraction of finding them all."""
    side = max(SMALLEST_SAMPLE, round(SAMPLE_SIDE * max(image.shape)))
    step = side // 8
    coarse = image[:: max(1, step // 10)]
    strokes = cv2.absdiff(coarse, np.roll(coarse, 2, axis=1))
    grid = max(1, image.shape[1] // step), max(1, image.shape[0] // step)
    busy = cv2.resize(strokes, grid, interpolation=cv2.INTER_AREA).astype(np.float32)
    row, column = np.unravel_index(cv2.blur(busy, (7, 7), borderType=cv2.BORDER_CONSTANT).argmax(), busy.shape)
    top, left = (
        max(0, min(int(at) * step - side // 2, size - side))
        for at, size in zip((row, column), image.shape, strict=True)
    )
    ink = find_ink(image[top : top + side, left : left + side])
    phrases = [phrase for phrase in find_phrases(ink) if phrase.width > phrase.unit]
    return [phrase for phrase in phrases if phrase.box[1] > 0 and phrase.box[3] < len(ink.mask)]


def looks_upright(phrases: list[Phrase]) -> bool:
    """Whether glyphs clearly share their bottoms more than their tops, as letters and decimal points do."""
    ragged = np.zeros(2, int)  # tops, bottoms
    for phrase in phrases:
        ragged += (np.abs(np.diff(phrase.glyphs[:, 1::2], axis=0)) > 0.16 * phrase.unit).sum(axis=0)
    return bool(ragged[0] >= 2 * ragged[1] + 8)


def reads_better_turned(phrases: list[Phrase], recogniser: Recogniser) -> bool:
    """Reads some phrases both ways up, until one way is well ahead. In doubt the answer is no.

    The recogniser can read text upside down too, only less surely, so the weakest character is what tells.
    """
    lead = 0.0
    for phrase in sorted(phrases, key=lambda phrase: -min(len(phrase.glyphs), 8))[:MOST_TRIALS]:
        sample = phrase.opening(6)
        as_given, turned = (
            min(character.confidence for character in recogniser.read(way, BLURRED))
            for way in (sample, _turned(sample))
        )
        lead += turned - as_given
        if lead < -0.3 or lead > 1.2:
            break
    return lead > 0.4


def _turned(phrase: Phrase) -> Phrase:
    x0, y0, x1, y1 = phrase.glyphs[::-1].T
    across, down = 2 * phrase.left + phrase.picture.shape[1], 2 * phrase.top + len(phrase.picture)
    glyphs = np.stack([across - x1, down - y1, across - x0, down - y0], axis=1)
    return replace(phrase, glyphs=glyphs, picture=phrase.picture[::-1, ::-1])
