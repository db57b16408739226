"""The texts and pictures that a page is painted from, which can be left out of a rendering one by one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import pypdfium2.raw as raw
from numpy.typing import NDArray

from tablegraph.io.pdf.calls import address, call_each, fetch_fields, fetch_records
from tablegraph_data.geometry import Boxes, Matrix, areas, centred_in, map_boxes
from tablegraph_data.pdf import PdfPage

LARGE_TEXT = 22.0  # in points
LARGE_TEXT_RATIO = 2.0  # to the page's usual text
LEAST_SLANT = np.radians(10)  # from the nearest edge of the page
PALE_TEXT = 0.55  # of the lightness of white
FEWEST_CROSSED = 2  # texts that a watermark lies over

_GREY_SPACES = (raw.FPDF_COLORSPACE_DEVICEGRAY, raw.FPDF_COLORSPACE_CALGRAY)


class PageObjects:
    """Handles are plain numbers, and boxes are in points as the page is shown."""

    def __init__(self, page: PdfPage) -> None:
        self._page = page
        self.texts: list[int] = []
        self.pictures: list[int] = []
        self._to_points: list[tuple[int, Matrix]] = []  # for each run of texts: its length, and its container's matrix
        self._picture_boxes: list[Boxes] = []
        handle = address(page.handle.raw)
        self._add(
            call_each("FPDFPage_GetObject", handle, range(raw.FPDFPage_CountObjects(page.handle))), page.to_points
        )
        self.picture_boxes: Boxes = np.concatenate(self._picture_boxes)

    def picture_scales(self) -> NDArray[np.float64]:
        """Each picture's pixels a point."""
        sizes = fetch_fields("FPDFImageObj_GetImagePixelSize", np.uint32, 2, self.pictures)
        return np.sqrt(sizes.prod(axis=1) / areas(self.picture_boxes).clip(1e-6))

    def has_colour_picture(self) -> bool:
        page = address(self._page.handle.raw)
        *_, bits, spaces, _ = fetch_records("FPDFImageObj_GetImageMetadata", np.int32, 7, self.pictures, page).T
        return bool(((bits > 1) & ~np.isin(spaces, _GREY_SPACES)).any())

    def remove_watermarks(self) -> None:
        """Takes out text that lies over the page's own. Slanted headers and pale titles stay."""
        if not self.texts:
            return
        counts, matrices = zip(*self._to_points, strict=True)
        to_points = np.repeat(matrices, counts, axis=0)
        own = fetch_records("FPDFPageObj_GetMatrix", np.float32, 6, self.texts)[:, :4].reshape(-1, 2, 2)
        axes = own @ to_points[:, :2, :2].transpose(0, 2, 1)  # [text, its x or y axis, on the page]
        sizes = np.abs(fetch_fields("FPDFTextObj_GetFontSize", np.float32, 1, self.texts)[:, 0]) * np.hypot(
            *axes[:, 1].T
        )
        is_slanted = np.abs(np.sin(2 * np.arctan2(axes[:, 0, 1], axes[:, 0, 0]))) > np.sin(2 * LEAST_SLANT)
        usual = np.median(sizes[~is_slanted]) if not is_slanted.all() else 0
        is_large = sizes >= max(LARGE_TEXT, LARGE_TEXT_RATIO * usual)
        if not (is_slanted | is_large).any():
            return
        colours = fetch_fields("FPDFPageObj_GetFillColor", np.uint32, 4, self.texts) / 255
        lightness = 1 - (1 - colours[:, :3].mean(axis=1)) * colours[:, 3]
        is_faint = (lightness > PALE_TEXT) | (colours[:, 3] < 1)
        is_watermark = is_slanted & is_large
        parts = np.split(_bounds(self.texts), np.cumsum(counts)[:-1])
        boxes = np.concatenate([map_boxes(part, matrix) for part, matrix in zip(parts, matrices, strict=True)])
        own_text = boxes[~is_slanted & ~is_large]
        for index in np.flatnonzero((is_slanted | (is_large & is_faint)) & ~is_watermark):
            is_watermark[index] = centred_in(own_text, boxes[index]).sum() >= FEWEST_CROSSED
        is_watermark |= is_slanted & is_faint & np.isin(sizes.round(1), sizes[is_watermark].round(1))  # its other tiles
        call_each("FPDFPageObj_SetIsActive", np.array(self.texts)[is_watermark].tolist(), False)
        self.texts = np.array(self.texts)[~is_watermark].tolist()

    def _add(self, handles: list[int], to_points: Matrix) -> None:
        kinds, objects = np.array(call_each("FPDFPageObj_GetType", handles)), np.array(handles, np.int64)
        texts, pictures, forms = (
            objects[kinds == kind].tolist()
            for kind in (raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_FORM)
        )
        self.texts += texts
        self._to_points.append((len(texts), to_points))
        self.pictures += pictures
        self._picture_boxes.append(map_boxes(_bounds(pictures), to_points))
        matrices = fetch_records("FPDFPageObj_GetMatrix", np.float32, 6, forms)
        for form, count, matrix in zip(forms, call_each("FPDFFormObj_CountObjects", forms), matrices, strict=True):
            inner = np.vstack([matrix.reshape(3, 2).T, [0, 0, 1]])
            self._add(call_each("FPDFFormObj_GetObject", form, range(count)), to_points @ inner)


@contextmanager
def left_out(objects: Sequence[int]) -> Iterator[None]:
    """Within it, the page is rendered and read without these objects."""
    call_each("FPDFPageObj_SetIsActive", objects, False)
    try:
        yield
    finally:
        call_each("FPDFPageObj_SetIsActive", objects, True)


def _bounds(objects: list[int]) -> Boxes:
    return fetch_fields("FPDFPageObj_GetBounds", np.float32, 4, objects)
