"""Reads the words of a table or a page."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

import numpy as np

from tablegraph.ocr.blobs import enclose
from tablegraph.ocr.ink import find_ink
from tablegraph.ocr.phrases import find_phrases
from tablegraph.ocr.recogniser import Recogniser
from tablegraph_data.table import Image, Table, Word


class WordReader:
    def __init__(self, threads: int = 1) -> None:
        self._threads = threads

    @cached_property
    def _recogniser(self) -> Recogniser:
        return Recogniser(self._threads)

    def read(self, image: Image) -> list[Word]:
        ink = find_ink(image)
        words = []
        for phrase in find_phrases(ink):
            if phrase.text:
                found = [(phrase.text, phrase.box, 1.0)]
            else:
                found = []
                glyphs = phrase.glyphs
                characters = self._recogniser.read(phrase.picture, ink.unit)
                middles = (glyphs[1:, 0] + glyphs[:-1, 2]) / 2 - phrase.box[0] + 1
                gaps = glyphs[1:, 0] - glyphs[:-1, 2]
                cuts = {int(np.argmax(gaps - np.abs(middles - c.x))) for c in characters if c.text == " " and len(gaps)}
                order = sorted(cuts)
                for number, part in enumerate(np.split(glyphs, np.array(order, int) + 1)):
                    own = [c for c in characters if c.text != " " and np.searchsorted(middles[order], c.x) == number]
                    if own:
                        found.append(("".join(c.text for c in own), enclose(part), min(c.confidence for c in own)))
            across, down = ink.scale
            for text, (x0, y0, x1, y1), confidence in found:
                words.append(Word(text, (x0 / across, y0 / down, x1 / across, y1 / down), confidence=confidence))
        return words

    def read_table(self, image: Image, predict: Callable[[Image, list[Word]], Table]) -> Table:
        return predict(image, self.read(image))

    def is_upside_down(self, image: Image) -> bool:
        ink = find_ink(image)
        longest = sorted(find_phrases(ink), key=lambda phrase: -len(phrase.glyphs))[:3]

        def legibility(turn: int) -> float:
            pictures = [phrase.picture[::turn, ::turn][:, : round(6 * ink.unit)] for phrase in longest]
            found = [c.confidence for picture in pictures for c in self._recogniser.read(picture, ink.unit)]
            return sum(found) / (len(found) + 0.1)

        upright = legibility(1)
        return upright < 0.95 and legibility(-1) > upright + 0.1
