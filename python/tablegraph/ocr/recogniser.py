"""Runs the shipped text recogniser, keeping each character's place and its runners-up."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from tablegraph.models import SHIPPED, open_session
from tablegraph.ocr.phrases import Phrase

MODEL_PATH = SHIPPED / "recogniser.onnx"  # from tools/shrink_recogniser.py
FRAME_WIDTH = 8  # input columns for each output step
FAINTEST_CANDIDATE = 1e-5
MOST_CANDIDATES = 12


class Zoom(NamedTuple):
    """The input pixels that one unit takes. Time is proportional to `across` and to `rows`."""

    across: float
    down: float
    margin: int  # blank columns, both sides together
    rows: int


QUICK = Zoom(18, 22, 2, 32)
BLURRED = Zoom(22, 32, 8, 48)  # for small print, which reads worse in fewer rows
CAREFUL = Zoom(30, 28, 20, 48)


class Line(NamedTuple):
    """A phrase as the model takes it."""

    shades: NDArray[np.float32]  # from 1 for paper to -1 for ink
    places: NDArray[np.float64]  # of each output step, in the working image


@dataclass(slots=True)
class Character:
    candidates: dict[str, float]  # what it may be, with probabilities
    x: float  # in the working image
    after_space: bool | None = None  # None where the recogniser did not see what comes before
    text: str = field(init=False)
    confidence: float = field(init=False)

    def __post_init__(self) -> None:
        self.text = max(self.candidates, key=self.candidates.__getitem__)
        self.confidence = min(1.0, float(self.candidates[self.text]))

    def as_text(self, text: str) -> Character:
        """For when the ink's shape leaves no doubt."""
        return replace(self, candidates={text: self.confidence})

    def favouring(self, text: str, odds: float) -> Character:
        """Updated by outside evidence for one candidate. What is no candidate cannot become one."""
        if text not in self.candidates:
            return self
        chance = self.candidates[text]
        total = 1 + chance * (odds - 1)
        weighted = {**self.candidates, text: chance * odds}
        return replace(self, candidates={option: weight / total for option, weight in weighted.items()})


class Recogniser:
    def __init__(self, threads: int) -> None:
        self._session = open_session(MODEL_PATH, threads)
        self._alphabet = ["", *self._session.get_modelmeta().custom_metadata_map["character"].split("\n"), " "]

    def read(self, phrase: Phrase, zoom: Zoom = QUICK) -> list[Character]:
        """At least one character: where the model sees none, its best guess, with a confidence to match."""
        line = draw_line(phrase, zoom)
        # One line a call: batches measure no faster on a CPU, and need padding.
        return self._decode(self._session.run(None, {"x": line.shades[None, None]})[0][0], line.places)

    def _decode(self, probabilities: NDArray[np.float32], places: NDArray) -> list[Character]:
        best = probabilities.argmax(axis=1).tolist()
        characters: list[Character] = []
        after_space = None
        for choice, steps in groupby(range(len(best)), key=best.__getitem__):
            if self._alphabet[choice] == " ":
                after_space = True
            elif choice:
                run = list(steps)
                frame = probabilities[run[probabilities[run, choice].argmax()]]
                x = float(places[run[0]] + places[run[-1]]) / 2
                characters.append(Character(self._candidates(frame), x, after_space))
                after_space = False
        if not characters:
            step = int(probabilities[:, 1:-1].max(axis=1).argmax())
            characters.append(Character(self._candidates(probabilities[step]), float(places[step])))
        return characters

    def _candidates(self, frame: NDArray[np.float32]) -> dict[str, float]:
        printing = frame[1:-1]  # neither the blank nor the space
        likely = (printing >= min(FAINTEST_CANDIDATE, printing.max())).nonzero()[0]
        likely = likely[printing[likely].argsort()[-MOST_CANDIDATES:]]
        chances = zip(likely.tolist(), printing[likely].tolist(), strict=True)
        return {self._alphabet[index + 1]: chance for index, chance in chances}


def draw_line(phrase: Phrase, zoom: Zoom) -> Line:
    height, width = phrase.picture.shape
    rows = max(1, min(round(height * zoom.down / phrase.unit), zoom.rows))
    columns = max(2, round(width * zoom.across * _crowding(phrase) / phrase.unit))
    frames = max(3, -(-(columns + zoom.margin) // FRAME_WIDTH))
    canvas = np.zeros((zoom.rows, frames * FRAME_WIDTH), np.uint8)
    top, left = (zoom.rows - rows) // 2, (canvas.shape[1] - columns) // 2
    scaled = cv2.resize(phrase.picture, (columns, rows), interpolation=cv2.INTER_CUBIC)
    canvas[top : top + rows, left : left + columns] = scaled
    shades = 1 - 2 * (canvas / np.float32(max(1, canvas.max()))) ** 0.8  # the power brings up hairlines
    places = phrase.left + ((np.arange(frames) + 0.5) * FRAME_WIDTH - left) * width / columns
    return Line(np.asarray(shades, np.float32), places)


def _crowding(phrase: Phrase) -> float:
    """1 for figures and up to 1.5 for narrow letters, which get lost unless each has about two frames."""
    row = phrase.picture[max(0, int(phrase.baseline - phrase.top - 0.38 * phrase.unit))].astype(int)
    strokes = np.maximum(np.diff(row), 0).sum() / max(1, int(phrase.picture.max()))
    return float(np.clip(0.68 * strokes * phrase.unit / len(row), 1, 1.5))
