"""One self-contained page that shows each scan beside its table, with the unsure cells first."""

from __future__ import annotations

import base64
import heapq
import io
import shutil
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from string import Template
from typing import IO

import numpy as np
import PIL.Image

from tablegraph.writers.html import table_to_html
from tablegraph_data.table import Cell, Image, Table, box_array

UNSURE_BELOW = 0.8
MOST_LISTED = 200

_WORD_HEIGHT = 18  # pixels: legible, and no heavier than that needs
_LONGEST_SIDE = 8_000
_MARGIN = 16  # pixels of the page's image


@dataclass
class Section:
    """A table's part of the page. It is drawn where the table is read, so that this work is spread over the cores."""

    page: int
    shape: tuple[int, int]
    markup: str
    unsure: list[tuple[float, int, str, str]]  # confidence, index of the cell, its place, its text


def draw_section(table: Table, image: Image, scale: float) -> Section:
    """`image` is the table's page, at `scale` pixels to a unit of the table's boxes."""

    def attributes(index: int) -> str:
        cell = table.cells[index]
        if not _is_unsure(cell):
            return f' data-cell="{index}"'
        return f' data-cell="{index}" class="unsure" title="confidence {cell.confidence:.2f}"'

    picture, (left, top, right, bottom) = _picture(table, image, scale)
    outlines = "".join(
        f'<rect{attributes(index)} x="{box[0]:.1f}" y="{box[1]:.1f}" '
        f'width="{box[2] - box[0]:.1f}" height="{box[3] - box[1]:.1f}"/>'
        for index, cell in enumerate(table.cells)
        if (box := cell.box)
    )
    view = f"{left:.1f} {top:.1f} {right - left:.1f} {bottom - top:.1f}"
    markup = (
        f'<div class="pane"><div class="scan">{picture}'
        f'<svg viewBox="{view}" preserveAspectRatio="none">{outlines}</svg></div></div>\n'
        f'<div class="pane">{table_to_html(table, attributes)}</div>\n'
    )
    unsure = [
        (cell.confidence or 0.0, index, f"row {cell.row + 1}, column {cell.col + 1}", cell.text[:120])
        for index, cell in enumerate(table.cells)
        if _is_unsure(cell)
    ]
    return Section(table.page, table.shape, markup, unsure)


def _is_unsure(cell: Cell) -> bool:
    return cell.confidence is not None and cell.confidence < UNSURE_BELOW


def _picture(table: Table, image: Image, scale: float) -> tuple[str, list[float]]:
    """An `img` of the table's part of the page, and that part's box in the table's units."""
    size = np.array(image.shape[::-1])
    corners = np.reshape(table.box, (2, 2)) * scale if table.box else np.array([(0, 0), size])
    left, top = (corners[0] - _MARGIN).clip(0, size - 1).astype(int).tolist()
    right, bottom = (corners[1] + _MARGIN).clip((left + 1, top + 1), size).astype(int).tolist()
    picture = PIL.Image.fromarray(image[top:bottom, left:right])

    boxes = box_array(table.words)
    word_height = np.median((boxes[:, 2:] - boxes[:, :2]).min(axis=1)) * scale if len(boxes) else 0
    longest = min(max(picture.size) * _WORD_HEIGHT / max(word_height, _WORD_HEIGHT), _LONGEST_SIDE)
    picture.thumbnail((max(longest, 1),) * 2, PIL.Image.Resampling.BILINEAR)
    buffer = io.BytesIO()
    picture.save(buffer, "JPEG", quality=60, optimize=True)
    source = "data:image/jpeg;base64," + base64.b64encode(buffer.getvalue()).decode()
    element = f'<img alt="The scan" loading="lazy" width="{picture.width}" height="{picture.height}" src="{source}">'
    return element, [edge / scale for edge in (left, top, right, bottom)]


class Report:
    """Keeps the sections in `store`, a scratch file, as the list that opens the page is known only at the end."""

    def __init__(self, store: IO[bytes]) -> None:
        self._store = store
        self._table_count = 0
        self._unsure_count = 0
        self._least_sure: list[tuple[float, str]] = []
        self._notes: list[str] = []

    def add(self, name: str, section: Section) -> None:
        self._table_count += 1
        self._unsure_count += len(section.unsure)
        anchor, heading = f"table-{self._table_count}", f"{escape(name)}, page {section.page}"
        rows, columns = section.shape
        self._store.write(
            f'<section id="{anchor}"><h2>{heading} <small>{rows} &times; {columns}</small></h2>\n'
            f"{section.markup}</section>\n".encode(errors="replace")
        )
        entries = [
            (
                confidence,
                f'<li><a href="#{anchor}" data-target="{index}"><b>{confidence:.2f}</b> '
                f"<span>{escape(text) or '<i>empty</i>'}</span> <small>{heading}, {place}</small></a></li>\n",
            )
            for confidence, index, place, text in section.unsure
        ]
        self._least_sure = heapq.nsmallest(MOST_LISTED, self._least_sure + entries)

    def note(self, message: str) -> None:
        """About an input that gave no table."""
        self._notes.append(f"<li>{escape(message)}</li>\n")

    def write(self, file: IO[bytes]) -> None:
        summary = (
            f"Tables: {self._table_count:,}. Unsure cells (confidence under {UNSURE_BELOW}): {self._unsure_count:,}."
        )
        if self._unsure_count > MOST_LISTED:
            summary += f" The {MOST_LISTED} least sure are listed here, and all are marked in their tables."
        page = Template(files(__package__).joinpath("report.html").read_text(encoding="utf-8"))
        opening = page.substitute(
            summary=summary, unsure="".join(entry for _, entry in self._least_sure), notes="".join(self._notes)
        )
        file.write(opening.encode(errors="replace"))
        self._store.seek(0)
        shutil.copyfileobj(self._store, file)
        file.write(b"</body>\n</html>\n")
