"""A page's geometry, with the truth about each phrase."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from tablegraph.detection.decoder import CAPTION, NOTES, PRECEDES, ROLES, SIDEWAYS, TABLE
from tablegraph.detection.geometry import PageGeometry
from tablegraph.preprocess import orientation
from tablegraph.preprocess.view import View
from tablegraph_data.geometry import areas, centres, heights, shared_area, widths
from tablegraph_data.table import Box, PageExample, Table, box_array

UNKNOWN = -1
APART = -2  # perhaps a table, but no part of a labelled one
_OUTSIDE, _INSIDE = 0.25, 0.6  # shares of a phrase within a box; between the two, the label does not tell


@dataclass
class LabelledPage:
    """Where the label does not tell, a phrase's table or role is UNKNOWN."""

    geometry: PageGeometry
    tables: NDArray[np.int16]  # numbered from 1, with 0 for none; or APART
    roles: NDArray[np.int8]  # [phrase, role]: 1 or 0

    @classmethod
    def of(cls, example: PageExample, is_generated: bool, zoom: float = 1.0) -> LabelledPage:
        """The page as extraction would see it. Most labels are silent on captions, though the page has some."""
        smoothing = cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
        image = np.asarray(cv2.resize(example.image, None, fx=zoom, fy=zoom, interpolation=smoothing), np.uint8)
        view = orientation.by_ink(View(image, np.diag([zoom, zoom, 1])))
        geometry = PageGeometry.of(view.components)
        phrases = geometry.phrases.astype(np.float64)

        def in_units(box: Box) -> NDArray[np.float64]:
            return view.from_input(np.array([box], np.float64))[0] / view.components.unit

        def share_in(box: Box) -> NDArray[np.float64]:
            return shared_area(phrases, in_units(box)) / areas(phrases)

        tables, roles = np.zeros(len(phrases), np.int16), np.zeros((len(phrases), len(ROLES)), np.int8)
        roles[:, PRECEDES] = UNKNOWN
        if not (is_generated or any(table.caption_box or table.notes_box for table in example.tables)):
            roles[:, [CAPTION, NOTES]] = UNKNOWN
        for box in example.tolerated:
            tables[share_in(box) > _OUTSIDE] = APART if is_generated else UNKNOWN
        for number, table in enumerate(example.tables, 1):
            assert table.box is not None
            shares = share_in(table.box)
            tables[(shares > _OUTSIDE) & (tables <= 0)] = UNKNOWN
            inside, is_sideways = shares > _INSIDE, _is_sideways(table, view)
            tables[inside], roles[inside, SIDEWAYS] = number, is_sideways
            roles[inside, CAPTION] = roles[inside, NOTES] = 0
            for role, text_box in ((CAPTION, table.caption_box), (NOTES, table.notes_box)):
                if text_box and not is_sideways:
                    text = (share_in(text_box) > _INSIDE) & (tables <= 0)
                    tables[text], roles[text, role] = 0, 1
                    roles[text, PRECEDES] = centres(in_units(text_box))[1] < centres(in_units(table.box))[1]
        roles[:, TABLE] = tables.clip(UNKNOWN, 1)
        roles[tables <= 0, SIDEWAYS] = UNKNOWN
        return cls(geometry, tables, roles)


def _is_sideways(table: Table, view: View) -> bool:
    words = view.from_input(box_array([word for word in table.words if len(word.text) > 3]).astype(np.float64))
    return bool(len(words) and (heights(words) > widths(words)).mean() > 0.8)
