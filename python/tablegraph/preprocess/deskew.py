"""Undoes tilt and mild perspective, by finding the view in which rows and columns line up best."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from tablegraph.preprocess.components import Components
from tablegraph.preprocess.view import View
from tablegraph_data.geometry import Boxes, Matrix, centres, heights, hull, map_boxes, shift, widths

Points = NDArray[np.float64]  # [point, 2]

STEEPEST_SLOPE = 0.22  # 12 degrees
STRONGEST_TAPER = 0.12  # the change of scale from the middle of the text to its edge
STEEP_SLOPE = 0.05
SLIGHTEST_SHEAR = 0.015
MOST_POINTS = 1200
LONGEST_SHAPE = 2  # of the part that is sampled, across the lines against along them
FEWEST_POINTS = 12
FEWEST_POINTS_FOR_TAPER = 36
TILT_GAIN = 1.12  # how much better things must line up before any pixel is resampled
TAPER_GAIN = 1.25
FURTHER_GAIN = 1.07  # of a taper over a plain tilt


def deskew(view: View) -> View:
    """The same view, untouched, if it is level already."""
    rows = _deskew_rows(view.components)
    upright = view if rows is None else view.warped(rows)
    columns = _deskew_columns(upright.components, TAPER_GAIN if rows is None else TILT_GAIN)
    if columns is None:
        return upright
    return view.warped(columns @ upright.matrix @ np.linalg.inv(view.matrix))  # resample once, not twice


def deskew_by_words(view: View, words: Boxes) -> View:
    """Undoes a steep tilt only, going by boxes in the input's coordinates. The structure model levels a slight one."""
    if len(words) < FEWEST_POINTS:
        return view
    words = words if view.is_input else map_boxes(words, view.matrix)
    points = centres(words) - centres(hull(words))
    height, (reach, breadth) = float(np.median(heights(words))), points.max(axis=0)
    slope, _ = _fit_lines(points, 0.25 * height, tilt_gain=1.5, may_taper=False)
    if abs(slope) > STEEP_SLOPE and breadth > LONGEST_SHAPE * reach:
        # A long regular table's diagonals line up as well as its rows, but not as well as its columns.
        slope = -_fit_lines(points[:, ::-1], height, tilt_gain=1.5, may_taper=False)[0] or slope
    return view.warped(_rotation(slope, 0)) if abs(slope) > STEEP_SLOPE else view


def _rotation(slope: float, taper: float) -> Matrix:
    cosine = 1 / np.hypot(1, slope)
    return np.array([[cosine, slope * cosine, 0], [-slope * cosine, cosine, 0], [taper, 0, 1]])


def _deskew_rows(components: Components) -> Matrix | None:
    if len(components.letters) < FEWEST_POINTS:
        return None
    middle = centres(hull(components.letters))
    feet = np.stack([centres(components.letters)[:, 0], components.letters[:, 3]], axis=1)
    slope, taper = _fit_lines(feet - middle, 0.4 * components.unit)
    return _rotation(slope, taper) @ shift(*-middle) if slope or taper else None


def _deskew_columns(components: Components, gain: float) -> Matrix | None:
    """Columns show in where phrases start, end and are centred."""
    phrases = components.phrases[widths(components.phrases) > heights(components.phrases)]
    if len(phrases) < FEWEST_POINTS:
        return None
    middle = centres(hull(phrases))
    x, y = centres(phrases).T
    points = np.stack([np.tile(y, 3), np.concatenate([phrases[:, 0], x, phrases[:, 2]])], axis=1) - middle[::-1]
    slope, taper = _fit_lines(points, 0.3 * components.unit, gain)
    if abs(slope) < SLIGHTEST_SHEAR and not taper:
        return None
    return np.array([[1, -slope, 0], [0, 1, 0], [0, taper, 1]]) @ shift(*-middle)


def _fit_lines(
    points: Points, thickness: float, tilt_gain: float = TILT_GAIN, may_taper: bool = True
) -> tuple[float, float]:
    """The slope and taper for which points (u, v) gather on lines of equal (v - slope u) / (1 + taper u)."""
    points = _sample(points)
    reach, breadth = np.abs(points).max(axis=0) + thickness
    thickness = max(thickness, reach / 600)  # bounds the search on a huge page
    slope_step, taper_step = thickness / reach, thickness / (reach * breadth)

    def best(slopes: NDArray, tapers: NDArray) -> tuple[float, float, float]:
        slope, taper = (values.reshape(-1, 1) for values in np.meshgrid(slopes, tapers))
        scores = _gathering((points[:, 1] - slope * points[:, 0]) / (1 + taper * points[:, 0]) / thickness)
        winner = int(scores.argmax())
        return scores[winner], slope[winner, 0], taper[winner, 0]

    def steps(around: float, limit: float, step: float) -> NDArray:
        return around + step * np.arange(-int(limit / step), int(limit / step) + 1)

    none = np.zeros(1)
    level_score = best(none, none)[0]
    slope = best(steps(0, STEEPEST_SLOPE, slope_step), none)[1]
    if not slope and not may_taper:
        return 0.0, 0.0
    tilt_score, slope, _ = best(steps(slope, slope_step, slope_step / 6), none)
    if may_taper and len(points) >= FEWEST_POINTS_FOR_TAPER:
        # Under perspective the best single slope is that of one part of the page, so the true one is nearby.
        most = STRONGEST_TAPER / reach
        spread = min(most * breadth, 0.08)
        slopes = steps(slope, spread, max(1.5 * slope_step, spread / 9))
        _, mean_slope, taper = best(slopes, steps(0, most, max(2 * taper_step, most / 7)))
        tapers = steps(taper, 2 * taper_step, taper_step / 2).clip(-2 * most, 2 * most)  # steps are huge on a strip
        taper_score, mean_slope, taper = best(steps(mean_slope, 1.5 * slope_step, slope_step / 2), tapers)
        if taper_score > max(TAPER_GAIN * level_score, FURTHER_GAIN * tilt_score):
            return float(mean_slope), float(taper)
    is_tilted = tilt_score > tilt_gain * level_score and abs(slope) > 0.6 * slope_step
    return float(slope) if is_tilted else 0.0, 0.0


def _sample(points: Points) -> Points:
    """At random, since every nth word of a regular table lies on slanting lines."""
    if len(points) <= MOST_POINTS:
        return points
    # From the middle of a very long table, or too few would share a line.
    offsets = np.abs(points[:, 1] - np.median(points[:, 1]))
    points = points[offsets <= max(LONGEST_SHAPE * np.abs(points[:, 0]).max(), np.sort(offsets)[MOST_POINTS])]
    return np.random.default_rng(0).choice(points, MOST_POINTS, replace=False)


def _gathering(positions: NDArray[np.float64]) -> NDArray[np.float64]:
    """For each row of `positions`, about how many pairs of them lie within 1 of each other."""
    bins = (2 * (positions - positions.min())).astype(np.intp)
    length = int(bins.max()) + 2
    bins += length * np.arange(len(bins))[:, None]
    counts = np.bincount(bins.ravel(), minlength=length * len(bins)).reshape(len(bins), length)
    windows = counts[:, 1:] + counts[:, :-1]
    return np.einsum("ij,ij->i", windows, windows).astype(np.float64)
