"""Cuts and grows a table's content to suit a page, and drafts the tables that only pages need."""

from __future__ import annotations

from copy import deepcopy
from dataclasses import replace
from itertools import groupby

from tablegraph_data.generator.draft import Draft, Entry
from tablegraph_data.generator.numbers import Numbers
from tablegraph_data.generator.pages.area import Area
from tablegraph_data.generator.text import Column


def drop_title(draft: Draft) -> None:
    """A first row across all columns is a title, which a page labels as a caption and not as a row."""
    top = [entry for entry in draft.entries if entry.row == 0]
    if len(top) == 1 and top[0].colspan == draft.cols > 1 and top[0].rowspan == 1 and draft.header_rows > 1:
        draft.entries = [replace(entry, row=entry.row - 1) for entry in draft.entries if entry.row]
        draft.rows, draft.header_rows, draft.sums_corner = draft.rows - 1, draft.header_rows - 1, None
        for marked in _marked_rows(draft):
            moved = {row - 1 for row in marked}
            marked.clear()
            marked |= moved


def _marked_rows(draft: Draft) -> tuple[set[int], ...]:
    return draft.sections, draft.panels, draft.totals, draft.group_starts


def cut_rows(draft: Draft, rows: int) -> None:
    """Keep about `rows` rows. The last one holds values, so that it cannot pass for a note."""
    entries = sorted((entry for entry in draft.entries if entry.text), key=lambda entry: entry.row)
    full = [row for row, group in groupby(entries, lambda entry: entry.row) if len(list(group)) > 1]
    full = [row for row in full if row >= draft.header_rows] or [entries[-1].row]
    fewest = full[0] if draft.header_rows else full[:3][-1]  # without a header, two rows are not yet a table
    draft.rows = max([fewest, *(row for row in full if row < rows)]) + 1
    draft.entries = [entry for entry in draft.entries if entry.row < draft.rows]
    for entry in draft.entries:
        if entry.row + entry.rowspan > draft.rows:
            entry.rowspan, entry.spare_rows = draft.rows - entry.row, 0
    for marked in _marked_rows(draft):
        marked.intersection_update(range(draft.rows))
    if draft.sums_corner and draft.sums_corner[0] >= draft.rows:
        draft.sums_corner = None


def repeat_body(draft: Draft, rows: int) -> None:
    """Grow to at least `rows` rows."""
    if draft.sums_corner and draft.rows < rows:
        cut_rows(draft, draft.sums_corner[0])
        draft.sums_corner = None
    body, period = [entry for entry in draft.entries if entry.row >= draft.header_rows], draft.rows - draft.header_rows
    while body and draft.rows < rows:
        by = draft.rows - draft.header_rows
        draft.entries += [Entry(e.row + by, e.col, e.text, e.rowspan, e.colspan, e.indent, e.spare_rows) for e in body]
        for marked in _marked_rows(draft):
            marked |= {row + period for row in marked if row >= draft.rows - period and row < draft.rows}
        draft.rows += period


def cut_columns(draft: Draft, cols: int) -> None:
    """Keep the first `cols` columns."""
    if draft.sums_corner and cols < draft.cols:
        cut_rows(draft, draft.sums_corner[0])
        draft.sums_corner = None
    draft.cols, draft.entries = cols, [entry for entry in draft.entries if entry.col < cols]
    for entry in draft.entries:
        entry.colspan = min(entry.colspan, cols - entry.col)


def _from_columns(area: Area, columns: list[Column], rows: int, blank_shares: list[float]) -> Draft:
    dice, draft, case = area.dice, Draft(len(columns), header_rows=1), area.house.writer.head_case
    longest = dice.pick((1, 1, 2, 3))
    draft.add_row([case(area.phrase(1, longest)) for _ in columns])
    shared = list(zip(columns, blank_shares, strict=True))
    for _ in range(rows):
        draft.add_row(["" if share and dice.chance(share) else column() for column, share in shared])
    return draft


def line_items(area: Area, rows: int) -> Draft:
    """The body of an invoice, an order or a receipt."""
    dice, writer, numbers, products = area.dice, area.house.writer, area.house.numbers, area.house.wording.products
    prices, detail_share, is_narrow = numbers.prices(), dice.pick((0, 0, 0, 0.4, 1)), area.width < 35 * area.em

    def description() -> str:
        details = dice.pick((1, 1, 2, 4)) if dice.chance(detail_share) else 0
        return "\n".join([dice.pick(products), *(" ".join(area.words(2, 9)) for _ in range(details))])

    optional: tuple[tuple[float, Column], ...] = (
        *((0.45, writer.serials()), (0.3, writer.codes()), (0.15, writer.dates()), (1, description)),
        *((0.9, lambda: str(dice.pick((1, 1, 2, 5, 10, 150)))), (0.25, lambda: dice.pick(("pcs", "kg", "h")))),
        *((0.85, prices), (0.4, numbers.percentages()), (0.15, prices), (1, prices)),
    )
    columns = [column for share, column in optional if share == 1 or dice.chance(share / 2 if is_narrow else share)]
    draft = _from_columns(area, columns, rows, [0] * len(columns))
    if dice.chance(0.3):  # totals that fill the table's own columns belong to it
        draft.group_starts.add(draft.rows)
        for _ in range(dice.between(1, 3)):
            draft.totals = {draft.rows}
            name = Entry(draft.rows, columns.index(description), area.phrase(1, 2))
            draft.entries += [name, Entry(draft.rows, draft.cols - 1, prices())]
            draft.rows += 1
    return draft


def records(area: Area, rows: int) -> Draft:
    """A register or a sheet of figures, with as many columns as the area may hold."""
    dice, writer, numbers, wording = area.dice, area.house.writer, area.house.numbers, area.house.wording
    names: list[Column] = [writer.places(), lambda: dice.pick(wording.people), lambda: dice.pick(wording.companies)]
    texts = (writer.codes, writer.dates, writer.categories, writer.categories, lambda: dice.pick(names))
    figures = dice.sample((Numbers.counts, Numbers.decimals, Numbers.percentages, Numbers.prices, Numbers.ticks), 2)
    text_share, sparse_share = dice.pick((0, 0, 0.3, 0.8)), dice.pick((0, 0, 0.3, 0.9))
    count = max(1, int((area.width / area.em - 10) / (4.5 + 4 * text_share) * dice.uniform(0.5, 1.2)))
    columns = [writer.serials()] * dice.chance(0.3) + [dice.pick(names)]
    blank_shares = [0.0] * len(columns) + [dice.random() * dice.chance(sparse_share) for _ in range(count)]
    blank_shares[-dice.between(1, count)] = 0
    columns += [dice.pick(texts)() if dice.chance(text_share) else dice.pick(figures)(numbers) for _ in range(count)]
    draft = _from_columns(area, columns, rows, blank_shares)
    if dice.chance(0.25):
        draft.group_starts = set(range(1, draft.rows, dice.between(3, 10)))
    return draft


def ledger(area: Area, rows: int) -> Draft:
    """Accounts or election returns: titled groups of rows with their totals, and maybe blank rows between them."""
    dice, writer = area.dice, area.house.writer
    most = max(1, min(dice.pick((1, 2, 3, 4, 6, 9)), int(area.width / area.em / 8) - 2))
    figures = dice.pick((Numbers.amounts, Numbers.counts, Numbers.prices))(area.house.numbers)
    draft = _from_columns(area, [figures] * (most + 1), 0, [0] * (most + 1))
    draft.entries = draft.entries[dice.chance(0.6) :]
    labels, blank_share, total_share = writer.labels(), dice.pick((0, 0, 0.2, 0.5)), dice.pick((0, 0.8, 1))
    spacers, indent, longest = dice.pick((0, 0, 1, 1, 2)), dice.between(0, 1), dice.pick((2, 4, 8))
    while draft.rows <= rows:
        for _ in range(spacers * (draft.rows > 1)):
            draft.add_row([])
        for _ in range(dice.pick((0, 1, 1, 1, 1, 2))):
            draft.add_section(writer.head_case(area.phrase(1, 5)))
        for _ in range(dice.between(1, longest)):
            values = ["" if dice.chance(blank_share) else figures() for _ in range(most - 1)]
            draft.add_row([labels(), *values, figures()], indent)
        if dice.chance(total_share):
            draft.totals.add(draft.rows)
            draft.add_row([dice.pick(("Total", area.phrase(), "")), *(figures() for _ in range(most))])
    return draft


def specification(area: Area, rows: int) -> Draft:
    """Short terms beside whole paragraphs."""
    dice, writer, longest = area.dice, area.house.writer, area.dice.pick((12, 30, 60))

    def text() -> str:
        return "\n".join(" ".join(area.words(3, longest)) for _ in range(dice.pick((1, 1, 1, 2))))

    short = (writer.codes(), writer.categories(), writer.dates(), area.phrase)
    columns = [dice.pick((writer.codes(), area.phrase)), *dice.sample(short, dice.between(0, 2)), text]
    columns += [dice.pick((text, *short))] * dice.chance(0.35)
    return _from_columns(area, columns, max(2, min(rows, 25) * 12 // longest), [0] * len(columns))


def shortened(draft: Draft, area: Area, rows: int) -> Draft:
    """A copy with `rows` rows under the same header, for tables that share their columns."""
    copy = deepcopy(draft)
    cut_rows(copy, copy.header_rows + rows)
    return copy


def thin_header(area: Area, draft: Draft) -> None:
    """Leave a single header row with heads over only its last one or two columns."""
    if draft.header_rows == 1 and draft.rows > 3:
        heads = sorted((entry for entry in draft.entries if entry.row == 0), key=lambda entry: entry.col)
        draft.entries = heads[-area.dice.between(1, 2) :] + [entry for entry in draft.entries if entry.row]
