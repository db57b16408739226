"""PubTabNet: one JSON line a table, with its structure as HTML tokens and a box round each cell's text.

PPOCRLabel exports the same as gt.txt, with four corners for a box and with no header.
"""

from __future__ import annotations

import re
from array import array
from pathlib import Path
from typing import Annotated, Any, NotRequired

import numpy as np
from pydantic import BeforeValidator, Field, TypeAdapter
from typing_extensions import TypedDict

from tablegraph_data.checks import checked
from tablegraph_data.checks.grid import require_few_slots
from tablegraph_data.json_files import MAX_LABEL_BYTES, load_json, validate
from tablegraph_data.label_schema import Text
from tablegraph_data.loaded import Loaded, decode_image
from tablegraph_data.problems import unusable
from tablegraph_data.table import Box, Cell, Example, Image, Table, Word

MIN_LINE_PIXELS = 5  # anything lower is an accent or a rule, not a line of text
MIN_INK_CONTRAST = 0.3  # of the strongest in a cell

_SPLIT = re.compile(rb'"split"\s*:\s*"([^"]*)"')
_SPAN = re.compile(r' (rowspan|colspan)="([1-9]\d{0,3})"')
_STYLE_TAG = re.compile(r"</?[a-z][^<>]*>")
_MEND = "Correct the line, or delete it."

_Name = Annotated[str, Field(max_length=255, pattern=r"^[^\x00]*$")]


def _around_corners(given: Any) -> Any:
    """The box around four corners, however they are nested. Anything else is left to the validator."""
    try:
        corners = np.array(given, np.float64).reshape(4, 2)
    except (ValueError, TypeError, OverflowError):
        return given
    return [*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist()]


class _Content(TypedDict):
    tokens: list[Text]
    bbox: NotRequired[Annotated[Box, BeforeValidator(_around_corners)]]


class _Structure(TypedDict):
    tokens: list[str]


class _Html(TypedDict):
    structure: _Structure
    cells: list[_Content]


class _Line(TypedDict):
    filename: _Name
    split: NotRequired[_Name]
    html: _Html


_LINE = TypeAdapter(_Line)


def is_pubtabnet(path: Path) -> bool:
    """Whether a file is JSON lines of this kind."""
    try:
        with path.open("rb") as file:
            start = file.read(2**20)
    except OSError:
        return path.suffix.lower() == ".jsonl"  # indexing it then says what is wrong
    return b'"filename"' in start and b'"html"' in start


class PubTabNet:
    """Each line is an example; with a `split`, only the lines of that split."""

    def __init__(self, path: Path, split: str | None = None) -> None:
        self._path = path
        self._offsets, self._line_numbers = array("q"), array("q")
        self.splits: set[str] = set()
        with path.open("rb") as file:
            offset = 0
            for number, line in enumerate(iter(lambda: file.readline(MAX_LABEL_BYTES), b""), start=1):
                own_split = match[1].decode(errors="replace") if (match := _SPLIT.search(line)) else None
                if line.strip() and (split is None or own_split in (split, None)):
                    self._offsets.append(offset)
                    self._line_numbers.append(number)
                    self.splits.update([own_split] if own_split else [])
                offset += len(line)

    def __len__(self) -> int:
        return len(self._offsets)

    def load(self, number: int) -> Loaded[Example]:
        origin = f"{self._path}, line {self._line_numbers[number]}"
        with self._path.open("rb") as file:
            file.seek(self._offsets[number])
            line = validate(_LINE, load_json(file.readline(MAX_LABEL_BYTES), origin), origin)
        cells, contents = _cells(line["html"]["structure"]["tokens"], origin), line["html"]["cells"]
        if len(cells) != len(contents):
            raise unusable(origin, "html.cells", f"{len(cells)} cells, one for each <td>", str(len(contents)), _MEND)
        picture = self._path.parent / line.get("split", "") / line["filename"]
        if not picture.is_file() and (beside := self._path.parent / line["filename"]).is_file():
            picture = beside
        image, table = decode_image(picture, origin), Table(cells)
        for index, (cell, content) in enumerate(zip(cells, contents, strict=True)):
            cell.text = "".join(token for token in content["tokens"] if not _STYLE_TAG.fullmatch(token)).strip()
            if cell.text and "bbox" not in content:
                raise unusable(origin, f"html.cells[{index}].bbox", "a box round the text", "none", _MEND)
            if cell.text:
                table.words += [Word(text, box, index) for text, box in _text_lines(image, cell.text, content["bbox"])]
        return checked(Example(image, table, origin), picture)


def _cells(tokens: list[str], origin: str) -> list[Cell]:
    """Places cells as a browser does: each in the first slot of its row that no rowspan has taken."""
    cells: list[Cell] = []
    busy_until: dict[int, int] = {}  # column: first row in which it is free
    row, col, slots = -1, 0, 0
    in_head = False if "<thead>" in tokens else None
    spans: dict[str, int] | None = None  # of the open cell
    for number, token in enumerate(tokens):
        if token in ("<thead>", "</thead>"):
            in_head = token == "<thead>"
        elif token == "<tr>" and spans is None:
            row, col = row + 1, 0
        elif token in ("<td>", "<td") and spans is None and row >= 0:
            spans = {}
        elif spans is not None and (span := _SPAN.fullmatch(token)):
            spans[span[1]] = int(span[2])
        elif spans is not None and token == "</td>":
            while busy_until.get(col, 0) > row:
                col += 1
            cells.append(cell := Cell(row, col, spans.get("rowspan", 1), spans.get("colspan", 1), header=in_head))
            require_few_slots(slots := slots + cell.rowspan * cell.colspan, origin)
            busy_until.update(dict.fromkeys(range(col, col + cell.colspan), row + cell.rowspan))
            col, spans = col + cell.colspan, None
        elif token not in (">", "</tr>", "<tbody>", "</tbody>"):
            raise unusable(origin, f"html.structure.tokens[{number}]", "a table tag in its place", repr(token), _MEND)
    return cells


def _text_lines(image: Image, text: str, box: Box) -> list[tuple[str, Box]]:
    """The set has no word boxes, so each printed line of a cell stands for a word, as a phrase from OCR would."""
    tokens = text.split()
    if len(tokens) == 1 or not all(0 <= edge <= max(image.shape) for edge in box):
        return [(text, box)]
    left, top, right, bottom = map(round, box)
    patch = image[top:bottom, left:right].astype(np.int16)
    if patch.size == 0 or patch.shape[0] < 2 * MIN_LINE_PIXELS:
        return [(text, box)]
    contrast = np.abs(patch - np.median(patch))
    ink = contrast > MIN_INK_CONTRAST * contrast.max()
    runs = np.flatnonzero(np.diff(ink.any(axis=1), prepend=False, append=False)).reshape(-1, 2).tolist()
    lines: list[Box] = []
    for start, stop in runs:
        if stop - start >= MIN_LINE_PIXELS:
            first, last = np.flatnonzero(ink[start:stop].any(axis=0))[[0, -1]].tolist()
            lines.append((float(left + first), float(top + start), float(left + last + 1), float(top + stop)))
    if not 1 < len(lines) <= len(tokens):
        return [(text, box)]
    line_ends = np.cumsum([x1 - x0 for x0, _, x1, _ in lines])
    lengths = np.array([len(token) + 1 for token in tokens])
    line_of = np.searchsorted(line_ends / line_ends[-1], (lengths.cumsum() - lengths / 2) / lengths.sum())
    return [(" ".join(np.array(tokens)[line_of == number]), line) for number, line in enumerate(lines)]
