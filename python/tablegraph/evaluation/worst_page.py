"""One self-contained HTML page of the worst tables and pages, with truth and prediction side by side."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Collection
from html import escape

import cv2
import numpy as np
from numpy.typing import NDArray

from tablegraph.evaluation.drawing import draw_boxes, draw_table
from tablegraph.evaluation.pages import CLEAN_OVERLAP, FOUND_OVERLAP, PageOutcome, PageScoreboard
from tablegraph.evaluation.scoring import DECIMALS, Outcome, Scoreboard
from tablegraph.evaluation.wrong_cells import REVIEWED_SHARE
from tablegraph.structure.relations import RELATIONS
from tablegraph.writers.html import table_to_html
from tablegraph_data.table import Cell, Image, Table

_PICTURE_WIDTH = 1200
_PICTURE_HEIGHT = 16_000
_JPEG_QUALITY = 80
_SHOWN_SCORES = ("adjacency_f1", "teds_struct", "teds")
_MEANINGS = {
    "tables": "The number of tables that were scored.",
    "adjacency_f1": "How well each cell's nearest neighbours, to the right and below, were found. 1 is best.",
    "teds_struct": "How alike the two grids are, whatever their text (tree edit similarity). 1 is best.",
    "teds": "The same with the text, so that misreading lowers it too. 1 is best.",
    "exact": "The share of tables in which every cell has the right place, spans and text.",
    "perfect_matching": "The share of tables whose words are all rightly grouped into cells, rows and columns.",
    **{
        f"{relation}_{name}": meaning.format(relation)
        for relation in RELATIONS
        for name, meaning in {
            "true_positive_rate": "The share of true {}s that were found with exactly their words. 1 is best.",
            "false_positive_rate": "The share of predicted {}s whose words are not a true one's. 0 is best.",
        }.items()
    },
    "cells": "The number of predicted cells with text.",
    "wrong_cells": "Of those, the number with the wrong words or in the wrong place.",
    "wrong_cells_caught": f"The share of wrong cells that are among the least confident {REVIEWED_SHARE:.0%} of all.",
    "figures": "The number of figures in the true tables.",
    "figures_wrong": "The share of them that the prediction lacks. 0 is best.",
    "figures_silent": "Wrong figures that are not marked as unsure, as a share of the true ones. 0 is best.",
    "pages": "The number of pages that were scored.",
    "true_tables": "The number of tables that their labels list.",
    "predicted_tables": "The number of tables that were extracted from them.",
    "found_f1": f"F1 of the boxes that share over {FOUND_OVERLAP:.0%} of their letters with a true one. 1 is best.",
    "clean_f1": f"The same at {CLEAN_OVERLAP:.0%}, which allows no lost row and no swallowed title. 1 is best.",
}
_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>The worst results</title>
<style>
body { font: 14px/1.35 system-ui, sans-serif; margin: 1.5em; color: #1c2330 }
h2 { font-size: 16px; margin-top: 3em; overflow-wrap: anywhere }
table { border-collapse: collapse }
#scores :is(th, td) { padding: 2px 12px 2px 0; text-align: left; vertical-align: top }
section { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 480px), 1fr)); gap: 0 2em }
section > div { overflow-x: auto }
img { max-width: 100%; min-width: 450px }
section table { font-size: 12px; margin-top: 1em; counter-reset: row }
section :is(td, th) { border: 1px solid #aaa; padding: 1px 6px; vertical-align: top }
/* A row of nothing but spanning or empty cells would have no height, and so would hide the spans. */
section tr { height: 20px }
section tr::before { display: table-cell; padding-right: 6px; counter-increment: row; content: counter(row);
                     color: #778; text-align: right }
[data-span]::after { content: attr(data-span); margin-left: 6px; padding: 0 4px; border-radius: 3px;
                     font: 10px system-ui, sans-serif; white-space: nowrap; color: #fff; background: #456 }
.wrong { background: #fcc }
</style>
<h1>The worst results</h1>
"""
_LEGEND = """<p>The tables follow, the worst first. In the pictures, colour shows the column, and every other row is
paler. Red marks a predicted cell whose words or place are wrong, and a true cell that was not found. Misread text
lowers the scores but is not marked. A dark tag says how many rows or columns a cell spans.</p>
"""
_PAGE_LEGEND = """<p>The pages follow, the worst first. Each table's box has a colour of its own. Grey marks a tolerated
box, which counts neither as table nor as background.</p>
"""


def worst_page(tables: Scoreboard, pages: PageScoreboard | None = None) -> str:
    """It opens with the whole set's scores, and what each means."""
    summary: dict[str, float | None] = {}
    body = ""
    if tables.tables:
        summary |= tables.summary()
        body += _LEGEND + "".join(map(_section, tables.worst)) if tables.worst else "<p>Every table is right.</p>\n"
    if pages and pages.counts:
        summary |= pages.summary()
        body += (
            _PAGE_LEGEND + "".join(map(_page_section, pages.worst)) if pages.worst else "<p>Every page is right.</p>\n"
        )
    scores = "".join(
        f"<tr><th>{name}</th><td>{round(value, DECIMALS):,}</td><td>{_MEANINGS[name]}</td></tr>\n"
        for name, value in summary.items()
        if value is not None
    )
    return f'{_HEAD}<table id="scores">\n{scores}</table>\n{body}</html>\n'


def _page_section(outcome: PageOutcome) -> str:
    page, counts = outcome.page, outcome.counts
    pictures = {
        "Truth": draw_boxes(page.image, [table.box for table in page.tables if table.box], page.tolerated),
        "Prediction": draw_boxes(page.image, outcome.boxes),
    }
    numbers = " · ".join(f"{name} <b>{count}</b>" for name, count in counts._asdict().items())
    sides = "".join(f"<div><h3>{title}</h3>\n{_img(title, picture)}</div>\n" for title, picture in pictures.items())
    return f"<h2>{escape(page.origin)}</h2>\n<p>Tables: {numbers}</p>\n<section>\n{sides}</section>\n"


def _section(outcome: Outcome) -> str:
    example, verdicts = outcome.example, outcome.verdicts
    scores = " · ".join(
        f'<abbr title="{_MEANINGS[name]}">{name}</abbr> <b>{round(outcome.scores[name], DECIMALS)}</b>'
        for name in _SHOWN_SCORES
    )
    return (
        f"<h2>{escape(example.origin)}</h2>\n<p>{scores}</p>\n<section>\n"
        f"{_side('Truth', example.image, example.table, verdicts.missed)}"
        f"{_side('Prediction', example.image, outcome.predicted, verdicts.wrong)}</section>\n"
    )


def _side(title: str, image: Image, table: Table, wrong: Collection[int]) -> str:
    picture = _img(title, draw_table(image, table, wrong=wrong))
    grid = table_to_html(table, lambda index: _marks(table.cells[index], index in wrong))
    rows, columns = table.shape
    return f"<div><h3>{title}, {rows} × {columns}</h3>\n{picture}\n{grid}</div>\n"


def _img(title: str, rgb: NDArray[np.uint8]) -> str:
    picture = cv2.cvtColor(rgb, cv2.COLOR_RGB2BGR)
    height, width = rgb.shape[:2]
    if (scale := min(_PICTURE_WIDTH / width, _PICTURE_HEIGHT / height)) < 1:
        size = max(1, round(width * scale)), max(1, round(height * scale))
        picture = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    encoded = b64encode(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1].tobytes()).decode()
    return f'<img alt="{title}" src="data:image/jpeg;base64,{encoded}">'


def _marks(cell: Cell, is_wrong: bool) -> str:
    spans = [f"{span} {lines}" for span, lines in ((cell.rowspan, "rows"), (cell.colspan, "columns")) if span > 1]
    return ' class="wrong"' * is_wrong + (f' data-span="{", ".join(spans)}"' if spans else "")
