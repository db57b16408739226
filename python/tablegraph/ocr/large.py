"""Runs the large recogniser, which reads Chinese and Japanese and gives second opinions."""

from __future__ import annotations

from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tablegraph.models import SHIPPED, open_session
from tablegraph.ocr.decoding import FAINTEST, Opinion, Option, decode
from tablegraph.ocr.phrases import Phrase

MODEL_PATH = SHIPPED / "recogniser.onnx"  # from tools/shrink_recogniser.py
FRAME_WIDTH = 8  # input columns for each output step


class Zoom(NamedTuple):
    """The input pixels that one unit takes. Time is proportional to `across` and to `rows`."""

    across: float
    down: float
    margin: int  # blank columns, both sides together
    rows: int


ZOOM = Zoom(30, 27, 8, 40)


class LargeRecogniser:
    def __init__(self, threads: int) -> None:
        self._session = open_session(MODEL_PATH, threads)
        self._alphabet = ["", *self._session.get_modelmeta().custom_metadata_map["character"].split("\n"), " "]

    def read(self, phrase: Phrase) -> Opinion:
        """It takes one line a call: batches measure no faster on a CPU, and need padding."""
        probabilities = self._session.run(None, {"x": draw_line(phrase)[None, None]})[0][0]
        return decode(map(self._options, probabilities))

    def _options(self, frame: NDArray[np.float32]) -> list[Option]:
        likely = np.flatnonzero(frame >= min(FAINTEST, frame.max()))
        return [(number, self._alphabet[number], float(frame[number])) for number in likely[np.argsort(-frame[likely])]]


def draw_line(phrase: Phrase) -> NDArray[np.float32]:
    """A phrase's own ink as the model takes it, from 1 for paper to -1 for ink."""
    picture = phrase.picture()
    height, width = picture.shape
    rows = max(1, min(round(height * ZOOM.down / phrase.unit), ZOOM.rows))
    columns = max(2, round(width * ZOOM.across / phrase.unit))
    frames = max(3, -(-(columns + ZOOM.margin) // FRAME_WIDTH))
    canvas = np.zeros((ZOOM.rows, frames * FRAME_WIDTH), np.uint8)
    top, left = (ZOOM.rows - rows) // 2, (canvas.shape[1] - columns) // 2
    canvas[top : top + rows, left : left + columns] = cv2.resize(
        picture, (columns, rows), interpolation=cv2.INTER_CUBIC
    )
    return np.asarray(1 - 2 * (canvas / np.float32(max(1, canvas.max()))) ** 0.8, np.float32)  # brings up hairlines
