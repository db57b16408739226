"""PubTables-1M and FinTabNet.c: rows, columns and spans as Pascal VOC boxes, with a words file for each table."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from itertools import compress, product
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from pydantic import FiniteFloat, TypeAdapter
from typing_extensions import TypedDict

from tablegraph_data.cell_words import assign_by_overlap
from tablegraph_data.checks import checked
from tablegraph_data.checks.grid import require_few_slots
from tablegraph_data.checks.leaders import drop_leaders
from tablegraph_data.cropping import content_box, crop_between
from tablegraph_data.geometry import centred_in
from tablegraph_data.images import IMAGE_SUFFIXES
from tablegraph_data.json_files import load_json, read_label_bytes, validate
from tablegraph_data.label_schema import Text
from tablegraph_data.loaded import Loaded, decode_image
from tablegraph_data.problems import unusable
from tablegraph_data.sources.part import Names
from tablegraph_data.table import Box, Cell, Example, Table, Word, box_array

WORDS_SUFFIX = "_words.json"
ROW, COLUMN, HEADER = "table row", "table column", "table column header"
MERGED = ("table spanning cell", "table projected row header")
_CLASSES = ("table", ROW, COLUMN, HEADER, *MERGED)
_EDGES = ("xmin", "ymin", "xmax", "ymax")


class _Token(TypedDict):
    bbox: Box
    text: Text


_TOKENS = TypeAdapter(list[_Token])
_CORNERS = TypeAdapter(tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat])


def is_annotation(path: Path) -> bool:
    """Whether an XML file is Pascal VOC."""
    with path.open("rb") as file:
        return b"<annotation" in file.read(400).replace(b"\0", b"")


@dataclass
class VocTables:
    """Each annotation of a folder is an example."""

    folder: Path
    names: Names

    def __len__(self) -> int:
        return len(self.names)

    def load(self, number: int) -> Loaded[Example]:
        path = self.folder / self.names[number]
        origin = str(path)
        table = Table(_cells(_read_objects(path), origin))
        picture = _companion(path, "images", IMAGE_SUFFIXES)
        if picture is None:
            remedy = "Unpack the images into a folder `images` beside the folder of annotations."
            raise unusable(path, "image", f"an image named {path.stem}", "none", remedy)
        if words_file := _companion(path, "words", (WORDS_SUFFIX,)):
            table.words = _read_words(words_file)
        elif any(folder.name == "words" and folder.is_dir() for folder in _folders(path, "words")):
            raise unusable(path, "words", f"words/{path.stem}{WORDS_SUFFIX}", "no such file", "Unpack the words again.")
        around = _link_words(table)
        loaded = checked(Example(decode_image(picture, origin), table, origin), picture)
        loaded.leader_dots += drop_leaders(table)
        if around and loaded.image_file:
            crop_between(loaded.example, around)
            loaded.image_file = None
        return loaded


def _folders(annotation: Path, name: str) -> tuple[Path, ...]:
    folder = annotation.absolute().parent
    return folder.parent / name, folder / name, folder


def _companion(annotation: Path, folder_name: str, endings: tuple[str, ...]) -> Path | None:
    paths = (folder / (annotation.stem + end) for folder, end in product(_folders(annotation, folder_name), endings))
    return next((path for path in paths if path.is_file()), None)


def _read_objects(path: Path) -> dict[str, list[Box]]:
    content = read_label_bytes(path)
    try:
        root = ElementTree.fromstring(content)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise unusable(path, "content", "valid XML", repr(str(error)), "Unpack or write the file again.") from None
    objects: dict[str, list[Box]] = defaultdict(list)
    for number, element in enumerate(root.iter("object")):
        name = element.findtext("name", "").strip().lower()
        if name not in _CLASSES:
            remedy = "Give the structure annotations, with these classes: " + ", ".join(_CLASSES) + "."
            raise unusable(path, f"object[{number}].name", "a part of a table", repr(name), remedy)
        edges = [element.findtext(f"bndbox/{edge}") for edge in _EDGES]
        objects[name].append(validate(_CORNERS, edges, str(path), f"object[{number}].bndbox"))
    return objects


def _covered(lines: list[Box], box: Box, axis: int) -> list[int]:
    return [number for number, line in enumerate(lines) if box[axis] <= sum(line[axis::2]) / 2 <= box[axis + 2]]


def _cells(objects: dict[str, list[Box]], origin: str) -> list[Cell]:
    rows, columns = sorted(objects[ROW], key=lambda box: box[1] + box[3]), sorted(objects[COLUMN])
    if not rows or not columns:
        remedy = "Give the structure annotations, not those for detection."
        raise unusable(origin, "object", "table rows and columns", f"{len(rows)} and {len(columns)}", remedy)
    require_few_slots(len(rows) * len(columns), origin)
    header_rows = {row for box in objects[HEADER] for row in _covered(rows, box, 1)}
    blocks: set[tuple[int, int, int, int]] = set()  # first row and column, last row and column
    for box in (box for name in MERGED for box in objects[name]):
        if (down := _covered(rows, box, 1)) and (across := _covered(columns, box, 0)):
            blocks.add((down[0], across[0], down[-1], across[-1]))
    require_few_slots(sum((bottom - top + 1) * (right - left + 1) for top, left, bottom, right in blocks), origin)
    merged = {slot for r0, c0, r1, c1 in blocks for slot in product(range(r0, r1 + 1), range(c0, c1 + 1))}
    blocks.update((*slot, *slot) for slot in product(range(len(rows)), range(len(columns))) if slot not in merged)
    return [
        Cell(
            top,
            left,
            bottom - top + 1,
            right - left + 1,
            header=top in header_rows,
            box=(columns[left][0], rows[top][1], columns[right][2], rows[bottom][3]),
        )
        for top, left, bottom, right in sorted(blocks)
    ]


def _read_words(path: Path) -> list[Word]:
    tokens = validate(_TOKENS, load_json(read_label_bytes(path), str(path)), str(path), "words")
    return [Word(token["text"], token["bbox"]) for token in tokens]


def _link_words(table: Table) -> list[Box]:
    """Gives the cells their words and text. Takes out the text around the table, and returns its boxes.

    PubTables-1M's images and words take in parts of the caption and of the page, which its own scorer ignores too.
    """
    grid, boxes = np.array(content_box(table)), box_array(table.words).astype(np.float64)
    with np.errstate(all="ignore"):
        is_around = ~centred_in(boxes, grid) & np.isfinite(boxes).all(axis=1)
    if is_around.all():
        is_around[:] = False  # the words do not fit the annotation, which the checks will report
    around = [word.box for word in compress(table.words, is_around)]
    table.words = list(compress(table.words, ~is_around))
    assign_by_overlap(table)
    for word in table.words:
        if word.cell is not None:
            table.cells[word.cell].text = f"{table.cells[word.cell].text} {word.text}".strip()
    return around
