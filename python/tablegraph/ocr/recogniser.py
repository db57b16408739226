"""Runs the text recogniser that RapidOCR ships, keeping each character's place and its runners-up."""

from __future__ import annotations

from dataclasses import dataclass
from importlib.metadata import distribution

import cv2
import numpy as np
import onnxruntime
from numpy.typing import NDArray

from tablegraph_data.table import Image

MODEL_FILE = "rapidocr/models/PP-OCRv6_rec_small.onnx"
INPUT_HEIGHT = 48
FRAME_WIDTH = 8  # input columns for each output step
FAINTEST_CANDIDATE = 0.001


@dataclass(slots=True)
class Character:
    text: str
    x: float  # along the picture that was read
    candidates: dict[str, float]  # what it may be, with probabilities

    @property
    def confidence(self) -> float:
        return self.candidates[self.text]


class Recogniser:
    def __init__(self, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.enable_mem_pattern = False  # widths seldom repeat
        options.log_severity_level = 3
        path = str(distribution("rapidocr").locate_file(MODEL_FILE))
        self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        self._alphabet = ["", *self._session.get_modelmeta().custom_metadata_map["character"].split("\n"), " "]

    def read(self, picture: Image, unit: float, pitch: float = 20, size: float = 28) -> list[Character]:
        """Reads one line of ink whose digits are `unit` high, giving a unit `pitch` columns and `size` rows."""
        height, width = picture.shape
        rows = max(1, min(round(height * size / unit), INPUT_HEIGHT - 2))
        columns = max(2, round(width * pitch / unit))
        frames = -(-(columns + 6) // FRAME_WIDTH)
        canvas = np.zeros((INPUT_HEIGHT, frames * FRAME_WIDTH), np.uint8)
        top, left = (INPUT_HEIGHT - rows) // 2, (canvas.shape[1] - columns) // 2
        canvas[top : top + rows, left : left + columns] = cv2.resize(
            picture, (columns, rows), interpolation=cv2.INTER_CUBIC
        )
        characters = self._decode(self.probabilities(canvas))
        for character in characters:
            character.x = (character.x * FRAME_WIDTH - left) * width / columns
        return characters

    def probabilities(self, canvas: Image) -> NDArray[np.float32]:
        """[frame, character]. One line a call: on a CPU, batches measure no faster."""
        shades = 1 - canvas.astype(np.float32) * (2 / max(1, int(canvas.max())))
        return self._session.run(None, {"x": np.repeat(shades[None, None], 3, axis=1)})[0][0]

    def _decode(self, probabilities: NDArray[np.float32]) -> list[Character]:
        best = probabilities.argmax(axis=1)
        characters = []
        for run in np.split(np.arange(len(best)), np.flatnonzero(np.diff(best)) + 1):
            if choice := best[run[0]]:
                frame = probabilities[run[np.argmax(probabilities[run, choice])]]
                likely = np.flatnonzero(frame >= min(FAINTEST_CANDIDATE, frame[choice]))
                candidates = {self._alphabet[index]: float(frame[index]) for index in likely}
                characters.append(Character(self._alphabet[choice], float(run.mean()) + 0.5, candidates))
        return characters
