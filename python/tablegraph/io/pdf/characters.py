"""What the codes of a text layer mean."""

from __future__ import annotations

from functools import lru_cache

UNKNOWN = "\ufffd"  # stands for a glyph that the PDF gives no meaning
LINE_END_HYPHEN = 0x2  # how PDFium hands one over
WHITE_SPACE = [0x9, 0xA, 0xD, 0x20, 0xA0, *range(0x2000, 0x200C), 0x2028, 0x2029, 0x202F, 0x205F, 0x3000, 0xFEFF]

_SYMBOL_AREA = range(0xF020, 0xF100)  # where Windows puts the codes of a symbol font
_PRIVATE_USE = range(0xE000, 0xF900)
_SAME_AS = {LINE_END_HYPHEN: "-", 0xAD: "-", 0xF0B7: "•", 0xF0A7: "▪", 0xF0FC: "✓"}  # the last are Word's bullets
_SAME_AS |= dict(zip(map(ord, "✔🗸✕✖✘🗴☒🗷🗹"), "✓✓✗✗✗✗☑☑☑", strict=True))
_SAME_AS |= dict(zip(range(0xFB00, 0xFB05), ["ff", "fi", "fl", "ffi", "ffl"], strict=True))
# Fonts that draw signs in the places of letters, by a part of their name. The first that fits counts.
_SIGNS = {
    "wingdings2": dict(zip("OPQRST£", "✗✓☑☑☑☑☐", strict=True)),
    "wingdings3": dict(zip("pq", "▲▼", strict=True)),
    "wingdings": dict(zip("üûþýx¨opqrln§Ø", "✓✗☑☑☑☐☐☐☐☐●■▪➢", strict=True)),
    "webdings": dict(zip("ar", "✓✗", strict=True)),
    "dingbats": dict(zip("345678opqrlnstuH", "✓✓✗✗✗✗☐☐☐☐●■▲▼◆★", strict=True)),
}
_SYMBOL_SIGNS = dict(zip("-£³´¸¹»¥®¬abcdegDlmprsSW", "−≤≥×÷≠≈∞→←αβχδεγΔλμπρσΣΩ", strict=True))
_SYMBOL_SIGNS |= {sign: sign for sign in " !#%&()+,./0123456789:;<=>?[]°±"}


@lru_cache(maxsize=10_000)
def meaning(code: int, font: str) -> str:
    """The text that a code stands for in the font of this name, or UNKNOWN."""
    name = "".join(filter(str.isalnum, font.lower()))
    if code in _SYMBOL_AREA or code <= 0xFF:
        place = chr(code & 0xFF)
        if signs := next((signs for family, signs in _SIGNS.items() if family in name), None):
            return signs.get(place, UNKNOWN)
        if "symbol" in name and code in _SYMBOL_AREA and place in _SYMBOL_SIGNS:
            return _SYMBOL_SIGNS[place]
    if code in _SAME_AS:
        return _SAME_AS[code]
    is_meaningless = code < 0x20 or 0x7F <= code < 0xA0 or code in _PRIVATE_USE or 0xFFFE <= code <= 0xFFFF
    return UNKNOWN if is_meaningless or code >= 0xF0000 else chr(code)
