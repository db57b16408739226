"""A table's caption and notes, from the words that stand outside its cells."""

from __future__ import annotations

from collections.abc import Sequence

from tablegraph.structure.text import join_words, reading_order
from tablegraph_data.geometry import centres, hull
from tablegraph_data.table import Box, Table, Word, box_array


def add_caption_and_notes(table: Table, caption: Sequence[Word], notes: Sequence[Word]) -> None:
    """`caption` and `notes` are the words that the detector marked as such.

    Words in the crop that are in no cell join them, by whether they stand above the table, so that none is lost.
    """
    assert table.box is not None
    strays = [word for word in table.words if word.cell is None]
    is_above = (centres(box_array(strays))[:, 1] < table.box[1]).tolist()
    above, others = ([word for word, high in zip(strays, is_above, strict=True) if high == side] for side in (1, 0))
    table.caption, table.caption_box = _passage([*caption, *above])
    table.notes, table.notes_box = _passage([*notes, *others])


def _passage(words: list[Word]) -> tuple[str | None, Box | None]:
    text = join_words([words[index] for index in reading_order(words)])
    return (text, tuple(hull(box_array(words).astype(float)).tolist())) if text else (None, None)
