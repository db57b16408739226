"""An installed Tesseract as the OCR stage, for the scripts that the built-in one cannot read."""

from __future__ import annotations

import csv
import os
import shutil
import subprocess

import cv2
import numpy as np

from tablegraph.blobs import Blobs, morph
from tablegraph.ocr.ink import find_ink
from tablegraph.ocr.rules import find_rules
from tablegraph_data.errors import InputError, UsageError
from tablegraph_data.table import Image, Word

DIGIT_HEIGHT = 28  # pixels, at which Tesseract reads best
SHORTEST_RULE = 10  # heights of a digit; Arabic and Devanagari words have long strokes of their own
BORDER = 20  # pixels; it misses text at the very edge
_ONE_BLOCK = "6"  # a page segmentation mode; the others drop lone figures
_DIRECTION_MARKS = "\u200e\u200f"


class TesseractReader:
    """Reads words with the `tesseract` program.

    Args:
        language: As Tesseract names it, such as `ara` or `ara+eng`.
        threads: The CPU cores to use.
    """

    def __init__(self, language: str = "eng", threads: int = 1) -> None:
        program = shutil.which("tesseract")
        if program is None:
            raise UsageError(
                "--ocr-engine tesseract needs the `tesseract` program, which is not on the PATH. "
                "Install it, for example with: apt install tesseract-ocr"
            )
        self._program, self._language, self._threads = program, language, threads
        installed = self._run(["--list-langs"]).splitlines()[1:]
        if missing := [name for name in language.split("+") if name not in installed]:
            raise UsageError(
                f"Tesseract has no language `{missing[0]}`; it has {', '.join(installed)}. "
                f"Choose among those, or install it, for example with: apt install tesseract-ocr-{missing[0]}"
            )

    def read(self, image: Image) -> list[Word]:
        """The words of a grey, upright image."""
        page = _without_rules(image)
        across, down = page.shape[1] / image.shape[1], page.shape[0] / image.shape[0]
        _, encoded = cv2.imencode(".pgm", np.pad(page, BORDER, constant_values=255))
        options = ["-l", self._language, "--psm", _ONE_BLOCK, "--dpi", "300", "-c", "tessedit_create_tsv=1"]
        table = self._run(["stdin", "stdout", *options], encoded.tobytes())
        words = []
        for row in csv.DictReader(table.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE):
            if text := (row["text"] or "").strip().strip(_DIRECTION_MARKS):
                left, top, width, height = (int(row[key]) for key in ("left", "top", "width", "height"))
                corners = (np.array([left, top, left + width, top + height]) - BORDER) / (across, down, across, down)
                box = corners.clip(0, image.shape[::-1] * 2).tolist()
                words.append(Word(text, tuple(box), confidence=min(max(float(row["conf"]) / 100, 0), 1)))
        return words

    def _run(self, arguments: list[str], given: bytes = b"") -> str:
        environment = os.environ | {"OMP_THREAD_LIMIT": str(self._threads)}
        done = subprocess.run([self._program, *arguments], input=given, capture_output=True, env=environment)
        if done.returncode:
            reason = done.stderr.decode(errors="replace").strip()
            raise InputError(f"Tesseract failed: {reason}\nCheck its installation, or use --ocr-engine builtin.")
        return done.stdout.decode(errors="replace")


def _without_rules(image: Image) -> Image:
    """Dark ink on white at the size that suits Tesseract, which reads rules as letters and skips dark fills."""
    ink = find_ink(image, working_height=DIGIT_HEIGHT)
    horizontal, vertical = find_rules(ink)
    strokes = Blobs(horizontal | vertical)
    rules = strokes.mask(np.maximum(strokes.width, 2 * strokes.height) > SHORTEST_RULE * ink.unit)
    is_rule = morph(rules, cv2.MORPH_DILATE, 5, 5).view(bool)
    return np.where(is_rule, np.uint8(255), 255 - ink.strength)
