"""ALTO XML of any version."""

from __future__ import annotations

from xml.etree import ElementTree

from tablegraph.io.word_files.page import WordPage, parse_confidence, parse_sized_box
from tablegraph_data.errors import InputError
from tablegraph_data.table import Box, Word

_EDGES = ("HPOS", "VPOS", "WIDTH", "HEIGHT")


def read_alto(content: bytes) -> dict[int | None, WordPage]:
    """By page number, in the order of the file."""
    try:
        root = ElementTree.fromstring(content)
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(f"not valid XML ({error}). Mend it, or write it again.") from None
    unit = root.findtext(".//{*}MeasurementUnit")
    pages = root.iterfind(".//{*}Page")
    return {number: _read_page(page, f"page {number}", unit) for number, page in enumerate(pages, 1)}


def _read_page(element: ElementTree.Element, place: str, unit: str | None) -> WordPage:
    has_size = bool(element.get("WIDTH") and element.get("HEIGHT"))
    # The default is tenths of a millimetre, but only a page that states its size can be scaled.
    page = WordPage(in_pixels=unit.strip().lower() == "pixel" if unit else not has_size)
    if has_size or not page.in_pixels:
        page.size = parse_sized_box([0, 0, element.get("WIDTH"), element.get("HEIGHT")], f"the size of {place}")[2:]
    for line in element.iterfind(".//{*}TextLine"):
        strings = [string for string in line.iterfind("{*}String") if string.get("CONTENT", "").strip()]
        are_boxed = all(string.get("HPOS") for string in strings)
        if not are_boxed:
            page.sharing.append(slice(len(page.words), len(page.words) + len(strings)))
        for string in strings:
            text = string.attrib["CONTENT"].strip()
            box = _box(string if are_boxed else line, f"{place}, word {text!r:.40}")
            page.words.append(Word(text, box, confidence=parse_confidence(string.get("WC"), 1)))
        if not are_boxed and _part_at_spaces(page.words[-len(strings) :], line, place):
            page.sharing.pop()
        hyphen = line.find("{*}HYP")  # the one that ends a line is kept apart from its word
        if hyphen is not None and page.words:
            page.words[-1].text += "-"
    return page


def _box(element: ElementTree.Element, place: str) -> Box:
    return parse_sized_box([element.get(name) for name in _EDGES], place)


def _part_at_spaces(words: list[Word], line: ElementTree.Element, place: str) -> bool:
    """Narrows each word from its line's box, if the line says where each space between them is."""
    spaces = [(space.get("HPOS"), 0, space.get("WIDTH"), 0) for space in line.iterfind("{*}SP")]
    if len(spaces) != len(words) - 1 or any(None in space for space in spaces):
        return False
    for before, space, after in zip(words, spaces, words[1:], strict=False):
        left, _, right, _ = parse_sized_box(space, f"{place}, the space after {before.text!r:.40}")
        before.box, after.box = (*before.box[:2], left, before.box[3]), (right, *after.box[1:])
    return True
