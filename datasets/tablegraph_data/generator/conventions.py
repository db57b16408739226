"""Makes a table's spans say what its look shows, the way the public sets label them."""

from __future__ import annotations

from tablegraph_data.generator.draft import Draft, Entry
from tablegraph_data.generator.look import Look
from tablegraph_data.table import Cell


def head_rule_row(draft: Draft, look: Look) -> int:
    """The row above which the header's rule runs."""
    return draft.header_rows - (draft.has_unit_row and (look.unit_under_rule or look.ruling.head != "full"))


def settle(draft: Draft, look: Look) -> None:
    """Fit the spans to the look, and the look to the content where it would hide the structure."""
    if look.rule_shade == 255 and look.body_fill == 255:
        look.rule_shade = 0
    if look.leader:
        look.stub_align = look.text_align = "left"
        look.body_valign = "bottom" if look.body_valign == "middle" else look.body_valign
    if look.merges or look.ruling.levels != "full":
        _merge_header(draft, look)
    _settle_body(draft, look)
    draft.entries.sort(key=lambda entry: (entry.row, entry.col))


def _merge_header(draft: Draft, look: Look) -> None:
    """A head takes in the blank slots above and below it."""
    rows = head_rule_row(draft, look) if look.ruling.head == "full" else draft.header_rows
    taken = draft.taken_slots(rows)

    def claim(row: int, entry: Entry) -> bool:
        slots = {(row, col) for col in range(entry.col, entry.col + entry.colspan)}
        free = 0 <= row < rows and taken.isdisjoint(slots)
        if free:
            taken.update(slots)
        return free

    last = draft.header_rows - draft.has_unit_row
    heads = sorted((entry for entry in draft.entries if entry.row < last), key=lambda entry: -entry.row)
    for entry in heads:
        while claim(entry.row - 1, entry):
            entry.row -= 1
            entry.rowspan += 1
    for entry in heads:
        while claim(entry.row + entry.rowspan, entry):
            entry.rowspan += 1
        entry.spare_rows = max(0, entry.row + entry.rowspan - last)
    if rows > 1 and taken.isdisjoint((row, 0) for row in range(rows)):
        draft.entries.append(Entry(0, 0, "", rows))


def _settle_body(draft: Draft, look: Look) -> None:
    ruling = look.ruling
    has_uprights = ruling.columns in ("all", "stub", "groups")
    if ruling.rows == "all" and not look.merges:
        look.group_valign = "top"
    for entry in draft.entries:
        if entry.row < draft.header_rows:
            continue
        if entry.row in draft.sections and look.section_align != "left":
            entry.colspan = draft.cols
            entry.overflows = look.section_align == "across" and not has_uprights
        elif entry.rowspan > 1 and look.group_valign == "top":
            end = entry.row + entry.rowspan
            between_rules = entry.row in draft.group_starts and (end in draft.group_starts or end == draft.rows)
            if not (look.merges if ruling.rows == "all" else ruling.rows == "groups" and between_rules):
                entry.rowspan = 1
                look.body_valign = "top"
        elif entry.rowspan > 1 and not ruling.rows:
            look.group_gap = max(look.group_gap, 0.5 * (look.row_gap < 0.2))


def _line_numbers(spans: list[tuple[int, int]]) -> dict[int, int]:
    """For each boundary, how many lines before it the cells can tell apart."""
    starts, ends = {start for start, _ in spans}, {end for _, end in spans}
    numbers, count, opened = {}, 0, False
    for boundary in sorted(starts | ends):
        if opened and boundary in ends:
            count, opened = count + 1, False
        numbers[boundary] = count
        opened = opened or boundary in starts
    return numbers


def compact(cells: list[Cell]) -> None:
    """Renumber `cells` without the rows and columns that none of them shows, such as an empty one."""
    rows = _line_numbers([(cell.row, cell.row + cell.rowspan) for cell in cells])
    cols = _line_numbers([(cell.col, cell.col + cell.colspan) for cell in cells])
    for cell in cells:
        cell.row, cell.rowspan = rows[cell.row], rows[cell.row + cell.rowspan] - rows[cell.row]
        cell.col, cell.colspan = cols[cell.col], cols[cell.col + cell.colspan] - cols[cell.col]
