"""The checks that every stored table passes, in `tablegraph check` and in training alike."""

from __future__ import annotations

from pathlib import Path

from tablegraph_data.cell_words import assign_by_overlap
from tablegraph_data.checks.boxes import check_boxes, check_ink
from tablegraph_data.checks.corrections import follow_corrections
from tablegraph_data.checks.grid import (
    check_grid,
    check_links,
    drop_covered_cells,
    drop_later_pages,
    require_within_limits,
)
from tablegraph_data.checks.leaders import drop_spilt_leaders
from tablegraph_data.checks.orientation import turn_upright
from tablegraph_data.loaded import Loaded
from tablegraph_data.problems import Move, all_repaired, require_repaired
from tablegraph_data.table import Example


def checked(
    example: Example, image_file: Path | bytes | None = None, *, may_be_edited: bool = False
) -> Loaded[Example]:
    """Repairs what can be repaired, in place, and lists it. Raises DataError if the example is unusable."""
    table, origin, decoded = example.table, example.origin, example.image
    moves: list[Move] = []
    require_within_limits(table, origin)
    problems = check_boxes(example)
    if all_repaired(problems):
        problems += check_ink(example)
        if all(word.cell is None for word in table.words):
            assign_by_overlap(table)
        elif may_be_edited:
            unfollowed, moves = follow_corrections(table, origin)
            problems += unfollowed
            problems += drop_covered_cells(table, origin) + drop_later_pages(table, origin)
    problems += check_grid(table, origin) + check_links(table, origin)
    if all_repaired(problems):
        problems += turn_upright(example)
    require_repaired(problems)
    unchanged_file = image_file if example.image is decoded else None
    return Loaded(example, problems, unchanged_file, moves, drop_spilt_leaders(table))
