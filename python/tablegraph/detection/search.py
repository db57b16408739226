"""Searches a page for tables: grids first, then what rules enclose, then what only lines up."""

from __future__ import annotations

import numpy as np

from tablegraph.detection.charts import find_charts
from tablegraph.detection.edges import Fit, fit_table, with_header
from tablegraph.detection.evidence import find_ruled_bands, find_stacks, find_underlined_headers
from tablegraph.detection.judging import blurs, is_legend, is_ruled_table, looks_like_table
from tablegraph.detection.sides import begins_with_labels
from tablegraph.preprocess.components import Components
from tablegraph_data.geometry import (
    Boxes,
    Flags,
    are_covered,
    centred_in,
    centres,
    hull,
    merge_overlapping,
    padded,
    shared_area,
    widths,
)

MOST_SUGGESTIONS = 300  # of each kind; bounds the time on a page of noise


def search(sketch: Components, prose: Flags, grids: Boxes, running_heads: Boxes) -> Boxes:
    """Each piece of evidence is grown to the table's edges. Unless it is a grid, it must then look like a table."""
    unit = sketch.unit
    charts = find_charts(sketch)
    plots = padded(charts, -3 * unit, -2 * unit)  # without most of the room for their labels
    grids = grids[~are_covered(grids, charts, 0.6) & ~are_covered(grids, sketch.drawings, 0.15)]
    grids = np.reshape([with_header(sketch, grid, grids) for grid in grids], (-1, 4))
    obstacles = np.vstack([grids, running_heads, plots])
    bands = find_ruled_bands(sketch)
    boxes, fits = _fit_bands(sketch, prose, bands[~are_covered(bands, np.vstack([grids, charts]), 0.6)], obstacles)
    tables = ruled = merge_overlapping(np.vstack([grids, *boxes]))
    for rough in [*find_stacks(sketch, prose)[:MOST_SUGGESTIONS], *find_underlined_headers(sketch)[:MOST_SUGGESTIONS]]:
        if are_covered(rough[None], np.vstack([tables, charts]), 0.6)[0]:
            continue
        aside = ruled[np.abs(centres(ruled)[:, 0] - centres(rough)[0]) > widths(ruled) / 2]
        fit = fit_table(sketch, prose, rough, np.vstack([obstacles, aside]))
        if not fit or not looks_like_table(sketch, prose, fit, is_ruled=False):
            continue
        is_chart = (are_covered(fit.box[None], charts, 0.6) | are_covered(fit.box[None], plots, 0.2))[0]
        if not (is_chart or is_legend(fit, tables, unit) or any(blurs(fit, earlier) for earlier in fits)):
            fits.append(fit)
            tables = merge_overlapping(np.vstack([tables, fit.box]))
    return tables


def _fit_bands(sketch: Components, prose: Flags, bands: Boxes, obstacles: Boxes) -> tuple[list[Boxes], list[Fit]]:
    """The tables that rules enclose, and the fits of those whose phrases show rows and columns."""
    phrases, unit = sketch.phrases, sketch.unit
    # With its own labels and rules of another length, a band is another table.
    labelled = bands[[begins_with_labels(phrases[centred_in(phrases, band)], unit) for band in bands]]
    boxes, fits = [], []
    for band in bands:
        is_other = (shared_area(labelled, band) == 0) & (np.abs(labelled - band)[:, [0, 2]].max(axis=1) > 1.5 * unit)
        fit = fit_table(sketch, prose, band, np.vstack([obstacles, labelled[is_other]]))
        if fit and looks_like_table(sketch, prose, fit, is_ruled=True):
            fits.append(fit)
            boxes.append(hull(np.stack([fit.box, band])))
        elif is_ruled_table(sketch, band):
            boxes.append(band)
    return boxes, fits
