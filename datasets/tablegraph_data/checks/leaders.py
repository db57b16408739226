"""Dot leaders that a label counts as text. FinTabNet.c lists each dot as a word, and they run on into the figures."""

from __future__ import annotations

from collections import Counter
from itertools import groupby

from tablegraph_data.table import Table

MIN_LEADER_DOTS = 5  # fewer may stand for a missing value

_LEADER = " ".join("." * MIN_LEADER_DOTS)


def drop_spilt_leaders(table: Table) -> int:
    """Leaders at the end of a cell's text do no harm, so they stay unless some run on into the next cell."""
    return drop_leaders(table) if any(cell.text.startswith(". ") for cell in table.cells) else 0


def drop_leaders(table: Table) -> int:
    """Takes leaders that are part of the cells' text out of it and out of the words. Returns the number of dots."""
    if not any(_LEADER in cell.text for cell in table.cells):
        return 0
    with_text = {word.cell for word in table.words if word.text != "."}
    leaders = []
    for is_dot, group in groupby(table.words, key=lambda word: word.text == "."):
        run = list(group)
        # Where the dots of a row are spread over its cells, each stands for a missing value.
        is_long = max(Counter(word.cell for word in run).values()) >= MIN_LEADER_DOTS
        leaders += [word for word in run if is_dot and (is_long or word.cell in with_text)]
    for cell in (table.cells[index] for index in {word.cell for word in leaders} if index is not None):
        cell.text = " ".join(token for token in cell.text.split() if token != ".")
    dropped = set(map(id, leaders))
    table.words = [word for word in table.words if id(word) not in dropped]
    return len(leaders)
