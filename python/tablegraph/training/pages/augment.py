"""Variations of a page that keep its labels true. They move boxes, which is far cheaper than drawing a page anew."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from tablegraph.detection.geometry import Floats, PageGeometry
from tablegraph.training.pages.labelled import UNKNOWN, LabelledPage
from tablegraph_data.geometry import Boxes, centres, hull

_SHAPES = ("rules_across", "rules_down", "frames", "drawings")
_SLIVER = 0.02  # letter heights; a shape that is squeezed or cut to less is gone


def augment(page: LabelledPage, other: Callable[[], LabelledPage], random: np.random.Generator) -> LabelledPage:
    """Make the page look like another one of its kind. `other` gives a second page, to take a part from."""
    if random.random() < 0.15:
        page = _splice(page, other(), random)
    for chance, change in (
        (0.35, _remove_rows),
        (0.2, _remove_lines_outside_tables),
        (0.5, _vary_blank_bands),
        (0.3, _vary_gutters),
        (0.15, _crop_to_a_table),
        (0.3, _vary_margins),
        (0.08, _mirror),
        (0.25, _lose_rules),
        (0.2, _lose_phrases),
        (1.0, _jitter),
    ):
        if random.random() < chance and len((changed := change(page, random)).tables):
            page = changed
    return _with_phrases(page, np.argsort(centres(page.geometry.phrases)[:, 1], kind="stable"))


def _with_phrases(page: LabelledPage, chosen: NDArray) -> LabelledPage:
    geometry = replace(page.geometry, phrases=page.geometry.phrases[chosen], traits=page.geometry.traits[chosen])
    return LabelledPage(geometry, page.tables[chosen], page.roles[chosen])


def _stretched(page: LabelledPage, axis: int, old: NDArray, new: NDArray) -> LabelledPage:
    """With the positions `old` along x (0) or y (1) moved to `new`. What is squeezed flat or lies beyond them goes."""

    def moved(boxes: Floats) -> Floats:
        boxes = boxes.copy()
        boxes[:, axis::2] = np.interp(boxes[:, axis::2], old, new)
        return boxes

    def lengths(boxes: Floats) -> Floats:
        return boxes[:, axis + 2] - boxes[:, axis]

    geometry, size = page.geometry, page.geometry.size.copy()
    size[axis] = new[-1]
    shapes = {name: (boxes := moved(getattr(geometry, name)))[lengths(boxes) > _SLIVER] for name in _SHAPES}
    phrases = moved(geometry.phrases)
    is_left = lengths(phrases) > 0.5 * lengths(geometry.phrases)
    return _with_phrases(replace(page, geometry=PageGeometry(size, phrases, geometry.traits, **shapes)), is_left)


def _cropped(page: LabelledPage, axis: int, start: float, stop: float) -> LabelledPage:
    """A `start` or `stop` beyond the page adds blank paper."""
    return _stretched(page, axis, np.array([start, stop]), np.array([0, stop - start]))


def _blanks(page: LabelledPage, axis: int) -> Floats:
    """[blank, 2]: the stretches between the phrases that none of them covers."""
    starts, ends = page.geometry.phrases[np.argsort(page.geometry.phrases[:, axis])][:, axis::2].T
    blanks = np.stack([np.maximum.accumulate(ends)[:-1], starts[1:]], axis=1)
    return blanks[blanks[:, 1] > blanks[:, 0]]


def _table_boxes(page: LabelledPage) -> Boxes:
    numbers = np.unique(page.tables[page.tables > 0])
    return np.array([hull(page.geometry.phrases[page.tables == number]) for number in numbers]).reshape(-1, 4)


def _cuts_outside_tables(page: LabelledPage) -> Floats:
    cuts, tables = _blanks(page, 1).mean(axis=1), _table_boxes(page)
    return cuts[~((cuts[:, None] > tables[:, 1]) & (cuts[:, None] < tables[:, 3])).any(axis=1)]


def _without_band(page: LabelledPage, start: float, stop: float) -> LabelledPage:
    height = page.geometry.size[1]
    return _stretched(page, 1, np.array([0, start, stop, height]), np.array([0, start, start, height - stop + start]))


def _splice(upper: LabelledPage, lower: LabelledPage, random: np.random.Generator) -> LabelledPage:
    """The top of one page over the bottom of another."""
    ends, starts = (_cuts_outside_tables(page) if len(page.tables) else () for page in (upper, lower))
    if not (len(ends) and len(starts)):
        return upper
    end, start = float(random.choice(ends)), float(random.choice(starts))
    upper, lower = _cropped(upper, 1, 0, end), _cropped(lower, 1, start, lower.geometry.size[1])
    shift = np.array([0, end + random.uniform(0.3, 2)] * 2, np.float32)
    first, second = upper.geometry, lower.geometry
    geometry = PageGeometry(
        size=np.maximum(first.size, second.size + shift[:2]),
        traits=np.vstack([first.traits, second.traits]),
        **{name: np.vstack([getattr(first, name), getattr(second, name) + shift]) for name in ("phrases", *_SHAPES)},
    )
    later_tables = np.where(lower.tables > 0, lower.tables + upper.tables.max(initial=0).clip(0), lower.tables)
    return LabelledPage(geometry, np.concatenate([upper.tables, later_tables]), np.vstack([upper.roles, lower.roles]))


def _remove_rows(page: LabelledPage, random: np.random.Generator) -> LabelledPage:
    """From the middle of a table, whose first two lines and last line stay."""
    tables = _table_boxes(page)
    if not len(tables):
        return page
    _, top, _, bottom = table = random.choice(tables)
    cuts = _blanks(page, 1).mean(axis=1)
    cuts = cuts[(cuts > top) & (cuts < bottom)][1:]
    is_beside_another = ((tables[:, 1] < bottom) & (tables[:, 3] > top) & (tables != table).any(axis=1)).any()
    if len(cuts) < 2 or is_beside_another:
        return page
    return _without_band(page, *np.sort(random.choice(cuts, 2, replace=False)))


def _remove_lines_outside_tables(page: LabelledPage, random: np.random.Generator) -> LabelledPage:
    cuts = _cuts_outside_tables(page)
    if len(cuts) < 2:
        return page
    first = int(random.integers(len(cuts) - 1))
    return _without_band(page, cuts[first], cuts[min(first + int(random.integers(1, 6)), len(cuts) - 1)])


def _with_blanks(page: LabelledPage, axis: int, blanks: Floats, lengths: NDArray) -> LabelledPage:
    old = np.concatenate([[0], blanks.ravel(), page.geometry.size[axis : axis + 1]])
    steps = np.diff(old)
    steps[1::2] = lengths
    return _stretched(page, axis, old, np.append(0, np.cumsum(steps)))


def _vary_blank_bands(page: LabelledPage, random: np.random.Generator) -> LabelledPage:
    """Space the lines otherwise, and shrink or widen the larger blanks, each by itself."""
    blanks = _blanks(page, 1)
    lengths = blanks[:, 1] - blanks[:, 0]
    usual = np.minimum(lengths, np.median(lengths) if len(lengths) else 0)
    extra = (lengths - usual) * np.exp(random.normal(-0.3, 0.5, len(lengths)))
    return _with_blanks(page, 1, blanks, usual * np.exp(random.normal(0, 0.3)) + extra)


def _vary_gutters(page: LabelledPage, random: np.random.Generator) -> LabelledPage:
    """Those that run down the whole page, as on a page that is all table."""
    blanks = _blanks(page, 0)
    lengths = blanks[:, 1] - blanks[:, 0]
    varied = lengths * np.exp(random.normal(0, 0.5) + random.normal(0, 0.3, len(lengths)))
    return _with_blanks(page, 0, blanks, np.maximum(varied, np.minimum(lengths, 1.5)))


def _crop_to_a_table(page: LabelledPage, random: np.random.Generator) -> LabelledPage:
    tables = _table_boxes(page)
    if not len(tables):
        return page
    box = random.choice(tables) + random.uniform(0.2, 1, 4) * random.choice([1, 2, 5, 10], 4) * [-1, -1, 1, 1]
    # A strip of the table beside it would be neither a table nor none.
    cut = _cropped(_cropped(page, 0, box[0], box[2]), 1, box[1], box[3])
    before, after = (np.bincount(own.tables.clip(0), minlength=page.tables.max() + 1) for own in (page, cut))
    is_sliced = (after < before)[cut.tables.clip(0)] & (cut.tables > 0)
    cut.tables[is_sliced] = cut.roles[is_sliced] = UNKNOWN
    return cut


def _vary_margins(page: LabelledPage, random: np.random.Generator) -> LabelledPage:
    box = hull(page.geometry.phrases) + random.uniform(0.3, 1, 4) * random.choice([1, 4, 20]) * [-1, -1, 1, 1]
    return _cropped(_cropped(page, 0, box[0], box[2]), 1, box[1], box[3])


def _mirror(page: LabelledPage, random: np.random.Generator) -> LabelledPage:
    """As for a script that runs from right to left."""
    geometry = page.geometry
    flipped = {name: getattr(geometry, name)[:, [2, 1, 0, 3]] for name in ("phrases", *_SHAPES)}
    for boxes in flipped.values():
        boxes[:, ::2] = geometry.size[0] - boxes[:, ::2]
    return replace(page, geometry=replace(geometry, **flipped))


def _lose_rules(page: LabelledPage, random: np.random.Generator) -> LabelledPage:
    """As when they are too faint or too broken to be found."""
    across, down = random.choice([0.4, 0.8, 1]), random.choice([0, 0.7, 1])
    shares = {"rules_across": across, "rules_down": down, "frames": min(across, down) == 1}
    kept = {
        name: (boxes := getattr(page.geometry, name))[random.random(len(boxes)) < share]
        for name, share in shares.items()
    }
    return replace(page, geometry=replace(page.geometry, **kept))


def _lose_phrases(page: LabelledPage, random: np.random.Generator) -> LabelledPage:
    return _with_phrases(page, random.random(len(page.tables)) > random.uniform(0, 0.12))


def _jitter(page: LabelledPage, random: np.random.Generator) -> LabelledPage:
    """As at another resolution, in another typeface and with another estimate of the letters' height."""
    geometry = page.geometry
    scale = np.exp(random.normal(0, 0.1) + random.normal(0, [0.1, 0.03])).astype(np.float32)
    scaled = {name: getattr(geometry, name) * np.tile(scale, 2) for name in ("phrases", *_SHAPES)}
    scaled["phrases"] += random.uniform(-1, 1, scaled["phrases"].shape) * random.uniform(0, 0.05)
    noise = random.normal(0, 0.06, geometry.traits.shape[1]) + random.normal(0, 0.04, geometry.traits.shape)
    traits = geometry.traits + noise.astype(np.float32)
    return replace(page, geometry=PageGeometry(geometry.size * scale, traits=traits, **scaled))
