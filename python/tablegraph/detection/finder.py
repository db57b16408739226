"""The built-in detector: the trained network on ONNX Runtime, run over a page's phrases."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tablegraph.detection.decoder import ROLES, TABLE, Graph, decode
from tablegraph.detection.detector import Region
from tablegraph.detection.features import EDGES, FEATURE_VERSIONS, prepare
from tablegraph.detection.geometry import PageGeometry
from tablegraph.detection.regions import regions_of
from tablegraph.models import Model, model_for
from tablegraph.preprocess.view import View
from tablegraph_data.geometry import hull

WINDOW_PHRASES = 400  # the cost of a window grows with its square, and that of a page with the number of windows
_OVERLAP = 50  # phrases at each cut end of a window that serve only as context

# Whoever cuts an image close round some rows and columns means them as a table. The network cannot know that, as its
# labels leave it open whether a list of contents or of labels and values is one.
_CUT_OUT_MARGIN = 5.0  # letter heights
_CUT_OUT_ODDS = 3.0  # added to each phrase's logit
_BESIDE_ANOTHER = 0.25  # the share of phrases with another to their left


class TableFinder:
    """Finds tables by the shape of the ink alone, so it serves scans and PDFs alike.

    Args:
        model: A run folder of `task: pages`, or its model.onnx. The default is the shipped model.
        threads: The number of cores to use.
    """

    def __init__(self, model: Model | str | Path | None = None, threads: int = 1) -> None:
        self._session = model_for("pages", model, threads, FEATURE_VERSIONS).session

    def detect(self, page: View) -> list[Region]:
        """The tables in reading order. An image that holds one table and nothing else is returned whole."""
        if len(page.components.phrases) < 2:
            return []
        geometry = PageGeometry.of(page.components)
        graph = self._graph(geometry)
        if _is_cut_out(geometry, graph):
            graph.roles[:, TABLE] += _CUT_OUT_ODDS
        return regions_of(decode(graph), graph, geometry, page)

    def _graph(self, page: PageGeometry) -> Graph:
        count = len(page.phrases)
        roles, links = np.zeros((count, len(ROLES)), np.float32), np.zeros((count, EDGES), np.float32)
        neighbours = np.zeros((count, EDGES), np.intp)
        for window, first_kept in _windows(count):
            inputs = prepare(page, window)
            outputs = self._session.run(["roles", "links"], {key: array[None] for key, array in inputs.items()})
            kept, own = slice(first_kept, window.stop), slice(first_kept - window.start, None)
            roles[kept], links[kept] = (output[0, own] for output in outputs)
            neighbours[kept] = inputs["neighbours"][own] + window.start
        return Graph(page.phrases, roles, neighbours, links)


def _is_cut_out(page: PageGeometry, graph: Graph) -> bool:
    """Whether the image has hardly any margins, and is mostly columns that may be a table."""
    count = len(page.phrases)
    margins = np.abs(hull(page.phrases) - [0, 0, *page.size])
    is_likely = np.median(graph.roles[:, TABLE]) > -_CUT_OUT_ODDS
    has_columns = np.mean(graph.neighbours[:, 0] != np.arange(count)) > _BESIDE_ANOTHER
    return bool(is_likely and has_columns and np.sort(margins)[2] < _CUT_OUT_MARGIN and count <= WINDOW_PHRASES)


def _windows(count: int) -> Iterator[tuple[slice, int]]:
    """Overlapping runs of equally many phrases, each with the first one for which it replaces the run before."""
    number = max(-(-(count - 2 * _OVERLAP) // (WINDOW_PHRASES - 2 * _OVERLAP)), 1)
    starts = np.linspace(0, max(count - 2 * _OVERLAP, 0), number + 1).astype(int).tolist()
    for start, following in zip(starts, starts[1:], strict=False):
        yield slice(start, min(following + 2 * _OVERLAP, count)), start and start + _OVERLAP
