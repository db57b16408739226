"""Pages of running text: papers, reports, newspapers, and pages without a table."""

from __future__ import annotations

from functools import partial

from tablegraph_data.generator.pages import figures, formulas, prose, stationery
from tablegraph_data.generator.pages.area import Area, Block
from tablegraph_data.generator.pages.arrangements import (
    sideways,
    stacked_tables,
    table_grid,
    tables_abreast,
    titled_table,
)
from tablegraph_data.generator.pages.flow import Mix, flow, sheet
from tablegraph_data.generator.pages.pieces import CENTRE, LEFT, PAPER, Piece, blank, stack


def _sidebar(area: Area) -> Piece:
    return area.panel(area.dice.pick((prose.section, prose.item_list, prose.paragraph)))


_SCIENCE: Mix = {
    **{prose.paragraph: 10, prose.section: 3, formulas.equations: 3, figures.figure: 2.5},
    **{prose.item_list: 1, prose.code: 0.8, prose.bibliography: 0.5},
}
_MATHEMATICS: Mix = {
    formulas.derivation: 8,
    formulas.equations: 1,
    prose.remark: 2,
    prose.paragraph: 1,
    prose.code: 0.4,
}
_REPORT: Mix = {
    **{prose.paragraph: 5, prose.remark: 3, prose.section: 4, prose.item_list: 2},
    **{figures.figure: 1.2, _sidebar: 0.5, prose.small_print: 0.5, stationery.labelled_values: 0.2},
    **{prose.side_headed: 0.6, prose.parallel_text: 0.3, prose.glossary: 0.2},
}
_NEWS: Mix = {prose.paragraph: 12, prose.section: 3, prose.title: 1, figures.figure: 0.7, _sidebar: 0.6}


def _in_columns(area: Area, count: int, mix: Mix, across: list[Block], within: list[Block]) -> Piece:
    """The blocks of `across` over or under `count` columns, and those of `within` somewhere in a column."""
    dice, gaps = area.dice, area.dice.pick(((0.4, 1), (0.6, 1.8), (1, 2.5)))
    parts = [flow(area.sized(height=area.height * 0.6), {}, across, gaps)] if across else []
    room = area.height - sum(part.height + 2 * area.em for part in parts)
    rest = area.sized(height=room * dice.pick((1, 1, 1, 0.7)))
    columns: list[Block] = [partial(flow, mix=mix, gaps=gaps)] * count
    lead_in = dice.choices((prose.paragraph, prose.section, prose.remark), k=dice.pick((0, 1, 1, 2, 3)))
    columns[dice.between(0, count - 1)] = partial(flow, mix=mix, first=[*lead_in, *within], gaps=gaps)
    parts.append(rest.columns(columns, area.ems(1, 2.6), ruled=dice.chance(0.1 * count - 0.1)))
    return stack(parts[:: dice.pick((1, 1, 1, -1))], area.ems(1, 2.5))


def paper(area: Area) -> Piece:
    """A scientific paper in one or two columns."""
    dice, count = area.dice, area.dice.pick((1, 2, 2))
    one: Block = partial(titled_table, caption_share=0.97, below_share=0.3, wide_share=0.35)
    several: Block = partial(stacked_tables, caption_share=1)
    across: list[Block] = [dice.pick((one, one, several, tables_abreast))] if dice.chance(0.35) else []
    within: list[Block] = [] if across else [dice.pick((*[one] * 7, several, several, sideways))]
    if not across and dice.chance(0.08):
        across = [prose.title, prose.authors]
    mix: Mix = {**(_MATHEMATICS if dice.chance(0.2) else _SCIENCE), one: 1.2}
    return sheet(area, lambda body: _in_columns(body, count, mix, across, within))


def report(area: Area) -> Piece:
    """An annual report, a manual or a typescript."""
    dice, count = area.dice, area.dice.pick((1, 1, 1, 1, 2)) if area.width > 60 * area.em else 1
    one: Block = partial(titled_table, caption_share=dice.pick((0, 0.5, 1)))
    first = dice.pick((*[one] * 7, *[stacked_tables] * 3, tables_abreast, tables_abreast, table_grid))
    within = [sideways if dice.chance(0.12) else first]
    return sheet(area, lambda body: _in_columns(body, count, {**_REPORT, one: 3}, [], within))


def newspaper(area: Area, has_tables: bool = True) -> Piece:
    """Three to five narrow columns."""
    dice = area.dice
    count = dice.between(3, max(3, min(5, area.width // (14 * area.em))))
    across: list[Block] = [prose.title, figures.figure]
    across = across[: dice.between(0, 2)]
    return sheet(area, lambda body: _in_columns(body, count, _NEWS, across, [titled_table] * has_tables))


def _cover(area: Area) -> Piece:
    dice, align = area.dice, area.dice.pick((LEFT, CENTRE))
    blocks = (
        prose.title,
        prose.title,
        figures.logo,
        figures.photo,
        prose.authors,
        prose.remark,
        stationery.address,
        Area.rule,
    )
    room = area.sized(height=area.height / 4)
    parts = [block(room).aligned(area.width, align) for block in dice.sample(blocks, dice.between(2, 5))]
    spare = max(0, area.height - sum(part.height for part in parts))
    return stack((blank(1, 1), *parts), max(area.em, spare / len(parts) * dice.uniform(0.4, 1)))


def no_table(area: Area) -> Piece:
    """Everything that lines up without being a table."""
    dice, count = area.dice, area.dice.pick((1, 2))
    if dice.chance(0.02):
        return figures.dots(area.sized(area.width * dice.uniform(0.6, 1), area.height * dice.uniform(0.6, 1)))
    if dice.chance(0.12):
        return newspaper(area, has_tables=False)
    if dice.chance(0.12):
        return sheet(area, _cover, head_share=0.1).filled(dice.pick((PAPER, PAPER, PAPER, 220, 60)))
    layouts: tuple[tuple[int, Mix, list[Block]], ...] = (
        (count, _SCIENCE, []),
        (count, _SCIENCE, [prose.title, prose.authors]),
        (count, _REPORT, []),
        (count, {figures.figure: 3, prose.paragraph: 1}, []),
        (count, {figures.figure: 1}, []),
        *[(count, _MATHEMATICS, [])] * 3,
        (1, {figures.figure: 1, prose.heading: 0.3}, []),
        (count, {prose.bibliography: 2, prose.item_list: 2, prose.heading: 1}, []),
        (dice.between(2, 4), {prose.index: 4, prose.heading: 1}, [prose.title]),
        (dice.between(1, 3), {stationery.address: 4, prose.section: 1}, [prose.heading]),
        (1, {stationery.contents: 1}, [prose.title]),
        (count, _REPORT, [figures.dots]),
        (1, {dice.pick((prose.side_headed, prose.parallel_text, prose.numbered_lines)): 4, prose.heading: 1}, []),
        (count, {lambda part: part.panel(figures.figure, PAPER): 2, _sidebar: 1}, []),
    )
    columns, mix, across = dice.pick(layouts)
    return sheet(area, lambda body: _in_columns(body, columns, mix, across, []))
