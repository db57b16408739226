"""Takes the glyphs of one part of a page from PDFium."""

from __future__ import annotations

import ctypes
import re
import sys
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import PdfPage

from tablegraph.io.pdf.calls import address, call_each, fetch_fields, fetch_records
from tablegraph.io.pdf.characters import LINE_END_HYPHEN, WHITE_SPACE, meaning
from tablegraph.io.pdf.glyphs import SAME_DIRECTION, Glyphs, Integers, Lengths, previous, quarter_turns
from tablegraph_data.geometry import Boxes, Flags, Matrix, areas, centred_in, heights, shared_area, widths

SAMPLED_CHARACTERS = 100
LONGEST_FONT_NAME = 128
LAST_BYTE = 0xFF
CREDIBLE_GLYPH = (0.04, 4.0)  # the size of a font's largest glyph, in ems
USUAL_GLYPH = 0.8
INKED_SPACE = (0.2, 0.95)  # the share of its slot that a glyph fills; PDFium gives a space none or all
SLIMMEST_SPACE = 0.15  # in ems

_SURROGATE = re.compile("[\ud800-\udfff]")


class GlyphReader:
    """Reads the page's text objects that are not left out when it is made."""

    def __init__(self, page: PdfPage, to_pixels: Matrix, paint_order: list[int]) -> None:
        self._paint_order = paint_order
        self._text = page.get_textpage()
        self._handle, self._to_pixels = address(self._text.raw), to_pixels
        self.length: int = self._text.count_chars()

    def turn_votes(self, window: Boxes | None = None) -> Integers:
        """How many sampled characters, of the page or a part, read from left to right after 0 to 3 quarter turns."""
        indices = np.arange(self.length) if window is None else np.flatnonzero(centred_in(self._slots, window))
        sample = indices[:: len(indices) // SAMPLED_CHARACTERS + 1]
        sample = sample[np.array(call_each("FPDFText_IsGenerated", self._handle, sample.tolist())) == 0]
        return np.bincount(quarter_turns(self._axes(sample.tolist())[0]), minlength=4)

    def glance(self, window: Boxes) -> str:
        """The characters in the window as they are listed, whether they show or not."""
        codes = self._codes[centred_in(self._slots, window)]
        return "".join(map(chr, codes.clip(0, sys.maxunicode).tolist()))

    def read(self, window: Boxes) -> Glyphs:
        """The glyphs of every token that reaches into the window."""
        is_near = shared_area(self._slots, window) > 0
        codes, is_printed = self._codes.copy(), self._is_printed.copy()
        # Some programs call a ligature a space.
        spaces = np.flatnonzero(is_near & (codes == ord(" ")))
        shares = areas(self._boxes(spaces)) / areas(self._slots[spaces]).clip(1e-6)
        inked = spaces[(INKED_SPACE[0] < shares) & (shares < INKED_SPACE[1])]
        codes[inked], is_printed[inked] = 0, True
        tokens = np.cumsum(~is_printed)
        is_reached = np.zeros(self.length + 1, bool)
        is_reached[tokens[is_printed & is_near]] = True
        chosen = np.flatnonzero(is_printed & is_reached[tokens])
        owners = np.array([owner or 0 for owner in call_each("FPDFText_GetTextObject", self._handle, chosen.tolist())])
        chosen, owners = chosen[owners != 0], owners[owners != 0].astype(np.int64)
        boxes = self._boxes(chosen)
        origins = fetch_fields("FPDFText_GetCharOrigin", np.float64, 2, self._handle, chosen.tolist())
        handles, firsts, owner_of = np.unique(owners, return_index=True, return_inverse=True)
        directions, sizes = self._axes(chosen[firsts].tolist())
        names, font_of = _fonts(handles.tolist())
        fonts = names[font_of[owner_of]]
        glyphs = Glyphs(
            texts=np.array(list(map(meaning, codes[chosen].tolist(), fonts)), object),
            boxes=boxes,
            slots=self._slots[chosen],
            origins=origins @ self._to_pixels[:2, :2].T + self._to_pixels[:2, 2],
            directions=directions[owner_of],
            sizes=_credible_sizes(sizes[owner_of], boxes, font_of[owner_of]),
            fonts=fonts,
            owners=owners,
            tokens=tokens[chosen],
        )
        return _with_turned_as_painted(_with_whole_ligatures(glyphs), self._paint_order)

    @cached_property
    def _codes(self) -> Integers:
        codes = np.array(call_each("FPDFText_GetUnicode", self._handle, range(self.length)), np.int64)
        # A font without a map gives its own codes. Those of one byte may be right, and their shapes will tell.
        others = np.flatnonzero((codes < ord(" ")) | (codes > LAST_BYTE))
        is_unmapped = np.array(call_each("FPDFText_HasUnicodeMapError", self._handle, others.tolist())) == 1
        hyphens = np.flatnonzero(codes == LINE_END_HYPHEN)
        is_hyphen = np.array(call_each("FPDFText_IsHyphen", self._handle, hyphens.tolist())) == 1
        codes[others[is_unmapped]] = codes[hyphens[~is_hyphen]] = 0
        return codes

    @cached_property
    def _is_printed(self) -> Flags:
        return ~np.isin(self._codes, WHITE_SPACE)

    @cached_property
    def _slots(self) -> Boxes:
        return self._mapped(fetch_records("FPDFText_GetLooseCharBox", np.float32, 4, self._handle, range(self.length)))

    def _boxes(self, indices: Integers) -> Boxes:
        edges = fetch_fields("FPDFText_GetCharBox", np.float64, 4, self._handle, indices.tolist())
        return self._mapped(edges[:, [0, 2, 1, 3]])

    def _mapped(self, boxes: Boxes) -> Boxes:
        """Quicker than `map_boxes`, as pages only turn by quarters."""
        corners = (boxes.reshape(-1, 2) @ self._to_pixels[:2, :2].T + self._to_pixels[:2, 2]).reshape(-1, 4)
        return np.hstack([np.minimum(corners[:, :2], corners[:, 2:]), np.maximum(corners[:, :2], corners[:, 2:])])

    def _axes(self, indices: list[int]) -> tuple[Lengths, Lengths]:
        """The direction and the size of each of these characters."""
        matrices = fetch_records("FPDFText_GetMatrix", np.float32, 6, self._handle, indices)
        sizes = np.array(call_each("FPDFText_GetFontSize", self._handle, indices)).reshape(-1, 1)
        along, up = (sizes * axis @ self._to_pixels[:2, :2].T for axis in (matrices[:, :2], matrices[:, 2:4]))
        directions = along / np.hypot(*along.T).clip(1e-9)[:, None]
        return directions, np.abs(directions[:, 0] * up[:, 1] - directions[:, 1] * up[:, 0]).clip(1e-3)


def _fonts(owners: list[int]) -> tuple[NDArray[np.object_], Integers]:
    """The names of the fonts, and which of them each text object has."""
    fonts, font_of = np.unique(np.array(call_each("FPDFTextObj_GetFont", owners), np.int64), return_inverse=True)
    buffers = [ctypes.create_string_buffer(LONGEST_FONT_NAME) for _ in fonts]
    call_each("FPDFFont_GetBaseFontName", fonts.tolist(), map(ctypes.addressof, buffers), LONGEST_FONT_NAME)
    return np.array([buffer.value.decode("latin-1") for buffer in buffers], object), font_of


def _credible_sizes(sizes: Lengths, boxes: Boxes, fonts: Integers) -> Lengths:
    """A Type 3 font has a scale of its own, which PDFium does not tell."""
    largest = np.zeros(fonts.max(initial=0) + 1)
    np.maximum.at(largest, fonts, np.maximum(widths(boxes), heights(boxes)) / sizes)
    is_credible = ((CREDIBLE_GLYPH[0] < largest) & (largest < CREDIBLE_GLYPH[1])) | (largest == 0)
    return sizes * np.where(is_credible, 1, largest / USUAL_GLYPH)[fonts]


def _with_turned_as_painted(glyphs: Glyphs, paint_order: list[int]) -> Glyphs:
    """PDFium sorts text objects from left to right and guesses at spaces between them, which garbles turned text."""
    is_turned = glyphs.directions[:, 0] < SAME_DIRECTION
    if not is_turned.any():
        return glyphs
    rank = {owner: index for index, owner in enumerate(paint_order)}
    ranks = [rank.get(owner, 0) for owner in glyphs.owners[is_turned].tolist()]
    turned = glyphs[np.flatnonzero(is_turned)[np.argsort(ranks, kind="stable")]]
    is_same_owner = turned.owners == previous(turned.owners)
    tokens = np.cumsum(np.where(is_same_owner, turned.follows_space, turned.gaps > SLIMMEST_SPACE))
    return replace(turned, tokens=tokens) + glyphs[~is_turned]


def _with_whole_ligatures(glyphs: Glyphs) -> Glyphs:
    """PDFium gives each character of a ligature, and each half of a surrogate pair, the box of the whole."""
    is_part: Flags = np.zeros(len(glyphs), bool)
    is_part[1:] = (glyphs.boxes[1:] == glyphs.boxes[:-1]).all(axis=1) & (glyphs.owners[1:] == glyphs.owners[:-1])
    for index in np.flatnonzero(is_part)[::-1]:
        glyphs.texts[index - 1] += glyphs.texts[index]
    glyphs = glyphs[~is_part]
    if _SURROGATE.search("".join(glyphs.texts)):
        glyphs.texts[:] = [text.encode("utf-16", "surrogatepass").decode("utf-16", "replace") for text in glyphs.texts]
    return glyphs
