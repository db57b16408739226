"""Writes raised and lowered figures with Unicode's own, so that they never become part of a number."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from tablegraph.io.pdf.glyphs import SAME_DIRECTION, Glyphs, Integers, previous, run_hulls, runs
from tablegraph.io.pdf.overlaps import overlapping

# In ems of the text that the figures belong to.
SAME_LINE = 0.05
RUN_GAP = 0.6
SMALLER = 0.9
RAISED, LOWERED = (0.15, 0.8), (-0.5, -0.07)
RAISED_AT_FULL_SIZE = 0.25
TOUCHING, NEAR, DEEPEST_OVERLAP = 0.15, 0.4, 0.3
LONGEST_RUN = 12  # glyphs, as in a list of references

_RAISED = str.maketrans("0123456789+-−–=()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾")
_LOWERED = str.maketrans("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")


def with_small_figures(glyphs: Glyphs) -> tuple[Glyphs, Integers]:
    """The glyphs, with each small figure right after the word that it touches, and their indices among those given."""
    is_resized = np.abs(glyphs.sizes / previous(glyphs.sizes) - 1) > SAME_LINE
    starts = (glyphs.gaps > RUN_GAP) | (np.abs(glyphs.drops) > SAME_LINE) | is_resized
    firsts, stops = runs(starts)
    sizes, baselines, directions = glyphs.sizes[firsts], glyphs.baselines[firsts], glyphs.directions[firsts]
    boxes = run_hulls(glyphs.boxes, starts)
    host, run = overlapping(boxes + RUN_GAP * sizes[:, None] * [-1, -1, 1, 1], boxes)
    lefts, rights = np.minimum.reduceat(glyphs.spans[:, 0], firsts), np.maximum.reduceat(glyphs.spans[:, 1], firsts)
    after, before = (lefts[run] - rights[host]) / sizes[host], (lefts[host] - rights[run]) / sizes[host]
    gaps, rises = np.maximum(after, before), (baselines[host] - baselines[run]) / sizes[host]
    is_beside = (gaps > -DEEPEST_OVERLAP) & ((directions[host] * directions[run]).sum(axis=1) > SAME_DIRECTION)
    is_attached = is_beside & (after > before) & (gaps < TOUCHING)
    ratios = sizes[run] / sizes[host]
    is_raised = (is_beside & (gaps < NEAR) & (ratios < SMALLER) & (rises > RAISED[0])) | (
        is_attached & (ratios < 1 + SAME_LINE) & (rises > RAISED_AT_FULL_SIZE)
    )
    is_lowered = is_attached & (ratios < SMALLER) & (rises < LOWERED[1])
    is_small = (is_raised | is_lowered) & (LOWERED[0] < rises) & (rises < RAISED[1])
    pairs = np.flatnonzero(is_small & (stops[run] - firsts[run] <= LONGEST_RUN))

    if not len(pairs):
        return glyphs, np.arange(len(glyphs))
    texts, tokens, places = glyphs.texts.copy(), glyphs.tokens.copy(), np.arange(len(glyphs), dtype=float)
    for pair in pairs[np.argsort(ratios[pairs])]:  # beside both a word and its index, the word counts
        first, stop, last_of_host = firsts[run[pair]], stops[run[pair]], stops[host[pair]] - 1
        if any(map(str.isdecimal, texts[first:stop])):
            texts[first:stop] = [text.translate(_RAISED if is_raised[pair] else _LOWERED) for text in texts[first:stop]]
        if is_attached[pair]:
            tokens[first:stop], places[first:stop] = tokens[last_of_host], last_of_host + 0.5
    order = np.argsort(places, kind="stable")
    return replace(glyphs, texts=texts, tokens=tokens)[order], order
