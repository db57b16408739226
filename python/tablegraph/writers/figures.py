"""One printed figure, such as (1.234,50 €): its value under each decimal mark, and the format that shows it again."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, lru_cache

from babel.numbers import NumberFormatError, get_group_symbol, list_currencies, parse_decimal

from tablegraph_data.table import Cell, Table

EXACT_DIGITS = 15  # a float, and so Excel, rounds longer numbers, such as those of accounts

_LOCALES = {".": ("en_US", "en_IN"), ",": ("de_DE",)}  # between them they have each way to group digits
_MINUS = "-−–‐‑－"
_SIGNS = f"{_MINUS}+()"
_CURRENCY_WORDS = {"euro", "euros", "kr", "kr.", "zł", "kč", "lei", "fr.", "rs", "rs.", "rp", "руб.", "円", "元"}
_CODES_THAT_ARE_WORDS = {"ALL", "AMD", "BOB", "CUP", "GEL", "MAD", "MOP", "PEN", "PHP", "SOS", "TOP", "TRY"}
_PARTS = re.compile(
    rf"""(?P<before> [^0-9]*? )
    (?P<digits> (?: (?<! \w ) \. )? [0-9] (?: [0-9.,'’\ ]* [0-9] )? )
    (?P<no_cents> [.,] [{_MINUS}—]{{1,2}} )?    # 12,- is twelve exactly
    (?P<after> [^0-9]* )""",
    re.VERBOSE,
)
_SIGN_PLACES = re.compile(rf"(?P<positive>\+?\#)|[{_MINUS}]\#|\#[{_MINUS}]|\(\#\)")
_PHONE_NUMBER = re.compile(r"\+[0-9 ]{7,}")
_NETWORK_ADDRESS = re.compile(r"[0-9]{1,3}(?:\.[12][0-9][0-9]){3}")
_LONGEST_FIGURE = 40  # characters
_AS_ONES = str.maketrans("0123456789", "1" * 10)
_UNGROUPED = str.maketrans("", "", ".,'’ ")


@dataclass(frozen=True, slots=True)
class Number:
    """A figure as it is read under one decimal mark."""

    value: Decimal  # 12% is 0.12
    format: str  # Excel's

    @property
    def is_whole(self) -> bool:
        """As printed: 12 is, and 12.00 is not."""
        return self.value.as_tuple().exponent == 0


@dataclass(frozen=True, slots=True)
class Figure:
    """Text that is a number under at least one decimal mark. Its readings take brackets for a minus."""

    readings: dict[str, Number]  # by the decimal marks under which it is a number
    unit: str  # a currency, a per cent sign or nothing
    is_bracketed: bool

    @property
    def is_negative(self) -> bool:
        """By a minus sign or by brackets."""
        return any(number.value < 0 for number in self.readings.values())

    @property
    def is_ambiguous(self) -> bool:
        """1,659 is, but neither 1,65 nor 1659."""
        return len({number.value for number in self.readings.values()}) > 1


Figures = list[tuple[Cell, Figure]]


def figures_of(table: Table) -> Figures:
    """The cells that are a number under some decimal mark."""
    return [(cell, figure) for cell in table.cells if (figure := read_figure(cell.text))]


@lru_cache(maxsize=1 << 14)
def read_figure(text: str) -> Figure | None:
    """None for what must stay text: words, codes such as 007, dates, ranges, and marked figures such as 310⁴."""
    text = " ".join(text.split())
    parts = _PARTS.fullmatch(text) if len(text) <= _LONGEST_FIGURE else None
    if not parts or _PHONE_NUMBER.fullmatch(text) or _NETWORK_ADDRESS.fullmatch(text):
        return None
    before, digits, no_cents, after = parts.groups("")
    units = [unit for side in (before, after) if (unit := side.strip(_SIGNS + " "))]
    signs = _SIGN_PLACES.fullmatch("".join(mark for mark in f"{before}#{after}" if mark in f"{_SIGNS}#"))
    unit = units[0] if units else ""
    is_known_unit = not unit or unit == "%" or _is_currency(unit)
    if not signs or len(units) > 1 or not is_known_unit or sum(map(str.isdigit, digits)) > EXACT_DIGITS:
        return None
    # PEN12 is the name of an article, and TOP 10 that of a list.
    is_attached = unit.isalpha() and unit.isascii() and text == unit + digits
    if digits.isdigit() and (is_attached or unit in _CODES_THAT_ARE_WORDS):
        return None

    readings = {}
    for mark in no_cents[:1] or _LOCALES:
        if (plain := _read_digits(digits, mark)) and not (no_cents and mark in digits):
            value = plain.value.scaleb(-2) if unit == "%" else plain.value
            value = value if signs["positive"] else -value
            readings[mark] = Number(value, _format(before, plain.format, no_cents + after, value < 0))
    return Figure(readings, unit, is_bracketed="(" in before) if readings else None


@cache
def _currency_codes() -> set[str]:
    return list_currencies()


def _is_currency(unit: str) -> bool:
    """€, US$ and USD are. A cent sign is not, or 50¢ would add up as fifty dollars."""
    has_symbol = unicodedata.category(unit[-1]) == "Sc" and unit[-1] != "¢" and re.fullmatch("[A-Z]{0,3}", unit[:-1])
    return bool(has_symbol) or unit.lower() in _CURRENCY_WORDS or (unit.isupper() and unit in _currency_codes())


def _read_digits(digits: str, mark: str) -> Number | None:
    whole, has_mark, decimals = digits.partition(mark)
    is_code = len(whole) > 1 and whole[0] == "0"
    if is_code or (has_mark and not decimals.isdigit()):
        return None
    if not (grouping := _grouping(whole.translate(_AS_ONES), mark)):
        return None
    decimal_places = "." + "0" * len(decimals) if decimals else ""
    return Number(Decimal(f"{whole.translate(_UNGROUPED) or 0}.{decimals}"), grouping + decimal_places)


@lru_cache(maxsize=1024)  # Babel is slow, and figures come in few shapes
def _grouping(shape: str, mark: str) -> str | None:
    """The format of a whole number shaped like 11,111, or None if nobody who uses this decimal mark groups so."""
    separators = set(shape).difference("1")
    if len(separators) != 1:
        return None if separators else "0" if shape else "#"
    (separator,) = separators
    for locale in _LOCALES[mark]:
        try:
            parse_decimal(shape.replace(separator, get_group_symbol(locale)), locale, strict=True)
        except NumberFormatError:
            continue
        # Excel groups in threes with the reader's own mark. Any other way has to be spelt out.
        spelt_out = shape[:-1].replace("1", "#").replace(separator, "\\" + separator) + "0"
        return "#,##0" if separator in ".," and locale != "en_IN" else spelt_out
    return None


@lru_cache(maxsize=1024)
def _format(before: str, digits: str, after: str, is_negative: bool) -> str:
    """A format has a section for positive values and one for negative ones, which matters once a cell is edited."""
    printed = _literal(before) + digits + _literal(after)
    unsigned = _literal(before.strip(_SIGNS)) + digits + _literal(after.strip(_SIGNS))
    if before.startswith("+"):
        return f"{printed};-{unsigned}"
    return printed if not is_negative else unsigned if printed == "-" + unsigned else f"{unsigned};{printed}"


def _literal(text: str) -> str:
    """A bare per cent sign makes Excel show 0.12 as 12%."""
    return re.sub(r"[^-+()% ]+", r'"\g<0>"', text)
