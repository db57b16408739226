"""Whether 1,659 is over a thousand or under two: the evidence in its column, its table and its document."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from decimal import Decimal

from tablegraph.writers.figures import Figure, Figures, read_figure
from tablegraph.writers.grid import is_unsure
from tablegraph_data.table import Table

Votes = Counter[str]  # for each decimal mark

FEWEST_VOTES = 2  # with fewer, the table and then the document is asked too
MAJORITY = 0.8  # leaves room for a misread mark

_POINT_CURRENCIES = set("$£¥₹₩₪₱฿")  # before a figure, these are hardly ever written with three decimals after a comma
_OTHER_MARK = {".": ",", ",": "."}
_TWO_DECIMALS = re.compile(r"[1-9][0-9]{0,2}[.,][0-9]{2}")
_DAY_OR_TIME = re.compile(r"0[0-9]\.[0-9]{2}")
_ITEM_NUMBER = re.compile(r"[0-9]{1,2}\.[0-9]{1,2}")
# In running text a bare 3.1 or 1,2 may name a section or two sources, so only amounts and percentages count.
_AMOUNT = re.compile(
    r"[$£€¥₹] ?[0-9][0-9.,]*[0-9]|(?<![\w.,])[0-9][0-9.,]*[0-9] ?[%€]|(?<![\w.,])[0-9]+(?:[.,][0-9]+){2,}(?![\w.,]\w)"
)


def column_votes(figures: Figures) -> dict[int, Votes]:
    """Of the figures that have one reading only, by their column."""
    votes: dict[int, Votes] = defaultdict(Counter)
    for cell, figure in _trusted(figures):
        votes[cell.col].update(_told_mark(cell.text, figure))
    return votes


def table_votes(table: Table, figures: Figures) -> Votes:
    """Of the figures, their neighbours and totals, and the caption and notes."""
    figures = _trusted(figures)
    dates = {cell.col for cell in table.cells if _DAY_OR_TIME.fullmatch(cell.text)}
    votes = text_votes(f"{table.caption or ''}\n{table.notes or ''}")
    for cell, figure in figures:
        # Even where the decimal mark is a comma, items, days and times are written like 2.1 or 15.03.
        if not ((cell.col == 0 or cell.col in dates) and _ITEM_NUMBER.fullmatch(cell.text)):
            votes.update(_told_mark(cell.text, figure))
    return votes + _votes_of_neighbours(figures) + _votes_of_totals(figures)


def text_votes(text: str) -> Votes:
    """Of the amounts and percentages in running text."""
    amounts = ((amount, read_figure(amount)) for amount in _AMOUNT.findall(text))
    return Counter(mark for amount, figure in amounts if figure for mark in _told_mark(amount, figure))


def settled_mark(scopes: Iterable[Votes]) -> str | None:
    """The narrowest scope with enough votes decides, unless it is split or a narrower one says otherwise."""
    asked = []
    for votes in scopes:
        asked.append(votes)
        if votes.total() >= FEWEST_VOTES:
            break
    if not asked[-1]:
        return None
    ((mark, count),) = asked[-1].most_common(1)
    is_opposed = any(votes[_OTHER_MARK[mark]] for votes in asked[:-1])
    return mark if count >= MAJORITY * asked[-1].total() and not is_opposed else None


def _trusted(figures: Figures) -> Figures:
    """A lone 1,13 among several figures such as 1,399 may have lost a digit."""
    sure = [(cell, figure) for cell, figure in figures if not cell.header and not is_unsure(cell)]
    short = [cell for cell, _ in sure if _TWO_DECIMALS.fullmatch(cell.text)]
    if len(short) == 1:
        alike = sum(figure.is_ambiguous and short[0].text[-3] in cell.text for cell, figure in sure)
        return [pair for pair in sure if pair[0] is not short[0] or alike < 2]
    return sure


def _told_mark(text: str, figure: Figure) -> list[str]:
    """The one decimal mark that this figure allows, if there is one."""
    if len(figure.readings) == 1:
        return [*figure.readings]
    is_pounds_or_dollars = figure.unit[-1:] in _POINT_CURRENCIES and text.find(figure.unit) < text.find(",")
    return ["."] if figure.is_ambiguous and is_pounds_or_dollars and figure.unit != "R$" else []


def _mark_if_whole(figure: Figure) -> str:
    """The decimal mark under which an ambiguous figure is over a thousand."""
    return max(figure.readings, key=lambda mark: abs(figure.readings[mark].value))


def _votes_of_neighbours(figures: Figures) -> Votes:
    """Among decimals, 987 would be printed 987.000. Like quantities may run down or across, so both must agree."""
    in_row, in_column = defaultdict(set), defaultdict(set)
    for cell, figure in figures:
        if figure.is_ambiguous:
            in_row[cell.row].add(_mark_if_whole(figure))
            in_column[cell.col].add(_mark_if_whole(figure))
    hundreds = (cell for cell, _ in figures if len(cell.text) == 3 and cell.text.isdigit())
    return Counter(mark for cell in hundreds for mark in in_row[cell.row] & in_column[cell.col])


def _votes_of_totals(figures: Figures) -> Votes:
    """987 and 1.234 add up to 2.221 under one mark only."""
    sums: dict[tuple[int, str], Decimal] = defaultdict(Decimal)
    votes: Votes = Counter()
    for cell, figure in sorted(figures, key=lambda pair: pair[0].row):
        if len(figure.readings) > 1:
            is_total = {mark: sums[cell.col, mark] == number.value for mark, number in figure.readings.items()}
            if figure.is_ambiguous and sum(is_total.values()) == 1:
                votes.update(mark for mark in is_total if is_total[mark])
            for mark, number in figure.readings.items():
                sums[cell.col, mark] += number.value
    return votes
