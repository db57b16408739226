"""ALTO XML of any version."""

from __future__ import annotations

from xml.etree import ElementTree

from tablegraph.io.word_files.page import WordPage, parse_confidence, parse_sized_box
from tablegraph_data.errors import InputError
from tablegraph_data.table import Word


def read_alto(content: bytes) -> dict[int | None, WordPage]:
    try:
        root = ElementTree.fromstring(content)
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(f"not valid XML ({error}). Mend it, or write it again.") from None
    in_pixels = (root.findtext(".//{*}MeasurementUnit") or "pixel").strip().lower() == "pixel"
    pages = root.iterfind(".//{*}Page")
    return {number: _read_page(page, f"page {number}", in_pixels) for number, page in enumerate(pages, 1)}


def _read_page(element: ElementTree.Element, place: str, in_pixels: bool) -> WordPage:
    page = WordPage(in_pixels=in_pixels)
    if not in_pixels or (element.get("WIDTH") and element.get("HEIGHT")):
        page.size = parse_sized_box([0, 0, element.get("WIDTH"), element.get("HEIGHT")], f"the size of {place}")[2:]
    for line in element.iterfind(".//{*}TextLine"):
        for string in line.iterfind("{*}String"):
            if text := string.get("CONTENT", "").strip():
                edges = [string.get(name) for name in ("HPOS", "VPOS", "WIDTH", "HEIGHT")]
                box = parse_sized_box(edges, f"{place}, word {text!r:.40}")
                page.words.append(Word(text, box, confidence=parse_confidence(string.get("WC"), 1)))
        hyphen = line.find("{*}HYP")  # the one that ends a line is kept apart from its word
        if hyphen is not None and page.words:
            page.words[-1].text += "-"
    return page
