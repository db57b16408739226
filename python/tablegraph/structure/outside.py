"""Which words stand outside the table, as a caption, a note or running text does."""

from __future__ import annotations

import numpy as np

from tablegraph.structure.frame import Floats
from tablegraph_data.geometry import Flags, centres

_LEAST_LOGIT = 1.0  # on average; a dropped cell is worse than a kept title
_CERTAIN = 6.0
_LEAST_STEP = 0.4  # units between the words on either side of a cut, so that a line goes or stays as a whole


def find_outside(logits: Floats, boxes: Floats) -> Flags:
    """The words beyond a straight cut on each side, placed where the `logits` gain most. Never all of them."""
    gains = np.clip(np.nan_to_num(logits), -_CERTAIN, _CERTAIN) - _LEAST_LOGIT
    kept = np.arange(len(boxes))
    if gains.max() > 0:
        x, y = centres(boxes).T
        for positions in (y, -y, x, -x):
            order = kept[np.argsort(positions[kept], kind="stable")]
            totals = np.where(np.diff(positions[order]) > _LEAST_STEP, np.cumsum(gains[order])[:-1], 0)
            kept = order[int(np.argmax([0, *totals])) :]
    return ~np.isin(np.arange(len(boxes)), kept)
