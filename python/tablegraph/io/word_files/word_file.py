"""Fits a file's words to the page that they are meant for, or says why they do not fit."""

from __future__ import annotations

import logging
from dataclasses import dataclass
from itertools import compress

import numpy as np

from tablegraph.io.word_files.page import WordPage
from tablegraph_data.boxes import MAX_STRAY_SHARE, clamp_boxes, count_blank, count_inverted, is_more_than_strays
from tablegraph_data.errors import InputError
from tablegraph_data.geometry import Boxes
from tablegraph_data.table import MAX_WORDS, Image, Word

_SIZE_TOLERANCE = 0.02
_INK_CONTRAST = 32
_SAMPLED_WORDS = 100
_FEWEST_TO_JUDGE = 5  # some enlargement puts fewer boxes on ink by chance
_OTHER_SIZE = "The boxes belong to another size of image. Run the OCR on this very image, or scale them to it."

logger = logging.getLogger(__name__)


@dataclass
class WordFile:
    """The words of all pages, as the file gives them."""

    name: str  # for messages
    pages: dict[int | None, WordPage]  # the key is None where the file does not number its pages

    def for_page(
        self, page: int, width: float, height: float, *, image: Image | None = None, rescale: bool = False
    ) -> list[Word]:
        """Fresh words, each inside a page of this size.

        Give the page's `image`, at any resolution, to have boxes from a smaller copy refused too. `rescale` is for a
        PDF, which OCR may have seen at any resolution: boxes are scaled from the page size that the file states.
        """
        source = self._page(page)
        place = self.name if page == 1 else f"{self.name}, page {page}"
        has_text = [not word.text.isspace() for word in source.words]
        given = list(compress(source.words, has_text))
        if not given:
            logger.warning("%s has no words for page %d.", self.name, page)
            return []
        if len(given) > MAX_WORDS:
            raise InputError(f"{place}: {len(given):,} words are over the limit of {MAX_WORDS:,} a page. Split it.")
        boxes = np.array([word.box for word in source.words]) * np.tile(
            _scale(source, width, height, rescale, place), 2
        )
        for run in source.sharing:
            boxes[run] = _shared_out(boxes[run.start], source.words[run], image, width)
        boxes = boxes[has_text]
        _check_fit(boxes, width, height, place)
        if image is not None and _ink_is_larger(boxes * (image.shape[1] / width), image):
            raise InputError(f"{place}: many boxes lie on blank paper, but meet ink when enlarged. {_OTHER_SIZE}")
        clamped = _with_area(clamp_boxes(boxes, width, height), width, height)
        repaired = np.flatnonzero((np.abs(clamped - boxes) > 1).any(axis=1))
        if len(repaired):
            message = "%s: clamped %d stray word box(es) to the page; the first is that of %r"
            logger.warning(message, place, len(repaired), given[repaired[0]].text[:40])
        return [
            Word(word.text, tuple(box), confidence=word.confidence)
            for word, box in zip(given, clamped.tolist(), strict=True)
        ]

    def _page(self, page: int) -> WordPage:
        if None not in self.pages:
            return self.pages.get(page, WordPage())
        if page != 1:
            raise InputError(
                f"{self.name}: no word names its page, so all are on page 1, and page {page} has none. "
                f'Add a key such as "page": {page} to each word, or read page 1 alone.'
            )
        return self.pages[None]


def _scale(source: WordPage, width: float, height: float, rescale: bool, place: str) -> tuple[float, float]:
    if source.size is None or min(source.size) <= 0:
        return 1, 1
    across, down = width / source.size[0], height / source.size[1]
    if (rescale or not source.in_pixels) and abs(across / down - 1) <= _SIZE_TOLERANCE:
        return across, down
    if max(abs(across - 1), abs(down - 1)) <= _SIZE_TOLERANCE:
        return 1, 1
    raise InputError(
        f"{place}: made for a page of {source.size[0]:g} x {source.size[1]:g}, "
        f"but this one is {width:g} x {height:g}. {_OTHER_SIZE}"
    )


def _shared_out(box: Boxes, words: list[Word], image: Image | None, width: float) -> Boxes:
    """A box for each word of a line: cut at the widest gaps in its ink, or else by the lengths of the words."""
    ends = np.cumsum([len(word.text) + 1 for word in words])
    edges = box[0] + (box[2] - box[0]) * np.stack([np.append(0, ends[:-1]), ends - 1], axis=1) / (ends[-1] - 1)
    if image is not None:
        scale = image.shape[1] / width
        x0, y0, x1, y1 = (box * scale).clip(0).round().astype(int)
        line = image[y0:y1, x0:x1]
        inked = np.flatnonzero(np.ptp(line, axis=0) > _INK_CONTRAST) if line.size else np.empty(0, int)
        if len(inked) >= len(words):
            cuts = np.sort(np.argsort(-np.diff(inked))[: len(words) - 1])
            edges = (x0 + np.stack([inked[[0, *cuts + 1]], inked[[*cuts, -1]] + 1], axis=1)) / scale
    return np.array([(left, box[1], right, box[3]) for left, right in edges])


def _check_fit(boxes: Boxes, width: float, height: float, place: str) -> None:
    centres = boxes[:, :2] / 2 + boxes[:, 2:] / 2
    outside = ((centres < 0) | (centres > (width, height))).any(axis=1).sum()
    if is_more_than_strays(outside, len(boxes)):
        raise InputError(
            f"{place}: {outside} of {len(boxes)} words lie outside the page of {width:g} x {height:g}, "
            f"reaching {boxes[:, 2].max():g} x {boxes[:, 3].max():g}. {_OTHER_SIZE}"
        )
    if boxes.max() <= 1.5 < min(width, height):
        raise InputError(f"{place}: the boxes are fractions of the page. Multiply them by its width and height.")
    inverted = count_inverted(boxes)
    if is_more_than_strays(inverted, len(boxes)):
        raise InputError(
            f"{place}: {inverted} of {len(boxes)} boxes end before they start. "
            "Write them as [x0, y0, x1, y1] from the top left, not with a width and a height."
        )


def _ink_is_larger(boxes: Boxes, image: Image) -> bool:
    """Whether many boxes lie on blank paper, although one enlargement would put nearly all of them on ink."""
    room = min(image.shape[::-1] / np.sort(boxes[:, 2:], axis=0)[len(boxes) * 95 // 100].clip(1))
    sample = boxes[:: len(boxes) // _SAMPLED_WORDS + 1]
    if room < 1.1 or len(sample) < _FEWEST_TO_JUDGE:
        return False
    if not is_more_than_strays(count_blank(sample, image, _INK_CONTRAST), len(sample)):
        return False
    scales = np.geomspace(1.1, room, 100)
    allowed = MAX_STRAY_SHARE / 4 * len(sample)
    return any(count_blank(sample * scale, image, _INK_CONTRAST) <= allowed for scale in scales)


def _with_area(boxes: Boxes, width: float, height: float) -> Boxes:
    starts = np.minimum(boxes[:, :2], (width - 1, height - 1))
    return np.hstack([starts, np.where(boxes[:, 2:] > starts, boxes[:, 2:], starts + 1)])
