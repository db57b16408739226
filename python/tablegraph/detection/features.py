"""The finder's inputs for a window of a page's phrases. Training and extraction both come through here."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from tablegraph.arrays import Arrays, Signature, squash
from tablegraph.detection.geometry import LETTER_TRAITS, Floats, PageGeometry
from tablegraph_data.geometry import TRANSPOSED, centres

FEATURE_VERSIONS = (1,)  # a model keeps the one that it was trained with, so what each computes must never change

# A phrase's edges lead to the two nearest phrases to its left, to its right, above and below it, in that order, and to
# the nearest one diagonally above and below. An edge that finds no phrase leads back to its own.
EDGES = 10
INPUTS: Signature = {
    "boxes": ("float32", ("words", 4)),
    "traits": ("float32", ("words", LETTER_TRAITS + 60)),
    "neighbours": ("int32", ("words", EDGES)),
    "edges": ("float32", ("words", EDGES, 22)),
    "mask": ("float32", ("words",)),
}

_FAR = np.float32(1e4)
_ALIGNED = 0.35  # letter heights by which two edges may differ
_NEARBY = 10  # letter heights up or down
_MOST_SHAPES = 300  # of each kind in a window; only a picture has more


def prepare(page: PageGeometry, window: slice) -> Arrays:
    """The cost grows with the square of the window, and not with the page."""
    boxes = page.phrases[window]
    boxes_origin = np.tile(boxes[:, :2].min(axis=0), 2)
    neighbours, crowding = _neighbours(boxes)
    across = _Rules(_near(page.rules_across, boxes), boxes)
    down = _Rules(_near(page.rules_down, boxes)[:, TRANSPOSED], boxes[:, TRANSPOSED])
    frame, frame_traits = _enclosures(_near(page.frames, boxes), boxes)
    _, drawing_traits = _enclosures(_near(page.drawings, boxes), boxes)
    traits = [*_place_traits(page, window), *crowding, *across.traits, *down.traits, *frame_traits, *drawing_traits[:3]]
    edges = [
        *_edge_geometry(boxes, neighbours),
        *across.edge_traits(neighbours),
        *down.edge_traits(neighbours),
        frame[neighbours] != frame[:, None],
    ]
    exists = neighbours != np.arange(len(boxes))[:, None]
    return {
        "boxes": boxes - boxes_origin,
        "traits": np.concatenate([page.traits[window], np.array(traits, np.float32).T], axis=1),
        "neighbours": neighbours.astype(np.int32),
        "edges": np.moveaxis(np.array([exists, *edges], np.float32) * exists, 0, -1),
        "mask": np.ones(len(boxes), np.float32),
    }


def _near(shapes: Floats, boxes: Floats) -> Floats:
    """The largest of the shapes that lie at the height of the window."""
    shapes = shapes[(shapes[:, 3] > boxes[:, 1].min() - _NEARBY) & (shapes[:, 1] < boxes[:, 3].max() + _NEARBY)]
    return shapes[np.argsort((shapes[:, :2] - shapes[:, 2:]).sum(axis=1), kind="stable")[:_MOST_SHAPES]]


def _neighbours(boxes: Floats) -> tuple[NDArray[np.intp], list[NDArray]]:
    """[phrase, EDGES]; and for each phrase, how many others share its line, and line up with it above and below."""
    left, top, right, bottom = np.ascontiguousarray(boxes.T)
    x, y = (left + right) / 2, (top + bottom) / 2
    each, height = np.arange(len(boxes)), bottom - top
    gap_right, gap_below = left - right[:, None], top - bottom[:, None]  # [phrase, other]
    gap_x, gap_y = np.maximum(gap_right, gap_right.T), np.maximum(gap_below, gap_below.T)
    in_line = gap_y < -0.3 * np.minimum(height, height[:, None])
    is_right, is_below = in_line & (x > x[:, None]), ~in_line & (y > y[:, None])
    in_column = gap_x < 0
    slant = np.abs(x - x[:, None])
    # Of several phrases on the next line, the one straight ahead comes first.
    straight = np.where(is_below & in_column, gap_y + 0.01 * slant, _FAR)
    aside = np.where(is_below & ~in_column, 0.25 * gap_x + gap_y, _FAR)
    beside = np.where(is_right, gap_x, _FAR)
    found = []
    for distances, count in ((beside.T, 2), (beside, 2), (straight.T, 2), (straight, 2), (aside.T, 1), (aside, 1)):
        distances = distances.copy()
        for _ in range(count):
            nearest = distances.argmin(axis=1)
            found.append(np.where(distances[each, nearest] < _FAR, nearest, each))
            distances[each, nearest] = _FAR

    crowding = [squash(is_right.sum(axis=axis, dtype=np.int16), 2) for axis in (0, 1)]
    is_near = is_below & (gap_y < _NEARBY)
    for offsets in (np.abs(left - left[:, None]), slant, np.abs(right - right[:, None])):
        aligned = (offsets < _ALIGNED) & is_near
        crowding += [squash(aligned.sum(axis=axis, dtype=np.int16), 2) for axis in (0, 1)]
    # A title or a line of prose is the nearest phrase for several columns at once.
    for nearest in (found[4], found[6]):
        crowding.append(squash(np.bincount(nearest[nearest != each], minlength=len(each)), 1.5))
    return np.stack(found, axis=1), crowding


def _place_traits(page: PageGeometry, window: slice) -> list[NDArray]:
    boxes = page.phrases[window]
    low, high = page.phrases[:, :2].min(axis=0), page.phrases[:, 2:].max(axis=0)
    width, height = (boxes[:, 2:] - boxes[:, :2]).T
    margins = np.hstack([boxes[:, :2], page.size - boxes[:, 2:]])
    in_text = np.hstack([boxes[:, :2] - low, high - boxes[:, 2:]])
    # A window's first and last lines lack neighbours that the page has.
    is_cut = np.array([window.start > 0, window.stop < len(page.phrases)])
    from_cuts = np.stack([boxes[:, 1] - boxes[0, 1], boxes[-1, 3] - boxes[:, 3]], axis=1).clip(0)
    whole_page = [*squash(high - low, 80), squash(np.array(len(page.phrases), np.float32), 100)]
    return [
        squash(width, 4),
        squash(width, 30),
        squash(height - 1.2, 0.6),
        *squash(margins, 8).T,
        *squash(in_text, 2).T,
        *(in_text / np.tile(high - low, 2)).T,
        *((1 - squash(from_cuts, 4)) * is_cut).T,
        *(np.full(len(boxes), value) for value in whole_page),
    ]


def _edge_geometry(boxes: Floats, neighbours: NDArray[np.intp]) -> list[NDArray]:
    own = boxes.T[:, :, None]
    other = boxes.T[:, neighbours]  # [side, phrase, edge]
    offsets = other - own
    middle = (offsets[:2] + offsets[2:]) / 2
    gap_x, gap_y = np.maximum(other[:2] - own[2:], own[:2] - other[2:])
    # Against the usual step from line to line, so that a blank line shows in tight and loose tables alike.
    steps = np.sort(middle[1, :, 6][middle[1, :, 6] > 0])
    pitch = steps[len(steps) // 2] if len(steps) else 2
    return [
        *(squash(gap_x, scale) for scale in (2, 15)),
        *(squash(gap_y, scale) for scale in (1, 6)),
        squash(np.abs(middle[1]) / pitch - 1, 0.5),
        *(squash(offset, 5) for offset in (offsets[0], offsets[2], middle[1])),
        *(1 - squash(np.abs(offset), _ALIGNED) for offset in (offsets[0], offsets[2], middle[0], offsets[3])),
    ]


class _Rules:
    """Horizontal rules, as seen from each phrase. For vertical ones, pass both with x and y swapped."""

    def __init__(self, rules: Floats, boxes: Floats) -> None:
        rules = np.vstack([rules[np.argsort(centres(rules)[:, 1], kind="stable")], np.full(4, _FAR)])
        x, y = centres(boxes).T
        covers = (rules[:, 0] < x[:, None]) & (rules[:, 2] > x[:, None])  # [phrase, rule]
        self._position = np.searchsorted(centres(rules)[:-1, 1], y)
        self._passed = np.cumsum(covers, axis=1, dtype=np.int16) - covers
        each, is_after = np.arange(len(boxes)), np.arange(len(rules)) >= self._position[:, None]
        before = len(rules) - 1 - (covers & ~is_after)[:, ::-1].argmax(axis=1)
        after = (covers & is_after).argmax(axis=1)
        self._nearest = [
            np.where(covers[each, before], before, -1),
            np.where((covers & is_after)[each, after], after, -1),
        ]
        self._ends = [rules[nearest][:, ::2] for nearest in self._nearest]
        self.traits: list[NDArray] = []
        for nearest in self._nearest:
            start, top, end, bottom = rules[nearest].T
            distance = np.maximum(top - boxes[:, 3], boxes[:, 1] - bottom).clip(0)
            reaches = squash(boxes[:, 0] - start, 8), squash(end - boxes[:, 2], 8)
            traits = 1 - squash(distance, 1.5), 1 - squash(distance, 12), *reaches, squash(bottom - top, 0.4)
            self.traits += [trait * (nearest >= 0) for trait in traits]

    def edge_traits(self, neighbours: NDArray[np.intp]) -> list[NDArray]:
        """The rules that an edge crosses, seen from each end, and whether its ends lie under and over like rules."""
        each, position = np.arange(len(neighbours))[:, None], self._position
        crossed = (
            np.abs(self._passed[seen_from, position[neighbours]] - self._passed[seen_from, position[each]])
            for seen_from in (each, neighbours)
        )
        alike = (
            (nearest[:, None] >= 0) * (1 - squash(np.abs(ends[neighbours] - ends[:, None]).sum(axis=-1), 1))
            for nearest, ends in zip(self._nearest, self._ends, strict=True)
        )
        return [*(squash(count, 1) for count in crossed), *alike]


def _enclosures(shapes: Floats, boxes: Floats) -> tuple[NDArray[np.intp], list[NDArray]]:
    """The smallest of `shapes`, which come largest first, round each phrase; its size; and how far its sides are."""
    shapes = np.vstack([shapes[::-1], np.array([-_FAR, -_FAR, _FAR, _FAR])])
    x, y = centres(boxes).T[:, :, None]
    smallest = ((x > shapes[:, 0]) & (y > shapes[:, 1]) & (x < shapes[:, 2]) & (y < shapes[:, 3])).argmax(axis=1)
    around, is_inside = shapes[smallest], smallest < len(shapes) - 1
    size, sides = around[:, 2:] - around[:, :2], np.abs(around - boxes)
    return smallest, [is_inside, *(squash(size, 30).T * is_inside), *(1 - squash(sides, 3)).T]
