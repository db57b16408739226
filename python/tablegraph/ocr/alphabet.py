"""What the small recogniser writes. A character is a base and a mark, so that `ễ` shares what is known of `e`.

A mark is a set of accents, or says that the character is raised or lowered. Cyrillic and Greek letters that look like
Latin ones have no classes of their own: `scripts` tells them apart once the words are known.
"""

from __future__ import annotations

import string
import unicodedata
from functools import cache

IDEOGRAPH = "\u3013"  # stands for a run of Chinese or Japanese characters
UNREADABLE = "\ufffd"  # stands for a run in any other script, or upside down
BLANK, SPACE = 0, 1
RAISED, LOWERED = "<super>", "<sub>"  # as Unicode's decompositions name them

# Letters of each script, and the bases that they look like.
CYRILLIC_LOOKALIKES = dict(zip("АВЕКМНОРСТХІЈЅаеорсухіјѕ", "ABEKMHOPCTXIJSaeopcyxijs", strict=True))
GREEK_LOOKALIKES = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΥΧοΓΠΦκ", "ABEZHIKMNOPTYXoГПФк", strict=True))
_SAME_SIGNS = dict(zip("−‐‑‒―⁄∗∙▪□☒✔✘✖´`″Ð∆∑⩽⩾∼◦", "–--–—/*•■☐☑✓✗✗''\"ĐΔΣ≤≥~○", strict=True))
_FOLDED = CYRILLIC_LOOKALIKES | GREEK_LOOKALIKES | _SAME_SIGNS

BASES = (
    "",
    " ",
    IDEOGRAPH,
    UNREADABLE,
    *string.digits,
    *string.ascii_letters,
    *"!\"#$%&'()*+,-./:;<=>?@[\\]^_{}~",
    *"–—‘’“”„«»¡¿§¶©®™°±×÷·‰′≤≥≠≈∞√¼½¾№†‡",
    *"€£¥¢₹₩₽₺₫₪₱₦₴฿",
    *"✓✗☑☐•●○■▲▼►◆★↑↓→←↔",
    *"ßæÆœŒøØłŁđĐðþÞı",
    *"БГДЖЗИЛПУФЦЧШЩЪЫЬЭЮЯЄҐЂЉЊЋЏбвгджзиклмнптфцчшщъыьэюяєґђљњћџ",
    *"ΔΘΛΞΣΨΩαβγδεζηθιλμνξπρσςτυφχψω",
)
_ACCENTED = "àáâãäåāăąçćčďèéêëēėęěğģìíîïīįķĺľļńñňņòóôõöőŕřśşšșţťțùúûüūůűųýÿźżžйўάέήίύώϊ"
_ACCENTED += "ảạằắẳẵặầấẩẫậẻẽẹềếểễệỉĩịỏọồốổỗộơờớởỡợủũụưừứửữựỳỷỹỵ"
_SHIFTED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ₀₁₂₃₄₅₆₇₈₉ₐₑᵢⱼₖₘₙₒₚᵣₛₜₓ"


def _parts(character: str) -> tuple[str, str]:
    kind = unicodedata.decomposition(character).partition(" ")[0]
    if kind in (RAISED, LOWERED):
        base, mark = unicodedata.normalize("NFKC", character), kind
    else:
        base, mark = (letters := unicodedata.normalize("NFD", character))[0], letters[1:]
    return _FOLDED.get(base, base), mark


_MARKED = {_parts(character): character for character in _ACCENTED + _ACCENTED.upper() + "İ" + _SHIFTED}
MARKS = ("", *sorted({mark for _, mark in _MARKED}))
_BASE_NUMBERS = {base: number for number, base in enumerate(BASES)}
_MARK_NUMBERS = {mark: number for number, mark in enumerate(MARKS)}

Label = tuple[int, int]  # indexes BASES and MARKS

# For each base, the marks that it can carry and the characters that they make.
CHARACTERS: list[dict[int, str]] = [
    {0: base} | {_MARK_NUMBERS[mark]: marked for (own, mark), marked in _MARKED.items() if own == base}
    for base in BASES
]


@cache
def _labels(character: str) -> tuple[Label, ...] | None:
    if character in _BASE_NUMBERS:
        return ((_BASE_NUMBERS[character], 0),)
    base, mark = _parts(character)
    if base in _BASE_NUMBERS and mark in _MARK_NUMBERS:
        return ((_BASE_NUMBERS[base], _MARK_NUMBERS[mark]),)
    if (plain := unicodedata.normalize("NFKC", character)) != character:  # a ligature, an ellipsis or a wide form
        labels = encode(plain)
        return None if labels is None else tuple(labels)
    if is_ideograph(character):
        return _labels(IDEOGRAPH)
    script = unicodedata.name(character, "").partition(" ")[0]
    is_letter = unicodedata.category(character)[0] in "LM"
    return (
        _labels(UNREADABLE)
        if is_letter and script not in ("LATIN", "GREEK", "CYRILLIC", "COMBINING", "MODIFIER")
        else None
    )


def is_ideograph(character: str) -> bool:
    """Whether it is Chinese or Japanese, kana and punctuation included."""
    return "\u3001" <= character <= "\u30ff" or "\u3400" <= character <= "\u9fff"


def encode(text: str) -> list[Label] | None:
    """The labels of a text, or None if it has a character that the recogniser neither writes nor stands in for."""
    labels: list[Label] = []
    stand_ins = _BASE_NUMBERS[IDEOGRAPH], _BASE_NUMBERS[UNREADABLE]
    for character in text:
        own = _labels(character)
        if own is None:
            return None
        labels += [label for label in own if label[0] not in stand_ins or label not in labels[-1:]]
    return labels
