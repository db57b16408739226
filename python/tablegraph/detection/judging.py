"""Decides whether a fitted box holds a table, or text that only lines up like one."""

from __future__ import annotations

import numpy as np

from tablegraph.detection.charts import cuts_through_drawing
from tablegraph.detection.edges import Fit
from tablegraph.detection.evidence import aligned_share, long_rules
from tablegraph.detection.lines import channels, split_lines
from tablegraph.preprocess.components import Components
from tablegraph_data.geometry import (
    Boxes,
    Flags,
    areas,
    centred_in,
    centres,
    padded,
    shared_area,
    shared_length,
    widths,
)

CLEAR_SPACING, WIDE_SPACING = 3.7, 6.0  # letter heights between columns


def looks_like_table(sketch: Components, prose: Flags, fit: Fit, is_ruled: bool) -> bool:
    """`is_ruled` says that rules of one length enclose it, after which less is asked of its text."""
    inside = centred_in(sketch.phrases, fit.box)
    phrases = sketch.phrases[inside]
    inner_rules = sketch.rules_across[centred_in(sketch.rules_across, fit.box)]
    is_prose = prose[inside].mean() > 0.8 and (widths(inner_rules) > 0.9 * widths(fit.box)).sum() < 2
    if fit.rows < 2 or fit.crossings > 0.25 or is_prose or cuts_through_drawing(sketch, fit.box):
        return False
    is_wordy = (widths(phrases) > 1.2 * sketch.unit).mean() > 0.35  # the rest are single figures, or bits of a picture
    is_matrix = fit.rows >= max(3, 0.8 * fit.lines) and areas(phrases).sum() > 0.04 * areas(fit.box)
    aligned = aligned_share(phrases, sketch.unit)
    level = level_share(phrases, sketch.unit, may_wrap=fit.columns > 2 or len(inner_rules) > 0)
    if not (is_wordy or is_matrix) or aligned < 0.55 or level < (0.25 if is_ruled else 0.7):
        return False
    if is_ruled:
        return True
    has_header = len(inner_rules) > 0 and fit.columns > 2 and fit.lines > 2
    least_row_share = 0.25 if prose[inside].any() else 0.4
    if fit.rows < least_row_share * fit.lines or (fit.rows < 3 and fit.columns < 4 and not has_header):
        return False
    if len(inner_rules):
        return True
    # Without any rule, equations, program code and justified type can pass for a few rows.
    spacing = _column_spacing(phrases) / sketch.unit
    if spacing > WIDE_SPACING:
        return aligned > (0.85 if fit.rows < 5 else 0.7)
    if spacing > CLEAR_SPACING and fit.rows >= 3 and aligned == 1:
        return True
    return aligned > 0.9 and fit.rows >= 5 and fit.rows * fit.columns >= 15


def is_ruled_table(sketch: Components, band: Boxes) -> bool:
    """Whether the rules can be trusted where the phrases show no rows, as with tight columns or centred prose."""
    unit, phrases = sketch.unit, sketch.phrases[centred_in(sketch.phrases, band)]
    rules = long_rules(sketch.rules_across[centred_in(sketch.rules_across, padded(band, 0, unit))], band, 0.9, unit)
    if len(rules) < 3 or rules[1] - rules[0] > 8 * unit or cuts_through_drawing(sketch, band):
        return False
    body = sketch.letters[centred_in(sketch.letters, np.array([band[0], rules[1], band[2], band[3]]))]
    is_dense = areas(phrases).sum() > 0.1 * areas(band)
    return (
        is_dense
        and len(split_lines(phrases)) > 2
        and len(channels(body, 0.9 * unit)) > 0
        and aligned_share(phrases, unit) > 0.55
    )


def blurs(fit: Fit, earlier: Fit) -> bool:
    """Whether it takes in an earlier table only by losing that table's columns among the text around it."""
    covers = shared_area(fit.box, earlier.box) > 0.5 * areas(earlier.box)
    return bool(covers) and (fit.columns < 0.75 * earlier.columns or fit.crossings > earlier.crossings + 0.1)


def is_legend(fit: Fit, tables: Boxes, unit: float) -> bool:
    """Whether it is a few lines of abbreviations or footnotes, hanging under one of the tables."""
    gaps = fit.box[1] - tables[shared_length(tables, fit.box, 0) > 0.5 * widths(fit.box), 3]
    return fit.lines <= 6 and fit.columns <= 3 and bool(((gaps > -unit) & (gaps < 4 * unit)).any())


def level_share(phrases: Boxes, unit: float, may_wrap: bool) -> float:
    """The share of the phrases that are level with another. With `may_wrap`, the rest of a cell does not count."""
    level = total = 0
    bottom = -np.inf
    for line in split_lines(phrases):
        is_wrapped = may_wrap and len(line) == 1 and line[0, 1] < bottom + unit and widths(line[0]) > 3 * unit
        bottom = line[:, 3].max()
        if is_wrapped:
            continue
        gaps = np.diff([-np.inf, *np.sort(centres(line)[:, 1]), np.inf])
        level += int((np.minimum(gaps[1:], gaps[:-1]) < 0.25 * unit).sum())
        total += len(line)
    return level / max(1, total)


def _column_spacing(phrases: Boxes) -> float:
    """The widest gap in a typical line."""
    lines = [line[np.argsort(line[:, 0])] for line in split_lines(phrases) if len(line) > 1]
    return float(np.median([(line[1:, 0] - line[:-1, 2]).max() for line in lines]))
