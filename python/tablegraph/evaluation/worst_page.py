"""One self-contained HTML page of the worst tables, with truth and prediction side by side."""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Collection, Mapping
from html import escape

import cv2

from tablegraph.evaluation.drawing import draw_table
from tablegraph.evaluation.scoring import Outcome, Scoreboard
from tablegraph.writers.html import table_to_html
from tablegraph_data.table import Image, Table

_PICTURE_WIDTH = 1200
_PICTURE_HEIGHT = 16_000
_SHOWN_SCORES = ("adjacency_f1", "teds_struct", "teds")
_HEAD = """<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<title>The worst tables</title>
<style>
body { font: 14px system-ui, sans-serif; margin: 2em }
h2 { font-size: 16px; margin-top: 3em; overflow-wrap: anywhere }
section { display: grid; grid-template-columns: 1fr 1fr; gap: 2em }
section > div { overflow-x: auto }
img { max-width: 100% }
table { border-collapse: collapse; font-size: 12px; margin-top: 1em }
td, th { border: 1px solid #aaa; padding: 1px 6px }
.wrong { background: #fcc }
</style>
<h1>The worst tables</h1>
"""
_LEGEND = """<p>Colour shows the column, and every other row is paler. Red marks a predicted cell whose words or place
are wrong, and a true cell that was not found. Misread text lowers the scores but is not marked.</p>
"""


def worst_page(scoreboard: Scoreboard) -> str:
    body = _LEGEND + "".join(map(_section, scoreboard.worst)) if scoreboard.worst else "<p>Every table is right.</p>\n"
    return f"{_HEAD}<p>{_figures(scoreboard.summary())}</p>\n{body}</html>\n"


def _figures(figures: Mapping[str, float | None]) -> str:
    return " · ".join(f"{name} <b>{round(value, 4)}</b>" for name, value in figures.items() if value is not None)


def _section(outcome: Outcome) -> str:
    example, verdicts = outcome.example, outcome.verdicts
    return (
        f"<h2>{escape(example.origin)}</h2>\n"
        f"<p>{_figures({name: outcome.scores[name] for name in _SHOWN_SCORES})}</p>\n<section>\n"
        f"{_side('Truth', example.image, example.table, verdicts.missed)}"
        f"{_side('Prediction', example.image, outcome.predicted, verdicts.wrong)}</section>\n"
    )


def _side(title: str, image: Image, table: Table, wrong: Collection[int]) -> str:
    picture = cv2.cvtColor(draw_table(image, table, wrong=wrong), cv2.COLOR_RGB2BGR)
    height, width = image.shape
    if (scale := min(_PICTURE_WIDTH / width, _PICTURE_HEIGHT / height)) < 1:
        size = max(1, round(width * scale)), max(1, round(height * scale))
        picture = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
    encoded = b64encode(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes()).decode()
    grid = table_to_html(table, lambda index: ' class="wrong"' if index in wrong else "")
    rows, columns = table.shape
    return (
        f"<div><h3>{title}, {rows} × {columns}</h3>\n"
        f'<img alt="{title}" src="data:image/jpeg;base64,{encoded}">\n{grid}</div>\n'
    )
