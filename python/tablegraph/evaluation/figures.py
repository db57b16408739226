"""How many figures were read wrongly, and how many of those passed as sure. Where they stand does not matter."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from tablegraph.evaluation.canonical import canonical_text
from tablegraph_data.table import Cell, Table

SURE_CONFIDENCE = 0.8

_SPACE_IN_NUMBER = re.compile(r"(?<=\d)\s+(?=\d)")


class FigureCounts(NamedTuple):
    """Numbers of figures."""

    true: int  # the label's figures
    wrong: int  # those of them that the prediction lacks
    silent: int  # the prediction's sure figures that the label lacks


def count_figures(truth: Table, predicted: Table) -> FigureCounts:
    """A figure is the text of a cell in which most characters are digits."""
    true, read = _figures(truth.cells), _figures(predicted.cells)
    sure = _figures(cell for cell in predicted.cells if cell.confidence is None or cell.confidence >= SURE_CONFIDENCE)
    return FigureCounts(true.total(), (true - read).total(), (sure - true).total())


def _figures(cells: Iterable[Cell]) -> Counter[str]:
    # Other white space is ignored, but "61 1" is not 611.
    texts = (canonical_text(_SPACE_IN_NUMBER.sub("_", cell.text)) for cell in cells)
    return Counter(text for text in texts if sum(map(str.isdigit, text)) > len(text) / 2)
