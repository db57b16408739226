"""Pictures of a page or of one table, in the form that the browser shows."""

from __future__ import annotations

import base64
import io
from typing import TypedDict

import numpy as np
import PIL.Image

from tablegraph_data.table import Image, Table, box_array

_LONGEST_SIDE = 8_000  # pixels
_LEGIBLE_WORD_HEIGHT = 18  # pixels; more would only make a report heavier
_MARGIN = 16  # pixels of the page's image
_PAGE_QUALITY, _TABLE_QUALITY = 85, 60  # of JPEG


class Picture(TypedDict):
    """A JPEG image as a data URL."""

    url: str
    box: list[float]  # what it shows, in the units of a result's boxes


def page_picture(image: Image, scale: float) -> Picture:
    """`scale` is the image's pixels to a unit of a result's boxes."""
    height, width = image.shape
    return {"url": _data_url(image, 1, _PAGE_QUALITY), "box": [0, 0, width / scale, height / scale]}


def table_picture(table: Table, image: Image, scale: float) -> Picture:
    """The part of the page that holds the table, with its caption and notes."""
    size = np.array(image.shape[::-1])
    boxes = [box for box in (table.box, table.caption_box, table.notes_box) if box]
    corners = np.reshape(boxes, (-1, 2)) * scale if table.box else np.array([(0, 0), size])
    left, top = (corners.min(axis=0) - _MARGIN).clip(0, size - 1).astype(int).tolist()
    right, bottom = (corners.max(axis=0) + _MARGIN).clip((left + 1, top + 1), size).astype(int).tolist()
    shrink = _LEGIBLE_WORD_HEIGHT / max(word_height(table) * scale, _LEGIBLE_WORD_HEIGHT)
    url = _data_url(image[top:bottom, left:right], shrink, _TABLE_QUALITY)
    return {"url": url, "box": [edge / scale for edge in (left, top, right, bottom)]}


def word_height(table: Table) -> float:
    """The median, whichever way the table lies, or 0 without words."""
    boxes = box_array(table.words)
    return float(np.median((boxes[:, 2:] - boxes[:, :2]).min(axis=1))) if len(boxes) else 0


def _data_url(image: Image, shrink: float, quality: int) -> str:
    picture, buffer = PIL.Image.fromarray(image), io.BytesIO()
    longest = max(min(max(picture.size) * shrink, _LONGEST_SIDE), 1)
    picture.thumbnail((longest, longest), PIL.Image.Resampling.BILINEAR)
    picture.save(buffer, "JPEG", quality=quality, optimize=True)
    return "data:image/jpeg;base64," + base64.b64encode(buffer.getvalue()).decode()
