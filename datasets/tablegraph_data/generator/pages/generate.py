"""From a seed to a labelled page."""

from __future__ import annotations

from dataclasses import dataclass

from tablegraph_data.generator.corpus import Corpus
from tablegraph_data.generator.dice import Dice
from tablegraph_data.generator.fonts import find_families
from tablegraph_data.generator.pages import business, capture, overprints, publications, screens
from tablegraph_data.generator.pages.area import Area, Block, House, Stock
from tablegraph_data.generator.pages.pieces import Piece
from tablegraph_data.generator.settings import GeneratorConfig
from tablegraph_data.table import PageExample

_UPRIGHT = ((850, 1100), (850, 1200), (900, 1270))
_LANDSCAPE = ((1100, 850), (1270, 900))
_SCREEN = ((1200, 675), (1024, 768), (1280, 800))
_SANS = ("sans", "sans", "sans", "sans", "wide", "narrow")
_NUMBERED = ("sentence", "sentence", "number above")
_TITLES = ("title", "title", "title", "heading", *_NUMBERED[1:])
_BILLS = ("invoice", "invoice", "invoice", "invoice", "booking", "office", "web")
_ACCOUNTS = ("statement", "statement", "lab_report", "lab_report", "booking", "financial", "office", "web")


@dataclass(frozen=True)
class Kind:
    """A kind of page. Repeating an option makes it likelier."""

    compose: Block
    table_styles: tuple[str, ...] = ()  # none stands for the config's mix
    fonts: tuple[str, ...] = (*_SANS, "serif", "serif", "mono")
    sizes: tuple[int, ...] = (11, 12, 12, 13, 13, 14, 15)  # of the text, in pixels
    shapes: tuple[tuple[int, int], ...] = _UPRIGHT
    captions: tuple[str, ...] = ("sentence", "number above", "heading", "heading", "title")
    is_printed: bool = True


KINDS = {
    "paper": Kind(
        publications.paper, ("scientific",), ("serif",) * 6 + ("sans",), (11, 12, 13, 13, 14), captions=_NUMBERED
    ),
    "report": Kind(publications.report, fonts=(*_SANS, *["serif"] * 5, "mono", "mono")),
    "invoice": Kind(business.invoice, _BILLS, sizes=(11, 12, 13, 14, 15, 16, 18), captions=("heading",)),
    "statement": Kind(business.statement, _ACCOUNTS, captions=("heading",)),
    "listing": Kind(business.listing, sizes=(10, 11, 12, 13, 14), shapes=_UPRIGHT + _LANDSCAPE, captions=_TITLES),
    "crop": Kind(screens.crop, sizes=(11, 12, 13, 14, 16, 18), shapes=((700, 1100), (1000, 1100), (1400, 1100))),
    "no_table": Kind(publications.no_table, fonts=(*_SANS, *["serif"] * 6, "mono")),
    "form": Kind(business.form, ("office", "invoice")),
    "screenshot": Kind(screens.screenshot, ("web",), _SANS, (12, 13, 14), _SCREEN, is_printed=False),
    "slide": Kind(screens.slide, ("web", "office", "dark", "prose"), _SANS, (15, 16, 18), _SCREEN, is_printed=False),
    "newspaper": Kind(publications.newspaper, fonts=("serif", "serif", "sans"), sizes=(10, 11, 12)),
    "receipt": Kind(business.receipt, ("typewritten",), ("mono", "mono", "sans", "narrow"), (13, 14, 16, 18)),
}


class PageGenerator:
    """Composes whole pages round generated tables, with exact labels."""

    def __init__(self, config: GeneratorConfig) -> None:
        self.config = config.pages
        corpus = Corpus(config.corpus) if config.corpus and config.corpus_share else None
        self.stock = Stock(config, find_families(config.fonts), corpus)

    def generate(self, seed: int) -> PageExample:
        """The same config and seed always give the same page."""
        dice = Dice(seed)
        name = dice.weighted(self.config.kinds)
        kind = KINDS[name]
        house = House(self.stock, dice, dice.pick(kind.fonts), kind.table_styles, kind.captions)
        area = Area(house, *dice.pick(kind.shapes), dice.pick(kind.sizes))
        page = kind.compose(area)
        if kind.is_printed:
            overprints.overprint(area, page)
        if kind.is_printed and dice.chance(self.config.photo_share):
            page = capture.photographed(area, page)
        elif kind.is_printed and dice.chance(self.config.scan_share):
            page = capture.scanned(area, page)
        return _example(page, f"synthetic {name}, seed {seed}")


def _example(page: Piece, origin: str) -> PageExample:
    example = PageExample(page.image, [], origin=origin)
    for boxes, finish in page.labels:
        corners = list(map(tuple, boxes.clip(0, (page.width, page.height) * 2).round(2).tolist()))
        if finish:
            example.tables.append(finish(corners))
        else:
            example.tolerated += corners
    return example
