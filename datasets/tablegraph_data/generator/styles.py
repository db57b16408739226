"""The styles: each pairs a kind of content with the traits of look that it prefers."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial

from tablegraph_data.generator import business
from tablegraph_data.generator import look as rules
from tablegraph_data.generator import special_content as special
from tablegraph_data.generator.content import Recipe
from tablegraph_data.generator.look import Traits
from tablegraph_data.generator.numbers import Numbers as N
from tablegraph_data.generator.text import Writer as W
from tablegraph_data.generator.vocabulary import ARABIC, CJK, FINANCE, GENERAL, GOVERNMENT, HEBREW, SCIENCE


@dataclass(frozen=True)
class Style:
    content: special.Content
    traits: Traits = field(default_factory=dict)
    stray_share: float = 0.15  # of traits that ignore the style
    takes_corpus: bool = True
    clean: bool = False  # never scanned, cropped tightly or misread
    sheared: bool = False
    category: int | None = None  # in the TIES paper


_SHORT_TEXTS = (W.labels, W.categories, W.categories, W.codes, W.dates, W.places, W.people)
_PLAIN_NUMBERS = (N.counts, N.counts, N.decimals, N.decimals, N.percentages, N.amounts)

ACCOUNTS = Recipe(
    topics=(FINANCE,),
    stubs=(*[W.labels] * 8, W.years, W.dates, W.places),
    numbers=(*[N.amounts] * 6, N.percentages, N.percentages, N.decimals),
    texts=(W.dates, W.labels, W.places),
    text_shares=(0, 0, 0, 0, 0, 0.25),
    value_columns=(1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6, 8),
    bodies=("plain", "sections"),
    total_share=0.6,
    unit_row_share=0.25,
    accounting_share=0.9,
)
FINDINGS = Recipe(
    topics=(SCIENCE,),
    stubs=(W.measures, W.measures, W.labels, W.labels, W.codes, W.people, W.categories, W.ranges),
    numbers=(*[N.decimals, N.with_errors, N.with_shares, N.intervals] * 2, N.counts, N.probabilities, N.powers),
    texts=(*_SHORT_TEXTS, W.prose),
    text_shares=(0, 0, 0, 0.25, 0.6),
    bodies=(*["plain"] * 8, *["sections"] * 6, *["groups"] * 5, "panels", *["details"] * 3),
    header_depths=(1, 1, 1, 1, 2, 2, 2, 2, 3, 3),
    total_share=0.1,
)
STATISTICS = Recipe(
    topics=(GOVERNMENT,),
    stubs=(W.labels, W.labels, W.labels, W.places, W.places, W.years, W.ranges, W.numbered_labels),
    numbers=_PLAIN_NUMBERS,
    texts=_SHORT_TEXTS,
    text_shares=(0,),
    value_columns=(2, 3, 4, 4, 5, 6, 6, 7, 8, 9, 10),
    header_depths=(1, 1, 2, 2, 2, 3, 3, 4),
    unit_row_share=0.1,
)
MIXED = Recipe(
    topics=(GOVERNMENT, GENERAL, SCIENCE, FINANCE),
    stubs=(*[W.labels] * 4, W.places, W.years, W.codes, W.ranges, W.numbered_labels, W.serials),
    numbers=(*_PLAIN_NUMBERS, N.ticks, N.prices, N.quantities),
    texts=(*_SHORT_TEXTS, W.prose, W.prose, W.stacks),
    text_shares=(0, 0, 0.3, 0.6),
    header_depths=(1, 1, 1, 1, 2, 2, 2, 3),
)
PROSE = Recipe(
    topics=(GOVERNMENT, GENERAL, SCIENCE, FINANCE),
    stubs=(W.labels, W.labels, W.labels, W.codes, W.people, W.serials, W.numbered_labels, W.prose),
    numbers=(N.counts, N.quantities, N.ticks),
    texts=(W.prose, W.prose, W.prose, W.labels, W.labels, W.categories, W.stacks),
    text_shares=(1, 1, 0.7),
    value_columns=(1, 1, 1, 2, 2, 2, 3, 3, 4, 5),
    header_depths=(1, 1, 1, 2),
    total_share=0.03,
    unit_row_share=0,
    blank_shares=(0, 0, 0.15),
)
RECORDS = Recipe(
    topics=(GENERAL,),
    stubs=(W.serials, W.years, W.people, W.dates, W.labels, W.places),
    numbers=(N.counts, N.counts, N.quantities, N.ticks, N.percentages),
    texts=(*_SHORT_TEXTS, W.labels, W.prose),
    text_shares=(0.2, 0.6, 0.9),
    header_depths=(1, 1, 1, 2),
    bodies=("plain", "plain", "plain", "plain", "groups", "groups", "sections"),
    total_share=0.1,
)

_RULED = (*[rules.GRID] * 8, rules.GROUP_GRID, rules.COLUMNS, rules.OPEN_GRID, rules.ROWS, rules.BARE_COLUMNS)
_SCREEN: Traits = {"font": ("sans", "sans", "sans", "wide"), "rule_shade": (120, 170, 200), "major_rules": ("thin",)}
_BUSINESS: Traits = {
    "ruling": (*[rules.GRID] * 3, rules.COLUMNS, rules.GROUP_GRID, rules.OPEN_ROWS, rules.OPEN_ROWS, rules.BOXED_ROWS)
    + (
        rules.HEAD_RULE,
        rules.HEAD_RULE,
        rules.BOOK_GROUPS,
        rules.BOOK_GROUPS,
        rules.BARE_BOOK,
        rules.NO_RULES,
        rules.NO_RULES,
    ),
    "font": ("sans", "sans", "sans", "sans", "serif", "wide", "narrow", "mono"),
    "rule_shade": (0, 0, 120, 200, 228),
    "number_align": ("right", "right", "right", "right", "centre", "left"),
    "head_align": ("column", "column", "left", "left", "centre"),
    "free_heads": (True, True, False),
    "tight_heads": (True, *[False] * 6),
    "body_valign": ("top", "top", "top", "middle"),
    "head_fill": (255, 255, 225, 150, 60),
    "small_body": (True, False, False, False),
    "head_spacing": (0, 0, 0, 0.2, 0.45),
    "lead_face": ("", "", "bold"),
    "detail_face": ("", "", "small", "small", "italic"),
    "row_gap": (0, 0.3, 0.6, 0.9, 1.4, 2),
    "text_width": (14, 20, 26),
    "head_width": (0, 5, 10, 16),
    "stretch": (0, 0, 1, 3, 6),
    "stretches_cells": (True, True, False),
    "stub_stretch": (0,),
    "text_stretch": (0, 0, 4, 12),
    "cell_slack": (0, 2, 6),
    "hanging": (0,),
    "leader": ("",),
}
_PAPER: Traits = {
    **dict.fromkeys(("head_fill", "stripe_fill", "body_fill", "column_fill"), (255,)),
    **dict.fromkeys(("turned_heads", "hyphenated_heads", "justified", "open_stub"), (False,)),
    **dict.fromkeys(("small_body", "open_sections", "turned_groups", "free_heads", "tight_heads"), (False,)),
    **dict.fromkeys(("head_valign", "group_valign"), ("middle",)),
    **dict.fromkeys(("text_width", "head_width"), (40,)),
    "spanner_align": ("centre",),
    "column_gap": (1.3, 1.7, 2.3),
    "row_gap": (0.3, 0.45, 0.6, 0.9),
    "rule_shade": (0,),
    **dict.fromkeys(("leader", "odd_align"), ("",)),
    **dict.fromkeys(("wobble", "uneven", "head_spacing", "text_stretch", "cell_slack"), (0,)),
    "merges": (True,),
}


def _paper(category: int, content: special.Content, rulings: tuple[rules.Ruling, ...], sheared: bool = False) -> Style:
    return Style(
        content, {**_PAPER, "ruling": rulings}, 0, takes_corpus=False, clean=True, sheared=sheared, category=category
    )


_ANY_RULING = (*rules.PARTIAL_RULINGS, *[rules.GRID] * 8)

STYLES = {
    "financial": Style(
        ACCOUNTS,
        {
            "ruling": (*[rules.LEDGER] * 5, rules.HEAD_RULE, rules.HEAD_RULE, rules.OPEN_ROWS, rules.BOOK),
            "total_rules": ("values", "values", "full"),
            "head_valign": ("bottom",),
            "head_align": ("centre", "centre", "column"),
            "body_valign": ("bottom", "bottom", "bottom", "bottom", "top"),
            "number_align": ("point_right", "point_right", "right"),
            "stub_align": ("left",),
            "section_align": ("left", "left", "across"),
            "row_gap": (0, 0, 0, 0.1, 0.2, 0.4),
            "hanging": (0, 0.6, 1, 1),
            "text_width": (11, 14, 18, 22, 28),
            "stub_stretch": (0, 0, 3, 8, 14, 22, 32),
            "stretch": (0, 0, 0, 1, 2),
            "column_gap": (0.6, 0.8, 1, 1.3, 1.7, 2.5),
            "stripe_fill": (255, 255, 225),
            "leader": ("", "", "", "", "", ". ", ". ", "."),
        },
    ),
    "scientific": Style(
        FINDINGS,
        {
            "ruling": (*[rules.BOOK] * 6, *[rules.BOOK_GROUPS] * 2, rules.BARE_BOOK, rules.ROWS, rules.GRID)
            + (rules.OPEN_ROWS,),
            "number_align": ("left", "left", "centre", "centre", "point"),
            "head_align": ("column", "column", "centre"),
            "spanner_align": ("centre", "centre", "left"),
            "head_valign": ("top", "top", "middle", "bottom"),
            "body_valign": ("top", "top", "top", "middle"),
            "group_valign": ("top", "top", "middle"),
        },
    ),
    "statistics": Style(
        special.side_by_side(STATISTICS),
        {
            "ruling": (rules.BOOK, rules.OPEN_COLUMNS, rules.BOXED_HEAD, rules.COLUMNS, rules.GRID, rules.HEAD_RULE)
            + (rules.COLUMN_GROUPS, rules.BOXED_GROUPS, rules.BOOK),
            "number_align": ("right", "right", "point", "point_right"),
            "head_valign": ("bottom", "bottom", "middle"),
            "body_valign": ("bottom", "bottom", "top", "middle"),
            "row_gap": (0, 0, 0, 0.1, 0.3),
            "column_gap": (0.6, 0.7, 0.9, 1.2, 2),
            "head_width": (0, 0, 4, 6),
            "hanging": (0.6, 1, 0),
            "leader": ("", "", "", "", ".", ". "),
        },
    ),
    "office": Style(MIXED, {"ruling": _RULED, "hanging": (0,), "column_gap": (0.5, 0.7, 1, 1.5)}, 0.25),
    "merged": Style(
        special.with_merges(MIXED),
        {
            "ruling": (rules.GRID, rules.GRID, rules.GRID, rules.OPEN_GRID),
            "merges": (True,),
            "open_stub": (False,),
            "group_valign": ("middle", "middle", "top"),
            "text_width": (6, 7, 9, 13, 20),
            "turned_heads": (True, *[False] * 7),
            "hanging": (0,),
        },
        0,
        takes_corpus=False,
    ),
    "prose": Style(
        PROSE,
        {
            "ruling": (*[rules.GRID] * 4, rules.ROWS, rules.BOOK, rules.BOOK, rules.NO_RULES, rules.COLUMNS),
            "body_valign": ("top", "top", "top", "top", "middle"),
            "head_align": ("left", "column", "centre"),
            "row_gap": (0, 0.2, 0.4, 0.6, 0.9, 1.2),
            "justified": (True, False, False, False),
            "hanging": (0, 0, 0, 1),
        },
    ),
    "typewritten": Style(
        special.side_by_side(MIXED),
        {
            "ruling": (rules.BOOK, rules.BOOK, rules.UNDERLINED, rules.UNDERLINED, rules.NO_RULES, rules.NO_RULES)
            + (rules.HEAD_RULE, rules.LEDGER, rules.BARE_BOOK, rules.COLUMNS, rules.BOXED_GROUPS),
            "font": ("mono",),
            **dict.fromkeys(("head_face", "section_face", "total_face", "stub_face"), ("regular",)),
            **dict.fromkeys(("head_fill", "stripe_fill", "section_fill"), (255,)),
            "small_heads": (False,),
            "word_space": (1, 1, 1, 1.3),
            "rule_pattern": ("solid", "solid", "dashed"),
            "rule_shade": (0,),
            "number_align": ("point", "point", "left"),
            "body_valign": ("top", "top", "bottom"),
            "leading": (1.05, 1.15, 1.25, 1.5),
            "row_gap": (0, 0, 0, 0.6, 1.2, 1.2),
            "column_gap": (0.6, 1.2, 1.8, 2.4, 3.6),
            "text_width": (11, 14, 18, 24),
            "hanging": (0, 0.6, 1.2),
            "hyphenated_heads": (True, False, False, False, False, False),
            "wobble": (0, 0.3),
            "head_gap": (0, 0.6, 1.2),
            "uneven": (0, 1.5, 4),
            "leader": ("", "", "", "", "", ".", "-"),
        },
    ),
    "web": Style(
        RECORDS,
        {
            **_SCREEN,
            "ruling": (*[rules.GRID] * 4, rules.ROWS, rules.OPEN_ROWS, rules.NO_RULES),
            **dict.fromkeys(("head_valign", "body_valign", "group_valign"), ("middle", "middle", "middle", "top")),
            "number_align": ("left", "centre", "right"),
            "head_fill": (235, 235, 255),
            "row_gap": (0.3, 0.5, 0.8, 1.1),
            "hanging": (0,),
        },
    ),
    "invoice": Style(business.invoice, _BUSINESS, takes_corpus=False),
    "statement": Style(business.statement, {**_BUSINESS, "row_gap": (0, 0.1, 0.3, 0.6, 1)}, takes_corpus=False),
    "bill": Style(
        business.bill, {**_BUSINESS, "row_gap": (0, 0.2, 0.5), "leader": ("", "", "", ".")}, takes_corpus=False
    ),
    "lab_report": Style(
        business.lab_report,
        {**_BUSINESS, "row_gap": (0, 0.1, 0.3, 0.6), "number_align": ("left", "left", "right", "centre")},
        takes_corpus=False,
    ),
    "booking": Style(
        business.booking,
        {
            **_BUSINESS,
            "ruling": (rules.GRID, rules.GRID, rules.ROWS, rules.BOXED_ROWS, rules.OPEN_ROWS, rules.HEAD_RULE),
            "row_gap": (0.3, 0.3, 0.6, 1.2),
            "number_align": ("left", "right", "centre"),
        },
        takes_corpus=False,
    ),
    "listing": Style(
        business.listing,
        {
            "ruling": (rules.GRID, rules.GRID, rules.COLUMNS, rules.HEAD_RULE, rules.NO_RULES, rules.BOOK, rules.ROWS),
            "column_gap": (0.3, 0.4, 0.6, 0.8, 1.2),
            "row_gap": (0, 0, 0.1, 0.3),
            "head_width": (0, 0, 4),
            **dict.fromkeys(("stretch", "uneven"), (0,)),
            **dict.fromkeys(("turned_heads", "tight_heads"), (True, False, False, False)),
        },
        takes_corpus=False,
    ),
    "form": Style(
        special.form,
        {"ruling": _RULED, "stretch": (2, 4, 7), "row_gap": (0.3, 0.7, 1.3), "number_align": ("left",)},
        takes_corpus=False,
    ),
    "contents": Style(
        special.contents,
        {
            "ruling": (rules.NO_RULES, rules.NO_RULES, rules.UNDERLINED),
            "leader": (".", ". ", ". ", "-", ""),
            "text_width": (20, 26, 32),
            "number_align": ("right",),
            **dict.fromkeys(("stub_align", "text_align"), ("left",)),
        },
        0.05,
        takes_corpus=False,
    ),
    "spreadsheet": Style(
        special.in_sheet(MIXED),
        {
            **_SCREEN,
            "ruling": (rules.GRID,),
            "number_align": ("right",),
            "body_valign": ("bottom",),
            "column_gap": (0.4, 0.6),
            "row_gap": (0.2, 0.3),
            "text_width": (20, 30),
            "merges": (False,),
            "uneven": (0,),
        },
        0.05,
    ),
    "dark": Style(
        MIXED,
        {
            "ruling": (rules.GRID, rules.GRID, rules.OPEN_GRID, rules.ROWS),
            "rule_shade": (255,),
            "head_fill": (0, 50, 100),
            "body_fill": (30, 70, 205, 225, 225),
            "stripe_fill": (255, 240),
            "row_gap": (0.4, 0.7, 1),
        },
        0,
    ),
    "strip": Style(special.strip, takes_corpus=False),
    "right_to_left": Style(
        special.translated(MIXED, (HEBREW, ARABIC)),
        {"right_to_left": (True,), "font": ("wide",), "hyphenated_heads": (False,), "turned_heads": (False,)},
        0,
        takes_corpus=False,
    ),
    "cjk": Style(
        special.translated(MIXED, (CJK,), ("", "", " ")),
        {"ruling": _RULED, "hyphenated_heads": (False,)},
        takes_corpus=False,
    ),
    "paper1": _paper(1, partial(special.paper_table, spans=False), (rules.GRID,)),
    "paper2": _paper(2, partial(special.paper_table, spans=False), rules.PARTIAL_RULINGS),
    "paper3": _paper(3, partial(special.paper_table, spans=True), _ANY_RULING),
    "paper4": _paper(4, lambda dice: special.paper_table(dice, dice.chance(1 / 3)), _ANY_RULING, sheared=True),
}
