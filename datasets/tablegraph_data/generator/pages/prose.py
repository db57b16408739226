"""Blocks of text that are no tables, though many line up as if they were."""

from __future__ import annotations

from tablegraph_data.generator.pages.area import Area
from tablegraph_data.generator.pages.pieces import CENTRE, LEFT, RIGHT, Piece, beside, spread, stack

_CODE = ("for {} in {}:", "if ({} > {}) {{", "{} = {}(x, 1);", "return {}", "}}", "end", "while {} do", "{} ← {} + 1")


def paragraph(area: Area, longest: int = 12) -> Piece:
    """Up to `longest` lines."""
    house, per_line = area.house, area.width / area.em / 3.3
    return area.pen().paragraph(
        area.words(max(2, int(per_line * 0.6)), max(3, int(per_line * longest))),
        area.width,
        house.leading,
        justified=house.justified,
        indent=round(house.indent * area.em),
        most_lines=max(1, int((area.height / area.em - 0.4) / house.leading)),
    )


def remark(area: Area) -> Piece:
    """A line or three, such as introduce a table."""
    return paragraph(area, area.dice.pick((1, 2, 3)))


def small_print(area: Area) -> Piece:
    """A short paragraph in small type."""
    return paragraph(area.scaled(0.8), 5).faded(area.dice.pick((0, 0, 100)))


def heading(area: Area) -> Piece:
    """One bold line, maybe numbered, ruled or on a band."""
    dice = area.dice
    text, pen = area.house.writer.head_case(area.phrase(1, 5)), area.pen("bold", dice.pick((1, 1, 1.15, 1.4)))
    if dice.chance(0.4):
        line = beside((pen.line(f"{dice.between(1, 9)}.{dice.between(1, 9)}"), pen.line(text)), area.ems(0.5, 3))
    else:
        line = pen.line(text, area.width)
    line = line.aligned(area.width, dice.pick((LEFT, LEFT, LEFT, LEFT, CENTRE)))
    if dice.chance(0.1):
        return line.padded(0, 2, 0, 2).filled(dice.pick((40, 90, 200, 225)))
    return stack((line, area.rule()), 2) if dice.chance(0.12) else line


def section(area: Area) -> Piece:
    """A heading and its first paragraph."""
    return stack((heading(area), paragraph(area, 8)), area.ems(0.1, 1))


def title(area: Area) -> Piece:
    """Large type, in up to three lines."""
    dice = area.dice
    pen = area.pen(dice.pick(("bold", "bold", "regular")), dice.pick((1.4, 1.8, 2.4)))
    return pen.paragraph(area.phrase(2, 8).split(), area.width, align=dice.pick((LEFT, CENTRE)), most_lines=3)


def item_list(area: Area) -> Piece:
    """Bullets or numbers, often at a tab's distance from their text."""
    dice, pen = area.dice, area.pen()
    form = dice.pick(
        ("•", "•", "–", "▪", "{}.", "{}.", "({})", "{})", "({letter})", "{letter}.", "3.{}", "4.2.{}", "□")
    )
    indent, tab = area.ems(0, 3) * dice.chance(0.6), area.ems(1, 3) + area.em * (len(form) > 3)
    longest, items = dice.pick((4, 8, 16, 40)), []
    for number in range(dice.between(2, 9)):
        mark = pen.line(form.format(number + 1, letter="abcdefghi"[number])).aligned(tab)
        text = pen.paragraph(area.words(2, longest), area.width - indent - tab, area.house.leading)
        items.append(beside((mark, text)).padded(indent, 0, 0, 0))
    return _as_many_as_fit(area, items, area.line_gap + area.em * dice.pick((0, 0, 0.4, 1)))


def bibliography(area: Area) -> Piece:
    """References, numbered or with a hanging indent."""
    dice, pen, people = area.dice, area.pen(scale=0.9), area.house.wording.people
    tab, first, items = dice.pick((0, area.ems(2.4, 4))), dice.between(1, 30), []
    for number in range(first, first + dice.between(4, 16)):
        words = [*dice.pick(people).split(), *area.words(8, 24), f"({dice.between(1970, 2025)})."]
        text = pen.paragraph(words, area.width - tab, justified=area.house.justified, indent=0 if tab else -area.em)
        items.append(beside((pen.line(f"[{number}]").aligned(tab), text)) if tab else text)
    return _as_many_as_fit(area, items, area.ems(0, 0.7))


def _as_many_as_fit(area: Area, items: list[Piece], gap: float) -> Piece:
    while len(items) > 1 and sum(item.height + gap for item in items) > area.height:
        items.pop()
    return stack(items, gap)


def code(area: Area) -> Piece:
    """A program or an algorithm: indented lines, maybe numbered and commented, between rules or in a panel."""
    dice = area.dice
    if dice.chance(0.3):
        return area.panel(_program)
    if dice.chance(0.3):
        return _program(area)
    rule, name = area.rule(), area.pen("bold").line(f"Algorithm {dice.between(1, 9)} {area.phrase(2, 4)}", area.width)
    return stack((rule, name, rule, _program(area), rule), 3)


def _program(area: Area) -> Piece:
    dice, pen, terms = area.dice, area.pen(scale=0.9), area.house.wording.terms
    numbered, comment_share, depth, lines = dice.chance(0.6), dice.pick((0, 0, 0.4)), 0, []
    for number in range(1, dice.between(5, 18)):
        line = pen.line(dice.pick(_CODE).format(*dice.choices(terms, k=2))).padded(area.em * (1 + depth), 0, 0, 0)
        if numbered:
            line = beside((pen.line(f"{number}:").aligned(2 * area.em, RIGHT), line))
        if dice.chance(comment_share) and line.width < area.width * 0.6:
            line = beside((line.aligned(int(area.width * 0.6)), pen.line(f"// {area.phrase()}", area.width // 3)))
        lines.append(line)
        depth = max(0, min(5, depth + dice.pick((-1, 0, 0, 1))))
    return _as_many_as_fit(area, lines, 0)


def authors(area: Area) -> Piece:
    """Centred blocks of a name, an institute and an address, side by side."""
    dice, wording = area.dice, area.house.wording

    def author(part: Area) -> Piece:
        lines = [dice.pick(wording.companies), *dice.pick(wording.addresses)[:2], dice.pick(wording.contacts)]
        name = part.pen(scale=1.15).line(dice.pick(wording.people), part.width)
        return stack((name, part.lines(lines, align=CENTRE)), 1, CENTRE).aligned(part.width, CENTRE)

    count = dice.between(2, 4)
    return stack((area.columns([author] * count, area.em) for _ in range(dice.pick((1, 1, 2)))), area.em)


def index(area: Area) -> Piece:
    """A column of short entries, as in an index or a list of names."""
    dice, count = area.dice, min(area.dice.between(8, 70), int(area.height / area.em / 1.6))
    entries = [f"{dice.pick(('', '', '    '))}{area.phrase(1, 2)}, {dice.between(1, 400)}" for _ in range(count)]
    return area.lines(entries)


def side_headed(area: Area) -> Piece:
    """Paragraphs with their headings in the margin."""
    share, gap = area.dice.uniform(0.18, 0.3), area.ems(1, 3)

    def head(part: Area) -> Piece:
        return part.pen("bold").paragraph(part.phrase().split(), part.width)

    def text(part: Area) -> Piece:
        return stack((paragraph(part, 7) for _ in range(part.dice.between(1, 3))), part.em * 0.7)

    rows = [area.columns((head, text), gap, (share, 1 - share)) for _ in range(area.dice.between(1, 3))]
    return _as_many_as_fit(area, rows, area.ems(1, 2.5))


def parallel_text(area: Area) -> Piece:
    """Two languages side by side, paragraph by paragraph."""
    block, gap = area.dice.pick((section, lambda part: paragraph(part, 7))), area.ems(1.5, 3)
    rows = [area.columns((block, block), gap) for _ in range(area.dice.between(1, 3))]
    return _as_many_as_fit(area, rows, area.ems(1, 2))


def glossary(area: Area) -> Piece:
    """Symbols or abbreviations with their meanings, which are tolerated."""
    pen, codes, tab = area.pen(), area.house.writer.codes(), min(area.ems(6, 10), area.width // 2)
    meanings = (pen.paragraph(area.words(2, 12), area.width - tab) for _ in range(area.dice.between(3, 10)))
    rows = [beside((pen.line(codes(), tab - area.em).aligned(tab), meaning)) for meaning in meanings]
    return _as_many_as_fit(area, rows, area.ems(0, 0.6)).tolerated()


def numbered_lines(area: Area) -> Piece:
    """A paragraph with a number before each line, as in a transcript or a manuscript."""
    pen, tab, first = area.pen(), area.ems(3, 5), area.dice.between(1, 200)
    text, pitch = paragraph(area.sized(area.width - tab), 25), round(area.house.leading * area.em)
    numbers = [pen.line(str(first + line)) for line in range((text.height - pen.face.height) // pitch + 1)]
    return beside((stack(numbers, pitch - pen.face.height, RIGHT).aligned(tab), text))


def running_line(area: Area, is_head: bool) -> Piece:
    """A page's head or foot: up to three short texts, maybe with a rule."""
    dice, small = area.dice, area.scaled(area.dice.pick((0.8, 0.9, 1)))
    if dice.chance(0.5 if area.house.font == "mono" else 0.12):
        return _printer_lines(small)
    number = dice.pick(("{}", "{}", "Page {} of 24", "- {} -")).format(dice.between(1, 24))
    texts = dice.sample((number, area.phrase(2, 6), area.house.writer.date(dice.between(0, 7))), dice.between(1, 3))
    face, extra = dice.pick(("regular", "regular", "italic", "bold")), dice.pick((0, 0, 0.6))
    parts = [small.lines([text, area.phrase()][: 1 + dice.chance(extra)], face) for text in texts]
    line = (
        spread(parts, area.width) if len(parts) > 1 else parts[0].aligned(area.width, dice.pick((LEFT, CENTRE, RIGHT)))
    )
    line = line.faded(dice.pick((0, 0, 0, 110)))
    if dice.chance(0.35):
        return stack((line, area.rule()) if is_head else (area.rule(), line), 3)
    return line.padded(0, 4, 0, 4).filled(dice.pick((50, 210))) if dice.chance(0.08) else line


def _printer_lines(area: Area) -> Piece:
    """Two or three lines of fields at the left, in the middle and at the right, as a line printer heads its pages."""
    dice, third = area.dice, area.sized(area.width / 3)
    fields = (
        lambda: f"{area.phrase(1, 2)}: {area.house.writer.date(2)}",
        area.phrase,
        lambda: f"Page {dice.between(1, 99)}",
    )
    case, count, columns = dice.pick((str.upper, str.capitalize)), dice.between(2, 3), []
    for field, align in zip(fields, (LEFT, CENTRE, RIGHT), strict=True):
        texts = [case(field()) for _ in range(count - dice.chance(0.3))]
        columns.append(third.lines(texts, align=align).aligned(third.width, align))
    return beside(columns)
