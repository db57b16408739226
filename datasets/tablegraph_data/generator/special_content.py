"""Tables whose structure is their own: forms, contents, strips and the TIES paper's."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import product
from string import ascii_uppercase

from tablegraph_data.generator import vocabulary
from tablegraph_data.generator.dice import Dice
from tablegraph_data.generator.draft import Draft, Entry
from tablegraph_data.generator.numbers import Numbers
from tablegraph_data.generator.text import Column, Writer

Content = Callable[[Dice], Draft]

_TOPICS = (vocabulary.FINANCE, vocabulary.SCIENCE, vocabulary.GOVERNMENT, vocabulary.GENERAL)


def _listing(columns: list[tuple[str, Column]], rows: int) -> Draft:
    """One row of heads, then `rows` rows."""
    draft = Draft(len(columns), header_rows=1)
    draft.add_row([head for head, _ in columns])
    for _ in range(rows):
        draft.add_row([column() for _, column in columns])
    return draft


def form(dice: Dice) -> Draft:
    """Labels beside their answers, or a sheet to fill in; either is often mostly empty."""
    writer = Writer(dice, dice.pick(_TOPICS))
    numbers = Numbers(dice, 0)
    answers = [writer.people(), writer.dates(), writer.codes(), writer.places(), writer.labels(), numbers.quantities()]
    filled = dice.pick((0.1, 0.3, 0.7, 1, 1))

    if dice.chance(0.45):
        answers += [lambda: "☐", lambda: "☐ Yes ☐ No", numbers.ticks()]
        columns = [(writer.head(3), writer.sparse(dice.pick(answers), filled)) for _ in range(dice.between(2, 6))]
        stub = dice.pick((writer.labels, writer.serials, writer.numbered_labels))()
        return _listing([(writer.head(2), stub), *columns], dice.between(3, 10))
    answers.append(writer.prose())
    pairs, colon = dice.pick((1, 1, 2, 2, 3)), dice.pick(("", ":"))
    draft = Draft(2 * pairs)
    for _ in range(dice.between(3, 10)):
        if dice.chance(0.1):
            draft.add_section(writer.label(3))
        texts = []
        for _ in range(pairs):
            label = dice.pick(vocabulary.FORM_LABELS) if dice.chance(0.6) else writer.label(dice.between(1, 4))
            texts += [label + colon, writer.sparse(dice.pick(answers), filled)()]
        if pairs > 1 and dice.chance(0.2):
            draft.entries.append(Entry(draft.rows, 1, writer.sentence(4 * pairs), colspan=draft.cols - 1))
            texts = texts[:1]
        draft.add_row(texts)
    return draft


def contents(dice: Dice) -> Draft:
    writer, page = Writer(dice, dice.pick(_TOPICS)), dice.between(1, 90)
    numbered = dice.chance(0.5)
    number, longest = dice.pick(("{}", "{}.", "2.{}", "Table {}.", "A-{}")), dice.pick((3, 6, 14))
    draft = Draft(2 + numbered)
    if dice.chance(0.6):
        draft.add_row([dice.pick(("Figure", "Table", "", "No.")), *[""] * numbered, "Page"])
        draft.header_rows = 1
    outlined, page_form = not numbered and dice.chance(0.5), dice.pick(("{}", "{}", "4-{}"))
    for index in range(1, dice.between(3, 14)):
        page += dice.between(0, 6)
        depth = 0 if numbered else dice.pick((0, 1, 1, 2))
        title = (f"{'3.' * depth}{index} " if outlined else "") + writer.label(dice.between(1, longest))
        draft.add_row([number.format(index)] * numbered + [title, page_form.format(page)], depth * (1 + outlined))
    return draft


def strip(dice: Dice) -> Draft:
    """One row or one column."""
    writer, numbers = Writer(dice, dice.pick(_TOPICS)), Numbers(dice, 0)
    kinds = (writer.labels(), writer.places(), writer.dates(), numbers.counts(), numbers.prices())
    if dice.chance(0.5):
        return _listing([(writer.head(3), dice.pick(kinds))], dice.between(0, 12))
    draft = Draft(dice.between(2, 8))
    draft.add_row([dice.pick(kinds)() for _ in range(draft.cols)])
    return draft


def side_by_side(content: Content) -> Content:
    """`content`, and now and then, where it is narrow and plain, its later rows set beside its earlier ones."""

    def folded(dice: Dice) -> Draft:
        draft = content(dice)
        head, half = draft.header_rows, (draft.rows - draft.header_rows + 1) // 2
        is_plain = not draft.group_starts and all(entry.rowspan == 1 for entry in draft.entries if entry.row >= head)
        if draft.cols > 3 or half < 3 or not is_plain or not dice.chance(0.3):
            return draft
        heads = [replace(entry, col=entry.col + draft.cols) for entry in draft.entries if entry.row < head]
        for entry in draft.entries:
            if entry.row >= head + half:
                entry.row, entry.col = entry.row - half, entry.col + draft.cols
        return Draft(2 * draft.cols, draft.entries + heads, head + half, head)

    return folded


def with_merges(content: Content) -> Content:
    """`content` with blocks of its body merged into one cell each, for looks whose rules show that."""

    def merged(dice: Dice) -> Draft:
        draft = content(dice)
        free = {(e.row, e.col): e for e in draft.entries if e.row >= draft.header_rows and e.row not in draft.sections}
        free = {slot: entry for slot, entry in free.items() if entry.rowspan == entry.colspan == 1}
        for first in dice.sample(list(free.values()), min(len(free), dice.between(2, 14))):
            rows, cols = dice.pick((1, 2, 2, 2, 3, 3, 4, 5, 8, 12)), dice.pick((1, 1, 1, 1, 1, 2, 3, 4))
            slots = list(product(range(first.row, first.row + rows), range(first.col, first.col + cols)))
            if cols < draft.cols and all(slot in free for slot in slots):
                for covered in [free.pop(slot) for slot in slots][1:]:
                    draft.entries.remove(covered)
                first.rowspan, first.colspan = rows, cols
        return draft

    return merged


def in_sheet(content: Content) -> Content:
    """`content`, now and then with a spreadsheet's column letters and row numbers."""

    def framed(dice: Dice) -> Draft:
        inner = content(dice)
        if dice.chance(0.5):
            return inner
        draft = Draft(inner.cols + 1, header_rows=inner.header_rows + 1)
        draft.add_row(["", *ascii_uppercase[: inner.cols]])
        for row in range(inner.rows):
            draft.add_row([str(row + 1)])
        draft.entries += [Entry(e.row + 1, e.col + 1, e.text, e.rowspan, e.colspan) for e in inner.entries]
        return draft

    return framed


def translated(content: Content, scripts: tuple[tuple[str, ...], ...], joints: tuple[str, ...] = (" ",)) -> Content:
    """`content` with its words, though not its numbers, swapped for those of one of `scripts`."""

    def swapped(dice: Dice) -> Draft:
        draft, words = content(dice), dice.pick(scripts)
        for entry in draft.entries:
            if sum(map(str.isalpha, entry.text)) > 1:
                first, *rest = (dice.pick(words) for _ in entry.text.split())
                entry.text = first + "".join(dice.pick(joints) + word for word in rest)
        return draft

    return swapped


def paper_table(dice: Dice, spans: bool) -> Draft:
    """5 to 17 rows, 3 to 9 columns, one or two words a cell, and a few cells empty."""
    nouns = dice.pick(_TOPICS).nouns
    rows, draft = dice.between(5, 17), Draft(dice.between(3, 9), header_rows=1 + spans)

    def words() -> str:
        return " ".join(dice.pick(nouns) for _ in range(dice.between(1, 2)))

    def figures() -> str:
        return str(dice.between(0, 10 ** dice.between(1, 5)))

    def runs(start: int, stop: int) -> list[range]:
        """Consecutive runs, of which the first is longer than one before they are shuffled."""
        sizes = [dice.between(2, min(4, stop - start - (stop - start > 2)))]
        while sum(sizes) < stop - start:
            sizes.append(min(stop - start - sum(sizes), dice.pick((1, 1, 2, 3))))
        dice.shuffle(sizes)
        return [range(start + sum(sizes[:index]), start + sum(sizes[: index + 1])) for index in range(len(sizes))]

    if spans:
        draft.entries += [Entry(0, run.start, words(), colspan=len(run)) for run in runs(1, draft.cols) if len(run) > 1]
        draft.entries += [Entry(run.start, 0, words(), rowspan=len(run)) for run in runs(2, rows)]
        draft.rows = 1
    draft.add_row([words() for _ in range(draft.cols)])
    columns = [dice.pick((words, figures)) for _ in range(draft.cols - 1)]
    while draft.rows < rows:
        texts = [column() for column in columns]
        if dice.chance(0.2):
            texts[dice.between(0, len(texts) - 1)] = ""
        draft.add_row(["" if spans else words(), *texts])
    return draft
