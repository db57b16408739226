"""The tables that the benchmarks run on."""

from __future__ import annotations

import argparse
from collections.abc import Iterable
from pathlib import Path

import cv2
import numpy as np

from tablegraph_data.images import encode_png
from tablegraph_data.sources import open_source
from tablegraph_data.table import Cell, Example, Table, Word

COLUMN_WIDTH, ROW_HEIGHT, MARGIN = 110, 26, 20
FONT, FONT_SCALE = cv2.FONT_HERSHEY_SIMPLEX, 0.5
NAMES = ("North", "South", "Harbour", "Valley", "Central", "Island", "Upland", "Border")


def data_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="a folder of labelled tables with their words")
    parser.add_argument("--limit", type=int, help="use only this many tables, spread evenly over the set")
    parser.add_argument("--model", help="a run folder or its model.onnx (default: the shipped model)")
    return parser


def load_examples(folder: Path, limit: int | None) -> list[Example]:
    source = open_source(folder)
    count = min(len(source), limit or len(source))
    return [source[number * len(source) // count] for number in range(count)]


def save_images(examples: Iterable[Example], folder: Path) -> list[Path]:
    paths = []
    for number, example in enumerate(examples):
        paths.append(folder / f"{number}.png")
        paths[-1].write_bytes(encode_png(example.image))
    return paths


def regular_table(rows: int, columns: int, word_count: int) -> Example:
    """A header over a rule, a column of names and columns of figures. Words beyond one a cell lengthen the names."""
    random = np.random.default_rng(0)
    image = np.full((rows * ROW_HEIGHT + 2 * MARGIN, (columns + 1) * COLUMN_WIDTH + 2 * MARGIN), 255, np.uint8)
    image[[MARGIN, MARGIN + ROW_HEIGHT, -MARGIN], MARGIN:-MARGIN] = 0
    table = Table()
    for row, column in np.ndindex(rows, columns):
        if row == 0:
            texts = [str(1600 + column) if column else "Region"]
        elif column == 0:
            texts = [str(random.choice(NAMES)), *([f"A{row}"] if row <= word_count - rows * columns else [])]
        else:
            texts = [f"{random.integers(10, 100_000):,}"]
        x, baseline = MARGIN + 4, MARGIN + (row + 1) * ROW_HEIGHT - 8
        for text in texts:
            width = cv2.getTextSize(text, FONT, FONT_SCALE, 1)[0][0]
            if column:
                x = MARGIN + (column + 2) * COLUMN_WIDTH - 4 - width
            cv2.putText(image, text, (x, baseline), FONT, FONT_SCALE, 0, 1, cv2.LINE_AA)
            table.words.append(Word(text, (x, baseline - 12, x + width, baseline + 3), len(table.cells)))
            x += width + 5
        table.cells.append(Cell(row, column, text=" ".join(texts), header=row == 0))
    return Example(image, table, f"{rows} x {columns}")
