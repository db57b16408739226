"""Makes a table's spans say what its look shows, the way the public sets label them."""

from __future__ import annotations

from itertools import groupby

from tablegraph_data.generator.draft import Draft, Entry
from tablegraph_data.generator.layout import Layout
from tablegraph_data.generator.look import Look
from tablegraph_data.table import Cell


def head_rule_row(draft: Draft, look: Look) -> int:
    """The row above which the header's rule runs."""
    return draft.header_rows - (draft.has_unit_row and (look.unit_under_rule or look.ruling.head != "full"))


def settle(draft: Draft, look: Look) -> None:
    """Fit the spans to the look, and the look to the content where it would hide the structure."""
    ruling = look.ruling
    if min(abs(look.rule_shade - fill) for fill in (look.body_fill, look.head_fill)) < 15:
        look.rule_shade = 130
    has_groups = any(entry.rowspan > 1 and entry.row >= draft.header_rows for entry in draft.entries)
    if has_groups or (ruling.rows == "all" and ruling.columns):
        look.leader = ""
    if look.leader:
        look.stub_align, look.text_align, look.body_valign = "left", "left", "bottom"
    if look.tight_heads and ruling.columns != "all":
        look.stretch = look.uneven = look.cell_slack = 0
        look.equal_columns, look.heads_wrap_early, look.head_width = False, False, max(look.head_width, 7)
    else:
        look.tight_heads = False
    look.turned_groups = look.turned_groups and look.group_valign == "middle"
    if look.merges or ruling.levels != "full":
        _merge_header(draft, look)
    has_lone_head = any(e.col and e.colspan == 1 < e.rowspan and e.row < draft.header_rows for e in draft.entries)
    if has_lone_head and ruling.levels != "spans" and not ruling.columns and look.head_valign != "top":
        look.spanner_align = "centre"  # nothing else would show where a spanning head ends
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
    if look.ruling.rows == "all" and not look.merges:
        look.group_valign = "top"
    for entry in draft.entries:
        if entry.row in draft.sections and look.section_align != "left":
            entry.colspan = draft.cols
        elif entry.rowspan > 1 and entry.row >= draft.header_rows:
            if look.group_valign != "top":
                look.group_gap = max(look.group_gap, 0.5 * (look.row_gap < 0.2 and not look.ruling.rows))
            elif look.ruling.rows != "all":
                look.body_valign = "top"
            if look.ruling.rows == "all" and not look.merges:
                entry.rowspan = 1


def shown_spans(draft: Draft, look: Look, layout: Layout) -> list[tuple[range, range]]:
    """Each entry's rows and columns, less the columns that no rule, centring or overhanging text shows it to span."""
    spans = [(range(e.row, e.row + e.rowspan), range(e.col, e.col + e.colspan)) for e in draft.entries]
    has_uprights = look.ruling.columns in ("all", "stub", "groups")
    for index, group in groupby(layout.words, lambda word: word.entry):
        entry, (rows, cols) = draft.entries[index], spans[index]
        if len(cols) == 1:
            continue
        words, in_body = list(group), entry.row >= draft.header_rows and entry.row not in draft.panels
        if entry.row in draft.sections:
            cols = cols if has_uprights or look.section_align == "centre" else range(1)
        elif look.ruling.columns != "all" and (in_body or (entry.col == 0 and look.spanner_align == "left")):
            left, right = min(word.x for word in words), max(word.x + word.stamp.width for word in words)
            covered = [col for col in cols if layout.xs[col] < right and layout.xs[col + 1] > left]
            cols = range(covered[0], covered[-1] + 1)
        spans[index] = rows, cols
    return spans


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
