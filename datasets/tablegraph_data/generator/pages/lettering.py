"""Lines and paragraphs of the text round the tables, which needs no word boxes and so can be set quickly."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import numpy as np

from tablegraph_data.generator.fonts import load_face
from tablegraph_data.generator.pages.pieces import LEFT, Piece, blank

_WIDEST_SPACE = 5  # in spaces, where a line is justified


class Pen(dict[str, bytes]):
    """One font at one size; as a mapping, each character's pixels, column by column."""

    def __init__(self, path: Path, size: int, bold: bool) -> None:
        self.face, self.size = load_face(path, size, bold), size
        self._blank_column = b"\xff" * self.face.height
        self[" "] = self._blank_column * self.face.space

    def __missing__(self, character: str) -> bytes:
        self[character] = self[" "] if character.isspace() else self.face[character].pixels
        return self[character]

    def line(self, text: str, width: int | None = None) -> Piece:
        """`text` on one line, cut off at `width`."""
        piece = self._piece(self._pixels(text or " "))
        return piece if width is None else Piece(piece.image[:, : max(1, width)])

    def paragraph(
        self,
        words: Iterable[str],
        width: int,
        leading: float = 1.2,
        align: float = LEFT,
        *,
        justified: bool = False,
        indent: int = 0,
        most_lines: int = 200,
    ) -> Piece:
        """`words` wrapped to exactly `width`. A negative `indent` hangs: it moves every line but the first."""
        height, pitch, width = self.face.height, round(leading * self.size), max(width, 2 * abs(indent), self.size)
        indents = max(0, indent), max(0, -indent)
        lines = self._wrap(words, width - indents[0], width - indents[1], most_lines)
        whole = blank(width, (len(lines) - 1) * pitch + height)
        for number, line in enumerate(lines):
            left, space = indents[number > 0], self.face.space
            if justified and len(line) > 1 and (number + 1 < len(lines) or len(lines) == most_lines):
                spare = width - left - sum(map(len, line)) // height
                space, wider = divmod(min(spare, _WIDEST_SPACE * space * (len(line) - 1)), len(line) - 1)
                line[:wider] = [word + self._blank_column for word in line[:wider]]
            piece = self._piece((self._blank_column * space).join(line)[: (width - left) * height])
            whole.put(piece, left + round((width - left - piece.width) * align), number * pitch)
        return whole

    def _wrap(self, words: Iterable[str], first_width: int, width: int, most_lines: int) -> list[list[bytes]]:
        lines: list[list[bytes]] = [[]]
        room, space = first_width * self.face.height, len(self[" "])
        for word in map(self._pixels, words):
            if len(word) > room and lines[-1]:
                if len(lines) >= most_lines:
                    break
                lines.append([])
                room = width * self.face.height
            lines[-1].append(word)
            room -= len(word) + space
        return lines

    def _pixels(self, text: str) -> bytes:
        return b"".join(map(self.__getitem__, text))

    def _piece(self, pixels: bytes) -> Piece:
        return Piece(np.frombuffer(pixels, np.uint8).reshape(-1, self.face.height).T)


@lru_cache(maxsize=2048)
def load_pen(path: Path, size: int, bold: bool) -> Pen:
    """Cached, so that each glyph is drawn once."""
    return Pen(path, size, bold)
