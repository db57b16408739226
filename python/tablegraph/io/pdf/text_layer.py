"""Tells which glyphs of a text layer show, by rendering a part of the page with and without them."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import count

import cv2
import numpy as np
import pypdfium2.raw as raw

from tablegraph.io.page import check_word_count
from tablegraph.io.pdf.calls import call_each
from tablegraph.io.pdf.characters import UNKNOWN
from tablegraph.io.pdf.glyph_reader import GlyphReader
from tablegraph.io.pdf.glyph_shapes import ShapeCheck
from tablegraph.io.pdf.glyphs import Glyphs, Integers, run_hulls
from tablegraph.io.pdf.objects import PageObjects, left_out
from tablegraph.io.pdf.overlaps import overlapping, overlaps_any
from tablegraph.preprocess.view import View
from tablegraph_data.geometry import Boxes, Flags, hull, map_boxes, padded, shift
from tablegraph_data.pdf import PDFIUM_LOCK, PdfPage
from tablegraph_data.seals import grey_without_seals
from tablegraph_data.table import Image, Word

Window = tuple[int, int, int, int]

CHARACTERS_A_WORD = 12  # generously, so that the limit on words can be checked before any is read
FAINTEST_TEXT = 10  # of 255
PIECE_GAP = 1.0  # in ems; one text object may paint a whole row
COLLISION = 0.3  # of the smaller of two pieces of text
MOST_LAYERS = 6
DOUBLE_PRINT = 0.12  # in ems: how far apart two copies of a glyph may be
ENLARGED_EM, MOST_ENLARGED_SIDE = 36, 100_000  # in pixels
FRINGE = 2  # pixels of a glyph's smoothing beyond its box


@dataclass
class Print:
    """A part of a page, taken apart. Boxes are in the pixels of the whole page, from which the views map."""

    shown: Glyphs
    is_cut: Flags  # for each shown glyph: whether its word goes on unseen
    suspects: Integers  # see ShapeCheck.suspects
    transcript: Glyphs  # invisible text that says what the pixels show, as a scan's old OCR does
    ink: View  # the text alone, black on white
    rest: View  # everything that the shown glyphs do not explain


class TextLayer:
    """The text of a loaded page, of which `image` is the rendering at `scale`."""

    def __init__(
        self, number: int, page: PdfPage, objects: PageObjects, scale: float, image: Image, shapes: ShapeCheck
    ) -> None:
        self._number, self._page, self._objects = number, page, objects
        self._scale, self._image, self._shapes = scale, image, shapes
        self.to_pixels = np.diag([image.shape[1] / page.size[0], image.shape[0] / page.size[1], 1])  # from points
        self._reader = self._new_reader()
        self.length = self._reader.length  # in characters
        self.turns = self._reader.turns()  # anticlockwise quarter turns that put most of the text upright
        self.check_boxes: list[Word] = page.shown_check_boxes()

    def turns_in(self, box: Boxes) -> int:
        """Like `turns`, for the text in a box of the page, given in points."""
        with PDFIUM_LOCK:
            return self._reader.turns(map_boxes(box[None], self.to_pixels)[0])

    def print_in(self, box: Boxes) -> Print:
        """What is printed in a box of the page, given in points."""
        check_word_count(self.length // CHARACTERS_A_WORD, self._number)
        with PDFIUM_LOCK:
            box = map_boxes(box[None], self.to_pixels)[0]
            glyphs = self._reader.read(box)
            window = self._window(hull(np.vstack([box, padded(glyphs.boxes, FRINGE, FRINGE)])))
            to_window, is_painted = shift(-window[0], -window[1]), self._are_painted(glyphs)
            page = self._image[window[1] : window[3], window[0] : window[2]]
            if is_painted.any():
                is_scan = overlaps_any(box[None], self._picture_boxes)[0]  # its pixels depend on the window
                whole, backdrop = self._render(window) if is_scan else page, self._backdrop(window)
                ink = cv2.absdiff(whole, backdrop)
            else:
                backdrop, ink = page, np.zeros_like(page)
            shown, is_cut, unseen = self._sort(glyphs[is_painted], box, window, ink)
            suspects = self._shapes.suspects(shown, View(ink, to_window), self._enlarged)
        transcript = glyphs[~is_painted] + unseen[overlaps_any(unseen.boxes, self._picture_boxes)]
        rest = _erased(page, backdrop, glyphs[is_painted] + shown, window)
        return Print(shown, is_cut, suspects, transcript, View(~ink, to_window), View(rest, to_window))

    def seal_in(self, view: View) -> Flags:
        """The pixels of one of a Print's views that belong to a coloured seal."""
        x, y = (-view.matrix[:2, 2]).astype(int).tolist()
        with PDFIUM_LOCK:
            colour = self._render((x, y, x + view.image.shape[1], y + view.image.shape[0]), colour=True)
        return np.asarray(cv2.absdiff(grey_without_seals(colour), cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY)) > 1)

    @cached_property
    def _picture_boxes(self) -> Boxes:
        return map_boxes(self._objects.picture_boxes, self.to_pixels)

    def _new_reader(self) -> GlyphReader:
        return GlyphReader(self._page.handle, self.to_pixels @ self._page.to_points)

    def _window(self, box: Boxes) -> Window:
        size = np.array(self._image.shape[::-1])
        start = np.floor(box[:2]).clip(0, size - 1)
        x0, y0, x1, y1 = np.append(start, np.ceil(box[2:]).clip(start + 1, size)).astype(int).tolist()
        return x0, y0, x1, y1

    def _render(self, window: Window, colour: bool = False) -> Image:
        return self._page.render(self._scale, window, colour)

    def _backdrop(self, window: Window, colour: bool = False, texts: Integers | None = None) -> Image:
        """The window with no text, or with these text objects alone."""
        with left_out(self._objects.texts if texts is None else np.setdiff1d(self._objects.texts, texts).tolist()):
            return self._render(window, colour)

    def _enlarged(self, glyph: Glyphs) -> View:
        """The ink of one glyph's text object around that glyph."""
        scale = min(self._scale * ENLARGED_EM / glyph.sizes[0], MOST_ENLARGED_SIDE / max(self._page.size))
        zoom = np.diag([*np.ceil(np.multiply(self._page.size, scale)) / self._image.shape[::-1], 1])
        x0, y0, x1, y1 = padded(map_boxes(glyph.boxes, zoom)[0], ENLARGED_EM / 3, ENLARGED_EM / 3).astype(int).tolist()
        with left_out(glyph.owners.tolist()):
            backdrop = self._page.render(scale, (x0, y0, x1, y1))
        return View(cv2.absdiff(self._page.render(scale, (x0, y0, x1, y1)), backdrop), shift(-x0, -y0) @ zoom)

    def _are_painted(self, glyphs: Glyphs) -> Flags:
        owners, owner_of = np.unique(glyphs.owners, return_inverse=True)
        modes = np.array(call_each("FPDFTextObj_GetTextRenderMode", owners.tolist()))
        return ~np.isin(modes, [raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP])[owner_of]

    def _sort(self, glyphs: Glyphs, box: Boxes, window: Window, ink: Image) -> tuple[Glyphs, Flags, Glyphs]:
        """The glyphs that show, which of them are cut off, and those that do not show."""
        is_inked = _are_inked(glyphs, ink, window)
        if is_inked.all() and not len(_collisions(glyphs, COLLISION)[0]):
            return glyphs, ~is_inked, glyphs[~is_inked]
        is_shown = self._are_shown(glyphs, window)
        unseen = glyphs[~is_shown]
        # PDFium skips a character that repeats one in the same place, even where the first is painted over.
        overwritten = np.unique(glyphs.owners[is_inked & ~is_shown])
        if len(overwritten):
            with left_out(overwritten.tolist()):
                others = self._new_reader().read(box)
            others = others[self._are_painted(others)]
            is_kept = np.isin(glyphs.owners, overwritten)
            glyphs, is_shown = glyphs[is_kept] + others, np.append(is_shown[is_kept], self._are_shown(others, window))
        is_lost = ~is_shown & (glyphs.texts != UNKNOWN)
        goes_on = ~glyphs.follows_space & (glyphs.owners == np.roll(glyphs.owners, 1))
        is_cut = (goes_on & np.roll(is_lost, 1)) | np.roll(goes_on & is_lost, -1)
        glyphs, is_cut = glyphs.without(~is_shown), is_cut[is_shown]
        is_first = ~_are_copies(glyphs)
        return glyphs[is_first], is_cut[is_first], unseen

    def _are_shown(self, glyphs: Glyphs, window: Window) -> Flags:
        """Renders texts that overlap apart, and in colour, since red on green may vanish in grey."""
        backdrop, layers = self._backdrop(window, colour=True), _layers(glyphs)
        is_shown = np.zeros(len(glyphs), bool)
        for layer in np.unique(layers):
            chosen = layers == layer
            change = cv2.absdiff(self._backdrop(window, colour=True, texts=glyphs.owners[chosen]), backdrop)
            is_shown[chosen] = _are_inked(glyphs[chosen], np.maximum.reduce(cv2.split(change)), window)
        return is_shown


def _are_inked(glyphs: Glyphs, ink: Image, window: Window) -> Flags:
    """Whether ink reaches two of the three thirds of each box, both across and down."""
    sums = cv2.integral(cv2.threshold(ink, FAINTEST_TEXT, 1, cv2.THRESH_BINARY)[1])
    boxes = glyphs.boxes - np.tile(window[:2], 2)
    starts, sides = boxes[:, :2], boxes[:, 2:] - boxes[:, :2]
    thirds = np.array([(third / 3, 0, (third + 1) / 3, 1) for third in range(3)])
    parts = np.vstack([thirds, thirds[:, [1, 0, 3, 2]]])[:, None]  # [part, 1, 4]
    x0, y0 = np.floor(starts + parts[..., :2] * sides).clip(0, ink.shape[::-1]).astype(int).T
    x1, y1 = np.ceil(starts + parts[..., 2:] * sides).clip(0, ink.shape[::-1]).astype(int).T
    has_ink = (sums[y1, x1] - sums[y0, x1] - sums[y1, x0] + sums[y0, x0] > 0).reshape(-1, 2, 3)
    is_inked = (has_ink.sum(axis=2) >= 2).all(axis=1)
    # Boxes can be a little off, and nothing hides a single letter in the middle of a word.
    is_inside = (glyphs.tokens[:-2] == glyphs.tokens[2:]) & (glyphs.owners[:-2] == glyphs.owners[2:])
    is_inked[1:-1] |= is_inside & is_inked[:-2] & is_inked[2:] & has_ink[1:-1].any(axis=(1, 2))
    return np.asarray(is_inked)


def _piece_starts(glyphs: Glyphs) -> Flags:
    return (glyphs.owners != np.roll(glyphs.owners, 1)) | (glyphs.gaps > PIECE_GAP) | (np.abs(glyphs.drops) > PIECE_GAP)


def _collisions(glyphs: Glyphs, share: float) -> tuple[Integers, Integers]:
    """The pairs of text objects that paint in the same place."""
    starts = _piece_starts(glyphs)
    pieces, owners = run_hulls(glyphs.boxes, starts), glyphs.owners[starts]
    first, second = (owners[indices] for indices in overlapping(pieces, pieces, share))
    return first[first < second], second[first < second]


def _layers(glyphs: Glyphs) -> Integers:
    """A number for each glyph, which differs between text objects that overlap."""
    earlier, layer_of = defaultdict(list), defaultdict[int, int](int)
    for first, second in zip(*(owners.tolist() for owners in _collisions(glyphs, 0)), strict=True):
        earlier[second].append(first)
    for owner in sorted(earlier):
        taken = {layer_of[other] for other in earlier[owner]}
        layer_of[owner] = next(layer for layer in count() if layer not in taken) % MOST_LAYERS
    return np.array([layer_of[owner] for owner in glyphs.owners.tolist()], np.int64)


def _are_copies(glyphs: Glyphs) -> Flags:
    """Whether each glyph repeats an earlier one, as text does that is printed twice for bold or for a shadow."""
    reach = DOUBLE_PRINT / 2 * glyphs.sizes[:, None]
    places = np.hstack([glyphs.origins - reach, glyphs.origins + reach])
    first, second = overlapping(places, places)
    is_copy = np.zeros(len(glyphs), bool)
    is_copy[second[(first < second) & (glyphs.texts[first] == glyphs.texts[second])]] = True
    return is_copy


def _erased(page: Image, backdrop: Image, glyphs: Glyphs, window: Window) -> Image:
    """The page with the backdrop in place of these glyphs. Text that the layer does not list stays."""
    rest = page.copy()
    boxes = run_hulls(glyphs.boxes, (glyphs.gaps > PIECE_GAP) | (np.abs(glyphs.drops) > PIECE_GAP))
    for x0, y0, x1, y1 in (padded(boxes, FRINGE, FRINGE) - np.tile(window[:2], 2)).round().clip(0).astype(int).tolist():
        rest[y0:y1, x0:x1] = backdrop[y0:y1, x0:x1]
    return rest
