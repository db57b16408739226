"""Joins the lines of column heads that the network, in doubt, has made rows of."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tablegraph.structure.compartments import Compartments
from tablegraph.structure.decoder import Layout
from tablegraph.structure.grid import settle

_SURE = 3.0  # a logit


def join_head_lines(layout: Layout, compartments: Compartments | None) -> Layout:
    """Make two doubtful header rows one, if each upper cell stands over one just as wide with no rule between.

    The public sets label the lines of a head now as one cell and now as a row each, so training cannot settle this.
    """
    layout = settle(layout)
    spans, is_head = layout.spans, layout.header > 0
    home = compartments.of_word if compartments else np.zeros(len(spans))
    for row in range(spans[is_head, 0, 0].max(initial=0))[::-1]:
        upper, lower = spans[:, 0, 1] == row, spans[:, 0, 0] == row + 1
        are_heads = upper.any() and lower.any() and is_head[upper | lower].all()
        if not are_heads or np.median(layout.margin[upper]) > _SURE:
            continue
        is_over = (spans[upper, None, 1] == spans[lower, 1]).all(axis=2)  # [upper word, lower word]
        if (is_over & (home[upper, None] == home[lower])).any(axis=1).all():
            tops, bottoms = spans[upper, 0, 0], spans[lower, 0, 1]
            spans[upper, 0, 1] = bottoms[is_over.argmax(axis=1)]
            spans[lower, 0, 0] = np.where(is_over.any(axis=0), tops[is_over.argmax(axis=0)], row)
    return replace(layout, spans=spans)
