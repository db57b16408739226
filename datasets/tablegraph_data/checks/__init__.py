"""The checks that every stored table passes, in `tablegraph check` and in training alike."""

from __future__ import annotations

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
from tablegraph_data.checks.orientation import turn_upright
from tablegraph_data.problems import DataError, Problem
from tablegraph_data.table import Example


def check_example(example: Example, *, may_be_edited: bool = False) -> list[Problem]:
    """Repairs what can be repaired, in place, and lists it. Raises DataError if the example is unusable."""
    table, origin = example.table, example.origin
    require_within_limits(table, origin)
    problems = check_boxes(example)
    if all(problem.repaired for problem in problems):
        problems += check_ink(example)
        if all(word.cell is None for word in table.words):
            assign_by_overlap(table)
        elif may_be_edited:
            problems += follow_corrections(table, origin)
            problems += drop_covered_cells(table, origin) + drop_later_pages(table, origin)
    problems += check_grid(table, origin) + check_links(table, origin)
    if all(problem.repaired for problem in problems):
        problems += turn_upright(example)
    if not all(problem.repaired for problem in problems):
        raise DataError(*sorted(problems, key=lambda problem: problem.repaired))
    return problems
