"""Tells which glyphs of a text layer show, by rendering a part of the page with and without them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
import pypdfium2.raw as raw

from tablegraph.io.page import check_word_count
from tablegraph.io.pdf.calls import call_each
from tablegraph.io.pdf.characters import UNKNOWN
from tablegraph.io.pdf.glyph_reader import GlyphReader
from tablegraph.io.pdf.glyph_shapes import ShapeCheck
from tablegraph.io.pdf.glyphs import Glyphs, Integers, previous, run_hulls
from tablegraph.io.pdf.leaders import are_leaders
from tablegraph.io.pdf.objects import PageObjects, left_out
from tablegraph.io.pdf.overlaps import overlaps_any
from tablegraph.io.pdf.visibility import PIECE_GAP, are_copies, are_halved, are_inked, collisions, layers
from tablegraph.preprocess.view import View
from tablegraph_data.geometry import Boxes, Flags, hull, map_boxes, padded, shift
from tablegraph_data.pdf import PDFIUM_LOCK, PdfPage
from tablegraph_data.seals import grey_without_seals
from tablegraph_data.table import Image, Word

Window = tuple[int, int, int, int]

CHARACTERS_A_WORD = 12  # generously, so that the limit on words can be checked before any is read
ENLARGED_EM, MOST_ENLARGED_SIDE = 36, 100_000  # in pixels
NEARLY_ALL, LEAST_UPRIGHT = 0.85, 0.3  # of the characters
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
        self.turns = _upright_turns(self._reader.turn_votes())  # anticlockwise quarter turns that put it upright
        self.check_boxes: list[Word] = page.shown_check_boxes()

    def turns_in(self, box: Boxes) -> int:
        """The same as `turns`, unless nearly all text in this box of the page, given in points, runs another way."""
        with PDFIUM_LOCK:
            votes = self._reader.turn_votes(map_boxes(box[None], self.to_pixels)[0])
        return int(votes.argmax()) if votes.max() > NEARLY_ALL * votes.sum() else self.turns

    def glance(self, box: Boxes) -> str:
        """What the layer lists in a box of the page, given in points. It is quick, and nothing is checked."""
        with PDFIUM_LOCK:
            return self._reader.glance(map_boxes(box[None], self.to_pixels)[0])

    def print_in(self, box: Boxes) -> Print:
        """What is printed in a box of the page, given in points."""
        check_word_count(self.length // CHARACTERS_A_WORD, self._number)
        with PDFIUM_LOCK:
            box = map_boxes(box[None], self.to_pixels)[0]
            listed = self._reader.read(box)
            window = self._window(hull(np.vstack([box, padded(listed.boxes, FRINGE, FRINGE)])))
            to_window, page = shift(-window[0], -window[1]), self._image[window[1] : window[3], window[0] : window[2]]
            is_painted = self._are_painted(listed)
            painted, invisible = listed[is_painted], _written(listed[~is_painted])
            backdrop = self._backdrop(window) if len(painted) else page
            # A picture's pixels depend a little on the window that is rendered.
            has_picture = len(painted) and overlaps_any(box[None], self._picture_boxes)[0]
            ink = np.asarray(cv2.absdiff(self._render(window) if has_picture else page, backdrop), np.uint8)
            shown, is_cut, unseen = self._sort(_written(painted), box, window, ink)
            is_cut |= are_halved(shown, ink, window[:2])
            suspects = self._shapes.suspects(shown, is_cut, View(ink, to_window), self._enlarged)
        transcript = invisible + unseen[overlaps_any(unseen.boxes, self._picture_boxes)]
        rest = _erased(page, backdrop, painted if shown is painted else painted + shown, window)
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
        return GlyphReader(self._page.handle, self.to_pixels @ self._page.to_points, self._objects.texts)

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
            backdrop = self._page.render(scale, (x0, y0, x1, y1), colour=True)
        return View(_change(backdrop, self._page.render(scale, (x0, y0, x1, y1), colour=True)), shift(-x0, -y0) @ zoom)

    def _are_painted(self, glyphs: Glyphs) -> Flags:
        owners, owner_of = np.unique(glyphs.owners, return_inverse=True)
        modes = np.array(call_each("FPDFTextObj_GetTextRenderMode", owners.tolist()))
        is_painted = (modes != raw.FPDF_TEXTRENDERMODE_INVISIBLE) & (modes != raw.FPDF_TEXTRENDERMODE_CLIP)
        return np.asarray(is_painted[owner_of])

    def _sort(self, glyphs: Glyphs, box: Boxes, window: Window, ink: Image) -> tuple[Glyphs, Flags, Glyphs]:
        """The glyphs that show, which of them are cut off, and those that do not show. May add to `ink`."""
        is_inked = are_inked(glyphs, ink, window[:2])
        if is_inked.all() and not len(collisions(glyphs)[0]):
            return glyphs, ~is_inked, glyphs[~is_inked]
        is_shown = self._are_shown(glyphs, window, ink)
        unseen = glyphs[~is_shown]
        # PDFium skips a character that repeats one in the same place, even where the first is painted over.
        overwritten = np.unique(glyphs.owners[is_inked & ~is_shown])
        if len(overwritten):
            with left_out(overwritten.tolist()):
                others = self._new_reader().read(box)
            others = _written(others[self._are_painted(others)])
            is_kept = np.isin(glyphs.owners, overwritten)
            is_shown = np.append(is_shown[is_kept], self._are_shown(others, window, ink))
            glyphs = glyphs[is_kept] + others
        is_lost = ~is_shown & (glyphs.texts != UNKNOWN)
        goes_on = ~glyphs.follows_space & (glyphs.owners == previous(glyphs.owners))
        is_cut = (goes_on & previous(is_lost)) | np.roll(goes_on & is_lost, -1)
        glyphs, is_cut = glyphs.without(~is_shown), is_cut[is_shown]
        is_first = ~are_copies(glyphs)
        return glyphs[is_first], is_cut[is_first], unseen

    def _are_shown(self, glyphs: Glyphs, window: Window, ink: Image) -> Flags:
        """Renders texts that overlap apart, and in colour, since red on green may vanish in grey. Adds to `ink`."""
        backdrop, layer_of = self._backdrop(window, colour=True), layers(glyphs)
        is_shown = np.zeros(len(glyphs), bool)
        for layer in np.unique(layer_of):
            chosen = layer_of == layer
            change = _change(backdrop, self._backdrop(window, colour=True, texts=glyphs.owners[chosen]))
            is_shown[chosen] = are_inked(glyphs[chosen], change, window[:2])
            np.maximum(ink, change, out=ink)
        return is_shown


def _upright_turns(votes: Integers) -> int:
    """A page is taken as it is shown unless most of its text is turned, since turned headers can be long."""
    return 0 if votes[0] >= LEAST_UPRIGHT * votes.sum() else int(votes.argmax())


def _written(glyphs: Glyphs) -> Glyphs:
    return glyphs.without(are_leaders(glyphs))


def _change(before: Image, after: Image) -> Image:
    """The largest difference between two colour images in any channel."""
    return np.asarray(np.maximum.reduce(cv2.split(cv2.absdiff(before, after))))


def _erased(page: Image, backdrop: Image, glyphs: Glyphs, window: Window) -> Image:
    """The page with the backdrop in place of these glyphs. Text that the layer does not list stays."""
    rest = page.copy()
    boxes = run_hulls(glyphs.boxes, (glyphs.gaps > PIECE_GAP) | (np.abs(glyphs.drops) > PIECE_GAP))
    for x0, y0, x1, y1 in (padded(boxes, FRINGE, FRINGE) - np.tile(window[:2], 2)).round().clip(0).astype(int).tolist():
        rest[y0:y1, x0:x1] = backdrop[y0:y1, x0:x1]
    return rest
