"""Invents the usual kind of table: a tree of headers, a stub, and columns of values."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from tablegraph_data.generator import vocabulary
from tablegraph_data.generator.dice import Dice
from tablegraph_data.generator.draft import Draft, Entry
from tablegraph_data.generator.numbers import Numbers
from tablegraph_data.generator.text import Column, Writer, capitalised
from tablegraph_data.generator.vocabulary import Topic

MOST_ROWS = 70
_MISSING = ("", "", "—", "—", "–", "-", "-", "n/a", "NA", "...", "--", "0", "†")


@dataclass(frozen=True)
class Recipe:
    """A kind of content. Repeating an option in a tuple makes it likelier."""

    topics: tuple[Topic, ...]
    stubs: tuple[Callable[[Writer], Column], ...]
    numbers: tuple[Callable[[Numbers], Column], ...]
    texts: tuple[Callable[[Writer], Column], ...]
    text_shares: tuple[float, ...] = (0, 0, 0, 0.3)  # of the columns after the stub
    value_columns: tuple[int, ...] = (1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8)
    header_depths: tuple[int, ...] = (1, 1, 1, 2, 2, 2, 3)
    bodies: tuple[str, ...] = (*["plain"] * 11, *["sections"] * 4, *["groups"] * 4, "panels", "details")
    total_share: float = 0.3
    unit_row_share: float = 0.06
    accounting_share: float = 0.0  # bracketed negatives, and a currency sign on first and total rows
    blank_shares: tuple[float, ...] = (*[0] * 7, 0.04, 0.04, 0.12, 0.12, 0.3, 0.3, 0.8)

    def __call__(self, dice: Dice) -> Draft:
        return _Composer(dice, self).compose()


def word_budget(dice: Dice) -> int:
    """Most tables are small, since long runs of numbers teach little."""
    return dice.between(200, 520) if dice.chance(0.025) else min(165, int(dice.lognormvariate(4.1, 0.5)))


class _Composer:
    def __init__(self, dice: Dice, recipe: Recipe) -> None:
        self.dice, self.recipe = dice, recipe
        self.writer = Writer(dice, dice.pick(recipe.topics))
        self.topic = self.writer.topic
        self.budget = word_budget(dice)
        self.body = dice.pick(recipe.bodies)
        self.text_share = dice.pick(recipe.text_shares)
        self.group_columns = dice.pick((1, 1, 1, 1, 2)) if self.body == "groups" else 0
        values = dice.pick(recipe.value_columns)
        if self.text_share < 0.5 and dice.chance(0.35 if self.budget > 170 else 0.03):
            values = dice.between(9, 17)
        elif self.budget > 170 and self.text_share < 0.5:
            values = min(values, 5)  # so that the words make a long table
        self.columns = self._stub_columns()
        self.first_value = len(self.columns)
        self.draft = Draft(self.first_value + values)
        self.numeric: list[int] = []
        self.columns += self._value_columns(values)
        self.currency = dice.pick(("$", "$ ", "$ ", "$ ", "€ ")) if dice.chance(recipe.accounting_share * 0.7) else ""
        self.blank_share, self.missing = dice.pick(recipe.blank_shares), dice.pick(_MISSING)
        self.longest_head = dice.pick((1, 2, 3, 4, 6)) if values < 9 else dice.pick((1, 1, 3))
        self.merge_share = dice.pick((0,) * 18 + (0.06, 0.15))

    def compose(self) -> Draft:
        self._header()
        self.budget = max(self.budget * 2 // 3, self.budget - sum(e.text.count(" ") + 1 for e in self.draft.entries))
        bodies = {
            "sections": self._sections,
            "groups": self._groups,
            "panels": self._panels,
        }
        if self.numeric:
            bodies["details"] = self._details
        bodies.get(self.body, self._plain)()
        if self.numeric and self.dice.chance(self.recipe.total_share):
            self._total(self.dice.pick((0, 0, 1, 2)))
        if self.dice.chance(0.02):
            note = self.dice.pick(("Note: ", "Source: ", "* ")) + self.writer.sentence(self.dice.between(3, 14))
            self.draft.add_section(note)
        return self.draft

    def _stub_columns(self) -> list[Column]:
        dice, writer = self.dice, self.writer
        leading = (Writer.labels, Writer.labels, Writer.measures, Writer.places, Writer.years, Writer.codes)
        columns = [dice.pick(leading)(writer) for _ in range(self.group_columns)]
        if self.body == "plain" and dice.chance(0.1):
            columns.append(dice.pick((writer.serials, writer.serials, writer.codes))())
        return [*columns, dice.pick(self.recipe.stubs)(writer)]

    def _value_columns(self, count: int) -> list[Column]:
        dice, numbers = self.dice, Numbers(self.dice, self.recipe.accounting_share)
        cycle = [dice.pick(self.recipe.numbers)(numbers) for _ in range(dice.pick((1, 1, 2, 3, count)))]
        columns = []
        for index in range(count):
            if dice.chance(self.text_share):
                columns.append(dice.pick(self.recipe.texts)(self.writer))
            else:
                columns.append(cycle[index % len(cycle)])
                self.numeric.append(self.first_value + index)
        return columns

    def _header(self) -> None:
        dice, draft = self.dice, self.draft
        values = draft.cols - self.first_value
        depth = min(dice.pick(self.recipe.header_depths), 1 if values < 2 else 2 if values < 4 else 4)
        if dice.chance(0.05):
            return
        if dice.chance(0.05):
            draft.entries.append(Entry(0, 0, self.writer.head_case(self.writer.words(5)), colspan=draft.cols))
            draft.rows = 1
        top, last = draft.rows, draft.rows + depth - 1
        includes_stub = depth > 1 and draft.cols > 3 and dice.chance(0.35 if self.text_share > 0.4 else 0.05)
        self._branch(0 if includes_stub else self.first_value, draft.cols, top, last, self._head_series(values))
        if not includes_stub and dice.chance(0.9 if self.text_share else 0.6):
            names = [dice.pick(self.topic.stub_heads) if dice.chance(0.7) else self.writer.head(4)]
            if self.first_value > 1 and dice.chance(0.2):
                draft.entries.append(Entry(last, 0, names[0], colspan=self.first_value))
            else:
                names += [self.writer.head(2) for _ in range(1, self.first_value)]
                draft.entries += [Entry(last, col, name) for col, name in enumerate(names)]
        draft.rows = last + 1
        if values > 1 and dice.chance(self.recipe.unit_row_share):
            first = self.first_value + (values > 2 and dice.chance(0.15))
            draft.entries.append(Entry(draft.rows, first, dice.pick(self.topic.units), colspan=draft.cols - first))
            draft.rows += 1
            draft.has_unit_row = True
        elif values > 2 and dice.chance(0.03):
            form = dice.pick(("({})", "({})", "{}", "[{}]"))
            draft.add_row([form.format(col + 1) for col in range(draft.cols)])
        draft.header_rows = draft.rows

    def _head_series(self, count: int) -> list[str]:
        """Heads for the columns under each parent, or none where each column is to have its own."""
        dice, kind = self.dice, self.dice.random()
        if kind < 0.45 or self.text_share > 0.4:
            return []
        if kind < 0.75:
            return list(dice.pick(self.topic.series))
        column = self.writer.dates() if count < 5 and dice.chance(0.25) else self.writer.years()
        return [column() for _ in range(count)]

    def _branch(self, start: int, stop: int, row: int, last: int, series: list[str]) -> None:
        """Heads for columns `start` to `stop`, on rows `row` to `last`."""
        dice, entries = self.dice, self.draft.entries
        if row == last:
            for index, col in enumerate(range(start, stop)):
                entries.append(Entry(row, col, series[index] if index < len(series) else self._leaf()))
            return
        years = self.writer.years() if dice.chance(0.2) and not (series and series[0][-1].isdigit()) else None
        for size in self._partition(stop - start, last - row, is_top=row == self.draft.rows):
            if size == 1:
                entries.append(Entry(last, start, self._leaf()))
            else:
                entries.append(Entry(row, start, years() if years else self._spanner(), colspan=size))
                below = row + 1 if size > 2 else last
                self._branch(start, start + size, below, last, series)
            start += size

    def _partition(self, count: int, levels: int, is_top: bool) -> list[int]:
        """Below the top, one head over all of its parent's columns would pass for the parent's second line."""
        dice = self.dice
        if count < 3 or (is_top and dice.chance(0.45 if levels > 1 else 0.22 if count < 7 else 0.08)):
            return [count]
        if dice.chance(0.7):
            size = min(count - 1, dice.pick((2, 2, 2, 3, 3, 4)) * (2 if levels > 1 else 1))
            parts, lone = [size] * (count // size), [1] * (count % size)
            cut = dice.pick((0, len(lone), len(lone) // 2))
            return lone[:cut] + parts + lone[cut:]
        parts = [dice.between(2, min(5, count - 1))]
        while sum(parts) < count:
            parts.append(min(count - sum(parts), dice.pick((1, 1, 2, 2, 3, 4))))
        dice.shuffle(parts)
        return parts

    def _leaf(self) -> str:
        return self.writer.head(self.longest_head)

    def _spanner(self) -> str:
        if self.dice.chance(0.5):
            return self.dice.pick(self.topic.spanners)
        return self.writer.head_case(self.writer.words(self.dice.pick((1, 1, 2, 2, 3, 4, 7))))

    def _has_room(self) -> bool:
        draft = self.draft
        return (self.budget > 0 or draft.rows < draft.header_rows + 2) and draft.rows < MOST_ROWS - 3

    def _row(self, stub: list[str], indent: int = 0, signed: bool = False, numbers_only: bool = False) -> None:
        dice, draft = self.dice, self.draft
        texts = stub + [column() for column in self.columns[len(stub) :]]
        for col in range(self.first_value, draft.cols):
            if col not in self.numeric:
                if numbers_only or dice.chance(self.blank_share):
                    texts[col] = ""
                continue
            if dice.chance(self.blank_share):
                texts[col] = self.missing
            if signed and texts[col] and texts[col][-1] not in "%†":
                texts[col] = self.currency + texts[col]
        self.budget -= " ".join(texts).count(" ") + 1
        merged = None
        if draft.cols - self.first_value > 1 and dice.chance(self.merge_share):
            col = dice.between(self.first_value, draft.cols - 2)
            span = dice.between(2, draft.cols - col)
            merged = Entry(draft.rows, col, self.writer.label(dice.between(span, span + 2)), colspan=span)
            texts[col : col + span] = [""] * span
        draft.add_row(texts, indent)
        if merged:
            draft.entries.append(merged)

    def _total(self, indent: int, name: str = "") -> None:
        dice, draft = self.dice, self.draft
        name = name or dice.pick(vocabulary.TOTALS)
        draft.totals.add(draft.rows)
        stub = ["" if dice.chance(0.12) else name] + [""] * (self.first_value - 1)
        self._row(stub, indent, signed=True, numbers_only=True)

    def _plain(self) -> None:
        dice, draft = self.dice, self.draft
        outline, indent = self.first_value == 1 and dice.chance(0.25), 0
        spacers = dice.chance(0.3)
        period = dice.pick((0, 0, 0, 0, 3, 5))
        while self._has_room():
            place = draft.rows - draft.header_rows
            if period and place % period == 0:
                if spacers and place:
                    draft.add_row([])
                draft.group_starts.add(draft.rows)
            if place > 1 and self.currency and self.numeric and dice.chance(0.15):
                self._total(dice.between(0, 2), self.writer.label(dice.between(2, 5)))
            self._row([], indent, signed=place == 0)
            indent = dice.between(0, min(2, indent + 1)) if outline else 0

    def _sections(self) -> None:
        dice, draft, writer = self.dice, self.draft, self.writer
        indent, colon = dice.pick((0, 1, 1, 1)), dice.pick(("", "", ":"))
        subtotals = bool(self.numeric) and dice.chance(self.recipe.total_share)
        lone_share, nested_share = dice.pick((0, 0.2, 0.5)), dice.pick((0, 0, 0.4))
        tested = self.numeric[-1:] == [draft.cols - 1] and draft.cols > 3 and not self.currency and dice.chance(0.15)
        while self._has_room():
            if dice.chance(lone_share):
                self._row([])
                continue
            title, depth = writer.words(dice.pick((1, 1, 2, 2, 3, 4, 6))), 0
            if tested:  # a test's result stands on the title's row, as in clinical tables
                draft.group_starts.add(draft.rows)
                draft.add_row([capitalised(title), *[""] * (draft.cols - 2), self.columns[-1]()])
            else:
                draft.add_section(writer.noted(writer.case(title)) + colon)
            if indent and dice.chance(nested_share):
                depth = 1
                draft.add_section(writer.label(dice.between(1, 3)) + colon, depth)
            for place in range(dice.pick((1, 2, 2, 3, 3, 4, 6))):
                if draft.rows < MOST_ROWS - 2:
                    self._row([], indent + depth, signed=place == 0)
                    if tested and draft.entries[-1].col == draft.cols - 1:
                        draft.entries.pop()
            if subtotals:
                self._total(dice.between(0, 2), f"Total {title}")

    def _panels(self) -> None:
        """Runs of rows, each under a title that stands over the value columns."""
        dice, draft = self.dice, self.draft
        count = dice.between(2, 5)
        while self._has_room():
            title = dice.pick((self.writer.label(dice.between(1, 5)), dice.pick(self.topic.units)))
            draft.group_starts.add(draft.rows)
            draft.entries.append(Entry(draft.rows, self.first_value, title, colspan=draft.cols - self.first_value))
            draft.panels.add(draft.rows)
            draft.rows += 1
            for _ in range(min(count, MOST_ROWS - 2 - draft.rows)):
                self._row([])

    def _details(self) -> None:
        """Rows followed by unlabelled rows of figures, such as standard errors. The label spans them."""
        dice, draft = self.dice, self.draft
        columns = dice.pick((self.numeric, self.numeric, self.numeric[-1:], [dice.pick(self.numeric)]))
        forms = dice.pick((("({})",), ("({})",), ("[{}]",), ("p = {}",), ("({})", "n = {}"), ("{}",), ("{}",) * 3))
        share, in_sections = dice.pick((1, 1, 0.5, 0.25)), dice.chance(0.3)
        while self._has_room():
            if in_sections and (draft.rows == draft.header_rows or dice.chance(0.3)):
                draft.add_section(self.writer.label(dice.between(1, 3)))
            first = len(draft.entries)
            self._row([], int(in_sections))
            for form in forms if dice.chance(share) and len(draft.entries) > first else ():
                figures = {col: self.columns[col]().partition("\n")[0] for col in columns}
                draft.add_row([form.format(figures[col]) if figures.get(col) else "" for col in range(draft.cols)])
                draft.entries[first].rowspan += draft.entries[first].col == 0
                self.budget -= len(columns)

    def _groups(self) -> None:
        draft = self.draft
        shares_last = self.dice.chance(0.2) and draft.cols > self.first_value + 1 and not self.merge_share
        while self._has_room() or len(draft.group_starts) < 2:
            start = draft.rows
            draft.group_starts.add(start)
            self._group(0)
            if shares_last:
                draft.entries = [e for e in draft.entries if e.row < start or e.col < draft.cols - 1]
                draft.entries.append(Entry(start, draft.cols - 1, self.columns[-1](), draft.rows - start))

    def _group(self, col: int) -> None:
        draft, start = self.draft, self.draft.rows
        inner = col + 1 < self.group_columns
        for _ in range(self.dice.pick((1, 2, 2) if inner else (1, 2, 2, 2, 3, 3, 4, 5))):
            if inner:
                self._group(col + 1)
            else:
                self._row([""] * self.group_columns)
            if draft.rows >= MOST_ROWS - 3:
                break
        draft.entries.append(Entry(start, col, self.columns[col](), draft.rows - start))
