"""The room that a block may take, and the habits that all blocks of one page share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from tablegraph_data.generator import vocabulary
from tablegraph_data.generator.corpus import Corpus
from tablegraph_data.generator.dice import Dice
from tablegraph_data.generator.fonts import Family
from tablegraph_data.generator.look import Look
from tablegraph_data.generator.numbers import Numbers
from tablegraph_data.generator.pages.lettering import Pen, load_pen
from tablegraph_data.generator.pages.pieces import LEFT, PAPER, Piece, beside, blank, stack
from tablegraph_data.generator.pages.wording import LOCALES, load_wording
from tablegraph_data.generator.settings import GeneratorConfig
from tablegraph_data.generator.text import Writer, capitalised

SIZES = (9, 10, 11, 12, 13, 14, 15, 16, 18, 22, 28, 38)  # few, so that their glyphs stay cached
_TOPICS = (vocabulary.FINANCE, vocabulary.SCIENCE, vocabulary.GOVERNMENT, vocabulary.GENERAL)


@dataclass(frozen=True)
class Stock:
    """What every page draws on."""

    config: GeneratorConfig
    families: dict[str, list[Family]]
    corpus: Corpus | None


@dataclass
class House:
    """One page's house style."""

    stock: Stock
    dice: Dice
    font: str  # a kind of font
    table_styles: Sequence[str]  # none stands for the config's mix
    captions: Sequence[str]  # the forms that they may take
    looks: dict[str, Look] = field(default_factory=dict)  # of the tables so far, by style

    def __post_init__(self) -> None:
        dice, families = self.dice, self.stock.families
        self.family = dice.pick(families["own"] if families["own"] and dice.chance(0.5) else families[self.font])
        self.display_family = dice.pick(families["sans"]) if self.font != "mono" and dice.chance(0.3) else self.family
        self.wording = load_wording(dice.weighted(LOCALES))
        self.writer, self.numbers = Writer(dice, dice.pick(_TOPICS)), Numbers(dice, 0.1)
        self.leading = dice.pick((1.1, 1.15, 1.2, 1.2, 1.25, 1.3, 1.4, 1.5, 1.9))
        self.justified = dice.chance(0.65 if self.font == "serif" else 0.25)
        self.indent = dice.pick((0, 0, 1, 1.5, 3))  # of a paragraph, in ems
        self.rule_shade = dice.pick((0, 0, 0, 90, 160, 200))
        self._seed = dice.getrandbits(32)

    def habits(self, subject: str) -> Dice:
        """Dice that fall the same way whenever this page asks about `subject`, such as how its captions are set."""
        return Dice(f"{self._seed} {subject}")


@dataclass(frozen=True, slots=True)
class Area:
    """A block is at most `width` wide, and one that can choose its height keeps to `height`."""

    house: House
    width: int
    height: int
    em: int  # the size of the text

    @property
    def dice(self) -> Dice:
        return self.house.dice

    def sized(self, width: float | None = None, height: float | None = None) -> Area:
        """The same text in other room."""
        width, height = self.width if width is None else width, self.height if height is None else height
        return Area(self.house, max(3 * self.em, int(width)), max(2 * self.em, int(height)), self.em)

    def scaled(self, scale: float) -> Area:
        """The same room for text of another size."""
        return replace(self, em=min(SIZES, key=lambda size: abs(size - scale * self.em)))

    def ems(self, low: float, high: float) -> int:
        """A length by chance, in pixels."""
        return round(self.dice.uniform(low, high) * self.em)

    def pen(self, face: str = "regular", scale: float = 1) -> Pen:
        """The regular, bold or italic face; above the size of the text it is the display font."""
        family = self.house.display_family if scale > 1 else self.house.family
        return load_pen(family[face], self.em if scale == 1 else self.scaled(scale).em, face == "bold")

    def words(self, fewest: int, most: int) -> list[str]:
        """A run of prose."""
        prose, count = self.house.wording.prose, self.dice.between(fewest, most)
        start = self.dice.between(0, max(0, len(prose) - count))
        return prose[start : start + count]

    def phrase(self, fewest: int = 1, most: int = 3) -> str:
        """A few words, as in a label or a heading."""
        return capitalised(" ".join(self.dice.choices(self.house.wording.terms, k=self.dice.between(fewest, most))))

    def lines(self, texts: Sequence[str], face: str = "regular", align: float = LEFT) -> Piece:
        """Short lines, one under another and cut off at the width."""
        pen = self.pen(face)
        return stack((pen.line(text, self.width) for text in texts), self.line_gap, align)

    @property
    def line_gap(self) -> int:
        """What to put between pieces of text for them to follow on as lines do."""
        return round((min(self.house.leading, 1.6) - 1.3) * self.em) - 1

    def rule(self) -> Piece:
        """A line across the area."""
        return blank(self.width, self.dice.pick((1, 1, 1, 2, 3)), self.house.rule_shade)

    def columns(self, blocks: Sequence[Block], gap: int, shares: Sequence[float] = (), ruled: bool = False) -> Piece:
        """`blocks` side by side, each in its share of the width."""
        shares = shares or [1] * len(blocks)
        areas = [self.sized((self.width - gap * (len(blocks) - 1)) * share / sum(shares)) for share in shares]
        whole = beside((block(area).aligned(area.width) for block, area in zip(blocks, areas, strict=True)), gap)
        x = -gap // 2
        for area in areas[:-1] if ruled else ():
            x += area.width + gap
            whole.image[:, x] = self.house.rule_shade
        return whole.within(self.width)

    def panel(self, block: Block, shade: int | None = None) -> Piece:
        """`block` in a frame or on a fill, as wide as the area."""
        pad = self.ems(0.3, 1.1)
        inner = self.sized(self.width - 2 * pad - 2, self.height - 2 * pad - 2)
        shade = self.dice.pick((*[PAPER] * 6, 240, 240, 228, 228, 210, 60)) if shade is None else shade
        piece = block(inner).aligned(inner.width).padded(pad, pad, pad, pad).filled(shade)
        return piece.framed(self.house.rule_shade) if shade == PAPER or self.dice.chance(0.3) else piece


Block = Callable[[Area], Piece]
