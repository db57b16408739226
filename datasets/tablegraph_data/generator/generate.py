"""From a seed to a labelled image."""

from __future__ import annotations

import numpy as np

from tablegraph_data.generator import degradation, ocr_faults
from tablegraph_data.generator.conventions import compact, settle
from tablegraph_data.generator.corpus import Corpus
from tablegraph_data.generator.dice import Dice
from tablegraph_data.generator.draft import Draft, plain
from tablegraph_data.generator.fonts import Family, find_families
from tablegraph_data.generator.layout import lay_out
from tablegraph_data.generator.look import choose_look
from tablegraph_data.generator.painting import Painting, paint
from tablegraph_data.generator.settings import GeneratorConfig
from tablegraph_data.generator.styles import STYLES
from tablegraph_data.generator.surroundings import surround
from tablegraph_data.table import Box, Cell, Example, Table, Word

_WORD_BOXES = {"tight": 0.4, "line": 0.3, "ocr": 0.3}
_OWN_FONT_SHARE = 0.5


class Generator:
    def __init__(self, config: GeneratorConfig) -> None:
        self.config = config
        self.families = find_families(config.fonts)
        self.corpus = Corpus(config.corpus) if config.corpus and config.corpus_share else None

    def generate(self, seed: int) -> Example:
        """The same config and seed always give the same example. Empty cells are left out of its table."""
        config, dice = self.config, Dice(seed)
        name = dice.weighted(config.styles)
        style = STYLES[name]
        if self.corpus and style.takes_corpus and dice.chance(config.corpus_share):
            draft = self.corpus.draft(dice)
        else:
            draft = style.content(dice)
        look = choose_look(dice, style.traits, style.stray_share)
        look.size = round(look.size * config.scale)
        settle(draft, look)
        own_font = self.families["own"] and dice.chance(_OWN_FONT_SHARE)
        family = dice.pick(self.families["own" if own_font else look.font])
        layout = lay_out(dice, draft, look, family)

        scanned = not style.clean and dice.chance(config.scan_share)
        surrounded = not style.clean and dice.chance(config.surrounded_share)
        painting = paint(dice, draft, look, layout, style.clean or surrounded, worn=scanned and dice.chance(0.2))
        labels: list[tuple[str, int | None]] = [(word.stamp.text, word.entry) for word in painting.words]
        if surrounded:
            labels += [(text, None) for text in _surround(dice, painting, family, look.size)]
        kind = dice.weighted(_WORD_BOXES) if config.word_boxes == "mixed" else config.word_boxes
        boxes = painting.line_boxes if kind == "line" else painting.ink_boxes
        if kind == "ocr":
            boxes = ocr_faults.loose_boxes(dice, boxes, painting.line_boxes, look.size)
        image, boxes = painting.image, np.concatenate([boxes, painting.entry_boxes])
        movement = degradation.shear if style.sheared else dice.pick(degradation.MOVEMENTS) if scanned else None
        if movement:
            image, boxes = degradation.warp(image, boxes, movement(dice, image))
        if scanned:
            image = degradation.scan(dice, image, look.is_black_on_white)

        corners = list(map(tuple, boxes.astype(float).clip(0, image.shape[::-1] * 2).round(2).tolist()))
        words = [Word(text, box, entry) for (text, entry), box in zip(labels, corners, strict=False)]
        entry_boxes = corners[len(words) :]
        if not style.clean and dice.chance(config.ocr_fault_share):
            for fault, share in ocr_faults.FAULTS.items():
                if dice.chance(share):
                    words = fault(dice, words)
        table = label_table(draft, painting.spans, words, entry_boxes, look.right_to_left)
        return Example(image, table, origin=f"synthetic {name}, seed {seed}", category=style.category)


def _surround(dice: Dice, painting: Painting, family: Family, em: int) -> list[str]:
    """Set text around the table in `painting`, add its boxes to those of the words, and return its words."""
    left, top, right, bottom = painting.table_box
    around = surround(dice, painting.image, (left, top - em // 8, right, bottom + em // 8), family, em)
    shift = np.array(around.shift * 2, np.float32)
    painting.image, painting.entry_boxes = around.image, painting.entry_boxes + shift
    painting.ink_boxes = np.concatenate([painting.ink_boxes + shift, around.ink_boxes])
    painting.line_boxes = np.concatenate([painting.line_boxes + shift, around.line_boxes])
    return around.texts


def label_table(
    draft: Draft, spans: list[tuple[range, range]], words: list[Word], entry_boxes: list[Box], mirrored: bool
) -> Table:
    """Make a cell of each entry that has a word, and point the words at the cells."""
    cells: list[Cell] = []
    numbers: dict[int, int] = {}
    for word in words:
        if word.cell is None:
            continue
        if word.cell not in numbers:
            numbers[word.cell] = len(cells)
            entry, (rows, cols) = draft.entries[word.cell], spans[word.cell]
            col = draft.cols - cols.stop if mirrored else cols.start
            text, header = plain(entry.text).replace("\n", " "), entry.row < draft.header_rows
            cells.append(Cell(entry.row, col, len(rows), len(cols), text, header, entry_boxes[word.cell]))
        word.cell = numbers[word.cell]
    compact(cells)
    return Table(cells, words)
