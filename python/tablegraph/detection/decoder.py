"""From the finder's logits to tables: clusters of phrases, each squared off to a rectangle."""

from __future__ import annotations

import heapq
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tablegraph.blobs import Indices, groups
from tablegraph.detection.geometry import Floats
from tablegraph_data.geometry import areas, centred_in, centres, hull, shared_area, widths

# What the network says of each phrase. A caption or note `precedes` the table that it belongs to, or else follows it.
ROLES = ("table", "sideways", "caption", "notes", "precedes")
TABLE, SIDEWAYS, CAPTION, NOTES, PRECEDES = range(len(ROLES))

BETWEEN_TABLES = 5.0  # training weighs an edge between two tables so many times; decoding takes that back

_CERTAIN = 4.0  # no logit outvotes more than a few others
_FAINTEST = -0.5  # a phrase with a lower logit starts no table
_MOST_OVERLAP = 0.3  # of the smaller of two tables; beyond it they are one


@dataclass
class Graph:
    """A page's phrases and edges, with the network's logits."""

    boxes: Floats
    roles: Floats  # [phrase, role]
    neighbours: NDArray[np.integer]  # [phrase, edge]
    links: Floats  # [phrase, edge]


def decode(graph: Graph) -> list[Indices]:
    """The phrases of each table."""
    in_table = np.flatnonzero(graph.roles[:, TABLE] > _FAINTEST)
    clusters = [in_table[group] for group in groups(_cluster(graph)[in_table]) if len(group) > 1]
    clusters = _merge_overlapping(graph.boxes, clusters)
    # A wide phrase is more of a line's evidence than a narrow one, but not in proportion.
    votes = graph.roles[:, TABLE].clip(-_CERTAIN, _CERTAIN) * np.sqrt(widths(graph.boxes))
    is_claimed = np.zeros(len(votes), bool)
    is_claimed[np.concatenate([in_table[:0], *clusters])] = True
    tables = []
    for cluster in clusters:
        own_votes = np.where(is_claimed, -np.abs(votes), votes)
        own_votes[cluster] = votes[cluster]
        if len(members := _best_rectangle(graph.boxes, own_votes, hull(graph.boxes[cluster]))) > 1:
            tables.append(members)
    return tables


def _cluster(graph: Graph) -> Indices:
    """A label for each phrase, by merging groups for as long as the mean logit of the edges between two is positive."""
    count = len(graph.boxes)
    starts, ends = np.repeat(np.arange(count), graph.neighbours.shape[1]), graph.neighbours.ravel()
    is_member = graph.roles[:, TABLE] > _FAINTEST
    kept = is_member[starts] & is_member[ends] & (starts != ends)
    starts, ends = starts[kept], ends[kept]
    logits = (graph.links.ravel()[kept] + np.log(BETWEEN_TABLES)).clip(-_CERTAIN, _CERTAIN)

    # Phrases with no doubtful edge, the usual case, need no weighing.
    is_doubted = np.zeros(count, bool)
    is_doubted[starts[logits < 0]] = is_doubted[ends[logits < 0]] = True
    is_plain = ~is_doubted[starts] & ~is_doubted[ends] & (logits >= _CERTAIN)
    labels = _connected(count, starts[is_plain], ends[is_plain])
    starts, ends = labels[starts], labels[ends]
    apart = starts != ends
    return _average_linkage(count, starts[apart], ends[apart], logits[apart])[labels]


def _connected(count: int, starts: Indices, ends: Indices) -> Indices:
    """The lowest vertex that each one is connected to."""
    labels = np.arange(count)
    while (labels[starts] != labels[ends]).any():
        first, second = labels[starts], labels[ends]
        np.minimum.at(labels, np.maximum(first, second), np.minimum(first, second))
        while (labels[labels] != labels).any():
            labels = labels[labels]
    return labels


def _average_linkage(count: int, starts: Indices, ends: Indices, logits: Floats) -> Indices:
    between: dict[int, dict[int, list[float]]] = defaultdict(dict)  # the sum and number of logits, shared by both ends
    for start, end, logit in zip(starts.tolist(), ends.tolist(), logits.tolist(), strict=True):
        link = between[end][start] = between[start].setdefault(end, [0.0, 0])
        link[0] += logit
        link[1] += 1
    queue = [(-s / n, one, other) for one, own in between.items() for other, (s, n) in own.items() if one < other]
    heapq.heapify(queue)
    merges = []
    while queue and queue[0][0] < 0:
        score, kept, absorbed = heapq.heappop(queue)
        current = between[kept].get(absorbed)
        if current is None or score != -current[0] / current[1]:
            continue  # an entry from before one of the two grew
        if len(between[kept]) < len(between[absorbed]):
            kept, absorbed = absorbed, kept
        merges.append((kept, absorbed))
        for other, (total, number) in between.pop(absorbed).items():
            del between[other][absorbed]
            if other != kept:
                link = between[other][kept] = between[kept].setdefault(other, [0.0, 0])
                link[0] += total
                link[1] += number
                heapq.heappush(queue, (-link[0] / link[1], kept, other))
    return _connected(count, *np.array(merges, np.intp).reshape(-1, 2).T)


def _merge_overlapping(boxes: Floats, clusters: list[Indices]) -> list[Indices]:
    merged: list[Indices] = []
    hulls = np.empty((0, 4))
    for cluster in sorted(clusters, key=len, reverse=True):
        box = hull(boxes[cluster])
        while (meets := shared_area(hulls, box) > _MOST_OVERLAP * np.minimum(areas(hulls), areas(box))).any():
            cluster = np.concatenate([cluster, *(merged.pop(index) for index in np.flatnonzero(meets)[::-1])])
            box, hulls = hull(boxes[cluster]), hulls[~meets]
        merged.append(cluster)
        hulls = np.vstack([hulls, box])
    return merged


def _best_rectangle(boxes: Floats, votes: Floats, bounds: NDArray) -> Indices:
    """The phrases of the rectangle within `bounds` that has the most votes, so that whole lines are in or out."""
    inside = np.flatnonzero(centred_in(boxes, bounds))
    for axis in (1, 0):
        if not len(inside):
            break
        middles = centres(boxes[inside])[:, axis]
        inside, middles = inside[order := np.argsort(middles, kind="stable")], middles[order]
        sums = np.append(0, np.cumsum(votes[inside]))
        cuts = np.flatnonzero(np.diff(middles, prepend=-np.inf, append=np.inf) > 0.5)  # never through a line
        stop = int((sums[cuts] - np.minimum.accumulate(sums[cuts])).argmax())
        inside = inside[cuts[sums[cuts[: stop + 1]].argmin()] : cuts[stop]]
    return np.sort(inside)
