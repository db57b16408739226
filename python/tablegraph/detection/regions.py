"""From the phrases of each table to what the pipeline needs: a box to crop, a confidence, a caption and notes."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from tablegraph.blobs import Indices
from tablegraph.detection.decoder import CAPTION, NOTES, PRECEDES, SIDEWAYS, TABLE, Graph
from tablegraph.detection.detector import Region
from tablegraph.detection.geometry import PageGeometry
from tablegraph.preprocess.view import View
from tablegraph_data.geometry import (
    Boxes,
    Flags,
    areas,
    centred_in,
    centres,
    heights,
    hull,
    padded,
    shared_length,
    widths,
)
from tablegraph_data.table import Box

# Lengths are in letter heights.
_MARGIN = 1.5  # round a table's phrases; dashes and dots are no phrases, and may lie outside their hull
_RULE_REACH = 3.0  # from a table's text to an outer rule of its own
_PAST_A_RULE = 0.6
_CLEARANCE = 0.3  # from other text, for its accents and commas
_TEXT_MARGIN = 0.6  # round a caption or notes
_CAPTION_REACH = 12.0
_OWN_FRAME = 0.7  # the share of a frame's phrases that must be the table's
_FILLS_THE_IMAGE = 0.25  # the share of the image that a lone table must take to be read with all its margins

# The mean logit of its phrases at which a table is as likely as not. Phrases are judged together, so they are too sure.
_EVEN_ODDS = 3.0


def regions_of(tables: list[Indices], graph: Graph, geometry: PageGeometry, page: View) -> list[Region]:
    """In reading order, and in the pixels of `page`."""
    phrases, unit = graph.boxes.astype(np.float64), page.components.unit
    hulls = np.array([hull(phrases[members]) for members in tables]).reshape(-1, 4)
    owners = _caption_owners(graph, tables, hulls)
    is_caption = graph.roles[:, CAPTION] > graph.roles[:, NOTES]

    def in_pixels(box: Boxes) -> Box:
        return tuple((box * unit).clip(0, np.tile(page.bounds[2:], 2)).round().tolist())

    regions = []
    for index in _reading_order(hulls):
        is_member = np.zeros(len(phrases), bool)
        is_member[tables[index]] = True
        box = _crop_box(geometry, is_member)
        if is_member.all() and areas(box) > _FILLS_THE_IMAGE * geometry.size.prod():
            box = page.bounds / unit
        caption, notes = (
            in_pixels(_clear_of(padded(hull(phrases[own]), _MARGIN, _TEXT_MARGIN), phrases, own)) if own.any() else None
            for own in ((owners == index) & is_caption, (owners == index) & ~is_caption)
        )
        roles = graph.roles[is_member]
        regions.append(Region(in_pixels(box), _confidence(roles), caption, notes, bool(roles[:, SIDEWAYS].mean() > 0)))
    return regions


def _confidence(roles: NDArray) -> float:
    return float(0.5 + 0.5 * np.tanh((roles[:, TABLE].mean() - _EVEN_ODDS) / 2))


def _reading_order(hulls: Boxes) -> list[int]:
    """From the top down, and from left to right among tables that stand beside one another."""
    order = np.argsort(hulls[:, 1], kind="stable")
    starts_band = hulls[order[1:], 1] > np.maximum.accumulate(centres(hulls)[order, 1])[:-1]
    bands = np.split(order, np.flatnonzero(starts_band) + 1)
    return [index for band in bands for index in band[np.argsort(hulls[band, 0], kind="stable")].tolist()]


def _crop_box(page: PageGeometry, is_member: Flags) -> Boxes:
    """Round the phrases and the rules that are theirs, with their empty rows and columns, and clear of other text."""
    phrases = page.phrases.astype(np.float64)
    text = hull(phrases[is_member])
    reach = padded(text, _RULE_REACH, _RULE_REACH)
    across, down = page.rules_across, page.rules_down
    own_across = (shared_length(across, text, 0) > 0.5 * widths(across)) & centred_in(across, reach)
    own_down = (shared_length(down, text, 1) > 0.5 * heights(down)) & centred_in(down, reach)
    frames = [
        frame
        for frame in page.frames[centred_in(text, page.frames)]
        if (framed := is_member[centred_in(phrases, frame)]).sum() > _OWN_FRAME * len(framed)
    ]
    rules = padded(np.vstack([across[own_across], down[own_down], *frames]), _PAST_A_RULE, _PAST_A_RULE)
    return _clear_of(hull(np.vstack([padded(text, _MARGIN, _MARGIN), rules])), phrases, is_member)


def _clear_of(box: Boxes, phrases: Boxes, is_own: Flags) -> Boxes:
    """`box`, drawn in towards the own phrases on each side where it would reach another."""
    box, text, others = box.copy(), hull(phrases[is_own]), phrases[~is_own]
    for axis in (1, 0):
        beside = others[shared_length(others, box if axis == 0 else text, 1 - axis) > 0]
        before = beside[centres(beside)[:, axis] < text[axis], axis + 2].max(initial=-np.inf)
        after = beside[centres(beside)[:, axis] > text[axis + 2], axis].min(initial=np.inf)
        start, stop = text[axis::2]
        box[axis] = max(box[axis], min(before + _CLEARANCE, (before + start) / 2, start))
        box[axis + 2] = min(box[axis + 2], max(after - _CLEARANCE, (after + stop) / 2, stop))
    return box


def _caption_owners(graph: Graph, tables: list[Indices], hulls: Boxes) -> Indices:
    """For each phrase of a caption or of notes, the nearest table on the side that the network says; else -1."""
    owners = np.full(len(graph.boxes), -1)
    is_text = graph.roles[:, [CAPTION, NOTES]].max(axis=1) > 0
    is_text[np.concatenate([owners[:0], *tables])] = False
    if not tables or not is_text.any():
        return owners
    texts = graph.boxes[is_text, None].astype(np.float64)
    distances = sum((-shared_length(texts, hulls, axis)).clip(0) for axis in (0, 1))
    precedes = centres(texts)[..., 1] < centres(hulls)[:, 1]
    on_wrong_side = precedes != (graph.roles[is_text, PRECEDES, None] > 0)
    distances = distances + on_wrong_side * _CAPTION_REACH / 2
    owners[is_text] = np.where(distances.min(axis=1) < _CAPTION_REACH, distances.argmin(axis=1), -1)
    return owners
