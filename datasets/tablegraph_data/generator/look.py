"""How a table is set: rules, type, alignment, spacing and fills. Lengths are in ems."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from typing import Any

from tablegraph_data.generator.dice import Dice

Traits = dict[str, tuple[Any, ...]]  # a trait's options; repeating one makes it likelier


@dataclass(frozen=True)
class Ruling:
    frame: str = ""  # which of the top, bottom, left and right edges, by initial
    head: str = ""  # under the header: "full", "columns" (a short rule under each head) or "words"
    levels: str = ""  # between header rows: "full", or "spans" (a short rule under each spanning head)
    rows: str = ""  # "all" or "groups"
    columns: str = ""  # "all", "stub", "groups" or "head"


GRID = Ruling("tblr", "full", "full", "all", "all")
OPEN_GRID = Ruling("", "full", "full", "all", "all")
GROUP_GRID = Ruling("tblr", "full", "full", "groups", "all")
COLUMNS = Ruling("tblr", "full", "full", "", "all")
OPEN_COLUMNS = Ruling("tb", "full", "full", "", "all")
BOXED_HEAD = Ruling("tb", "full", "full", "", "head")
UPRIGHTS = Ruling(columns="all")
COLUMN_GROUPS = Ruling("tb", "full", "spans", "groups", "groups")
BOXED_GROUPS = Ruling("tblr", "full", "", "", "groups")
BARE_COLUMNS = Ruling("tblr", "full", "", "all", "all")
CROSS = Ruling(head="full", columns="stub")
ROWS = Ruling("tb", "full", "full", "all")
OPEN_ROWS = Ruling("b", "full", "spans", "all")
BOXED_ROWS = Ruling("tblr", "full", "", "all")
BOOK = Ruling("tb", "full", "spans")
BARE_BOOK = Ruling("tb", "full")
BOOK_GROUPS = Ruling("tb", "full", "spans", "groups")
BOX = Ruling("tblr", "full")
HEAD_RULE = Ruling(head="full", levels="spans")
LEDGER = Ruling(head="columns", levels="spans")
UNDERLINED = Ruling(head="words", levels="spans")
NO_RULES = Ruling()
PARTIAL_RULINGS = (
    *(COLUMNS, OPEN_COLUMNS, BOXED_HEAD, UPRIGHTS, COLUMN_GROUPS, CROSS, ROWS, OPEN_ROWS, BOXED_ROWS, BOOK),
    *(BOXED_GROUPS, BARE_BOOK, BOOK_GROUPS, BOX, HEAD_RULE, NO_RULES, NO_RULES),
)


def _usually(*options: Any) -> Any:
    return field(metadata={"options": options})


def _one_in(count: int) -> Any:
    return _usually(True, *[False] * (count - 1))


@dataclass(slots=True)
class Look:
    """Each trait lists the options that it takes where a style has no preference."""

    ruling: Ruling = _usually(
        *PARTIAL_RULINGS, *[GRID] * 5, OPEN_GRID, GROUP_GRID, BARE_COLUMNS, BOOK, LEDGER, UNDERLINED
    )
    rule_shade: int = _usually(0, 0, 0, 0, 40, 90, 150, 200, 228)
    rule_weight: float = _usually(1, 1, 1, 1, 2)
    open_stub: bool = _one_in(12)  # the rules between rows leave out the stub
    rule_pattern: str = _usually(*["solid"] * 18, "dashed", "dotted")
    major_rules: str = _usually("thin", "thin", "thin", "thin", "thick", "thick", "double")  # frame and header
    total_rules: str = _usually("", "", "full", "values")
    unit_under_rule: bool = _one_in(2)
    open_sections: bool = _one_in(3)  # where only rows are ruled, no rule runs under a section's title
    open_sums: bool = _one_in(2)  # the rules leave out the blank corner beside an invoice's sums
    merges: bool = _usually(*[True] * 5, False)  # or else full rules run through blank slots beside a label

    font: str = _usually("serif", "serif", "serif", "sans", "sans", "sans", "sans", "narrow", "wide", "mono")
    size: int = _usually(11, 12, 12, 13, 13, 14, 15, 16, 18)  # in pixels
    small_heads: bool = _one_in(4)
    small_body: bool = _one_in(10)
    head_spacing: float = _usually(*[0] * 10, 0.2, 0.45)  # added to the space between a head's words
    scripts_apart: bool = _one_in(3)  # raised and lowered figures are words of their own
    head_face: str = _usually("bold", "bold", "bold", "regular", "regular", "italic")
    stub_face: str = _usually(*["regular"] * 10, "bold", "italic")
    section_face: str = _usually("bold", "bold", "regular", "regular", "italic")
    lead_face: str = _usually(*[""] * 11, "bold")  # of the first of a body cell's paragraphs
    detail_face: str = _usually(*[""] * 10, "small", "italic")  # of the others
    total_face: str = _usually("bold", "regular")
    word_space: float = _usually(1, 1, 1, 1, 1, 1.2, 1.5)  # times the font's own

    head_align: str = _usually("centre", "centre", "column", "column", "left")
    free_heads: bool = _one_in(8)  # heads keep their alignment even where no rule ties them to their column
    spanner_align: str = _usually(*["centre"] * 6, "left")
    stub_align: str = _usually(*["left"] * 24, "centre", "centre", "centre", "right")
    text_align: str = _usually("left", "left", "left", "left", "centre")
    number_align: str = _usually("right", "right", "point", "point", "point_right", "centre", "centre", "left")
    section_align: str = _usually("left", "left", "left", "across", "across", "centre")
    total_align: str = _usually(*[""] * 6, "right", "centre")
    odd_align: str = _usually(*[""] * 14, "left", "centre", "right")  # of every third column
    wobble: float = _usually(*[0] * 15, 0.25)  # in spaces
    justified: bool = _one_in(10)
    head_valign: str = _usually("bottom", "bottom", "middle", "middle", "top")
    body_valign: str = _usually("top", "top", "top", "middle", "middle", "bottom")
    group_valign: str = _usually("top", "middle")
    turned_heads: bool = _one_in(50)
    turned_groups: bool = _one_in(12)  # the labels of groups of rows
    turned_whole: bool = _one_in(2)  # a turned line is one word, as it comes from a PDF
    hyphenated_heads: bool = _one_in(25)
    right_to_left: bool = _usually(False)

    leading: float = _usually(1.05, 1.12, 1.15, 1.2, 1.2, 1.3)
    head_leading: float = _usually(0, 0, 0, 0, 0, 0, 0.25, 0.6, 1)  # added, where rules show what belongs together
    row_gap: float = _usually(0, 0, 0, 0, 0.1, 0.1, 0.2, 0.3, 0.45, 0.6, 0.9, 1.3)
    group_gap: float = _usually(0, 0, 0, 0.5, 1.2)
    paragraph_gap: float = _usually(0, 0, 0, 0.3, 0.7)
    column_gap: float = _usually(0.6, 0.8, 1, 1.3, 1.7, 2.3, 3.2)
    tight_heads: bool = _one_in(20)  # neighbouring heads stand one space apart
    head_gap: float = _usually(0, 0, 0, 0.3, 0.9)
    spanner_gap: float = _usually(0, 0, 0.6, 1.5)  # before each group of columns
    uneven: float = _usually(0, 0, 0, 0, 0.6, 1.5, 4)  # the most that chance adds to a gap
    stretch: float = _usually(0, 0, 0, 0, 0, 1, 2, 3, 4, 7, 11)  # added to each column
    stretches_cells: bool = _one_in(4)  # or else the gaps between them
    stub_stretch: float = _usually(0, 0, 0, 0, 2, 6, 14)
    text_stretch: float = _usually(*[0] * 8, 4, 12)  # added to the widest column of text
    cell_slack: float = _usually(0, 0, 0, 0, 0, 2, 6)  # the most that chance adds to a column's width
    equal_columns: bool = _one_in(2)
    text_width: float = _usually(7, 9, 11, 13, 15, 17, 20, 23, 28)  # beyond which body text wraps
    head_width: float = _usually(0, 0, 4, 5, 7, 10, 16)  # to which a head may widen its column
    text_wraps_early: bool = _one_in(2)  # at its own width, though the column has more room
    heads_wrap_early: bool = _one_in(3)
    indent: float = _usually(0.6, 1, 1, 1.5, 2)
    hanging: float = _usually(0, 0, 0.6, 1, 1.5)
    bullet_tab: float = _usually(0, 0, 0.5, 1, 1.6)  # added to the space after a bullet
    detached_signs: bool = _usually(True, True, False)
    leader: str = _usually(*[""] * 30, ".", ". ")

    head_fill: int = _usually(*[255] * 8, 235, 215, 190, 70)
    stripe_fill: int = _usually(*[255] * 9, 240, 222)
    striped_groups: bool = _one_in(2)  # stripes run on through a label that spans several rows
    section_fill: int = _usually(255, 255, 255, 255, 220)
    body_fill: int = _usually(*[255] * 24, 235)
    column_fill: int = _usually(*[255] * 19, 220)

    @property
    def is_black_on_white(self) -> bool:
        fills = (self.head_fill, self.stripe_fill, self.body_fill, self.column_fill)
        return self.rule_shade < 100 and min(fills) > 215


_USUAL: Traits = {trait.name: trait.metadata["options"] for trait in fields(Look)}


def choose_look(dice: Dice, preferred: Traits, stray_share: float) -> Look:
    """Each trait ignores the style at `stray_share`, so that no trait gives another away."""
    chosen = {
        name: dice.pick(preferred[name] if name in preferred and not dice.chance(stray_share) else options)
        for name, options in _USUAL.items()
    }
    return Look(**chosen)
