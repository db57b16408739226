"""Fonts, and words as bitmaps joined from cached glyphs."""

from __future__ import annotations

import unicodedata
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from tablegraph_data.errors import InputError, UsageError
from tablegraph_data.generator.draft import LOWERED, RAISED, plain

_MATPLOTLIB = "matplotlib/mpl-data/fonts/ttf/"
# Kind, the start of the path inside its package, and how the regular, bold and italic files' names end.
_PACKAGED = (
    ("serif", _MATPLOTLIB + "STIXGeneral", "", "Bol", "Italic"),
    ("serif", "fontpkg_crimson_text/files/CrimsonText-", "Regular", "Bold", "Italic"),
    ("sans", "fontpkg_arimo/files/Arimo", "[wght]", "[wght]", "-Italic[wght]"),
    ("sans", "fontpkg_lato/files/Lato-", "Regular", "Bold", "Italic"),
    ("narrow", "fontpkg_archivo_narrow/files/ArchivoNarrow", "[wght]", "[wght]", "-Italic[wght]"),
    ("wide", _MATPLOTLIB + "DejaVuSans", "", "-Bold", "-Oblique"),
    ("wide", _MATPLOTLIB + "DejaVuSerif", "", "-Bold", "-Italic"),
    ("mono", "fontpkg_ibm_plex_mono/files/IBMPlexMono-", "Light", "SemiBold", "Italic"),
    ("mono", _MATPLOTLIB + "DejaVuSansMono", "", "-Bold", "-Oblique"),
)
_FALLBACKS = (_MATPLOTLIB + "DejaVuSans", "koreanize_matplotlib/fonts/NanumGothic")
_MOST_GLYPHS = 600  # a face
_NO_SUCH_CHARACTER = "\uffff"

Family = dict[str, Path]  # regular, bold and italic


@cache
def packaged_font(name: str) -> Path:
    """The file of that name in a font package. The axes of a variable font may be left out of the name."""
    package, _, inside = name.partition("/")
    spec = find_spec(package)  # finds the folder without importing the package
    if spec is None or spec.origin is None:
        raise UsageError(
            f"generating tables needs fonts from the package {package}, which is not installed.\n"
            'Install the fonts with: pip install ".[train]", in the project folder.'
        )
    path = Path(spec.origin).parent / f"{inside}.ttf"
    return path if path.exists() else min(path.parent.glob(f"{path.stem}[[]*.ttf"))


@cache
def _fallbacks() -> tuple[Path, ...]:
    return tuple(map(packaged_font, _FALLBACKS))


def font_files(folder: Path) -> list[Path]:
    """The fonts in a folder and below it."""
    paths = sorted(path for path in folder.rglob("*") if path.suffix.lower() in (".ttf", ".otf", ".ttc"))
    if not paths:
        raise InputError(f"generator.fonts: {folder} is not a folder with .ttf, .otf or .ttc files. Check the path.")
    for path in paths:
        try:
            ImageFont.truetype(path)
        except OSError as error:
            raise InputError(f"generator.fonts: {path} is not a usable font ({error}). Remove it.") from error
    return paths


def find_families(folders: list[Path]) -> dict[str, list[Family]]:
    """Font families by kind; those in `folders` are of the kind "own"."""
    _fallbacks()
    own = [path for folder in folders for path in font_files(folder)]
    families = {"own": [dict.fromkeys(("regular", "bold", "italic"), path) for path in own]}
    for kind, start, *endings in _PACKAGED:
        paths = (packaged_font(start + ending) for ending in endings)
        families.setdefault(kind, []).append(dict(zip(("regular", "bold", "italic"), paths, strict=True)))
    return families


@lru_cache(maxsize=512)
def _font(path: Path, size: int, bold: bool) -> ImageFont.FreeTypeFont:
    font = ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)
    if bold and path.stem.endswith("[wght]"):
        font.set_variation_by_axes([700])
    return font


@cache
def _arabic_forms() -> dict[tuple[str, str], str]:
    forms = {}
    for code in range(0xFE80, 0xFEF5):
        position, letter = unicodedata.decomposition(chr(code)).split()
        forms[chr(int(letter, 16)), position] = chr(code)
    return forms


def visual_order(word: str) -> str:
    """A word's glyphs from left to right, with Arabic letters in their joined forms."""
    if not "\u0590" <= word[:1] <= "\u06ff":
        return word
    forms, glyphs, joined = _arabic_forms(), [], False
    for index, letter in enumerate(word):
        joins_next = index + 1 < len(word) and (letter, "<initial>") in forms
        position = (("<isolated>", "<initial>"), ("<final>", "<medial>"))[joined][joins_next]
        glyphs.append(forms.get((letter, position), letter))
        joined = joins_next
    return "".join(reversed(glyphs))


class Stamp(NamedTuple):
    """A word or glyph ready to paste."""

    text: str
    pixels: bytes  # [width, face height], dark on white: column by column, so that joining bytes joins glyphs
    width: int
    left: int  # the ink's box
    top: int
    right: int
    bottom: int


class Face(dict[str, Stamp]):
    """One font at one size; as a mapping, its glyphs, drawn on first use."""

    def __init__(self, path: Path, size: int, bold: bool, small: bool) -> None:
        """`small` glyphs stand on the same lines as full-sized ones."""
        self.path, self.size, self.bold = path, round(0.83 * size) if small else size, bold
        self.baseline = size
        self.height = size + round(0.3 * size) + 1
        self.space = max(2, round(_font(path, size, bold).getlength(" ")))

    def stamp(self, word: str) -> Stamp:
        _, pixels, widths, lefts, tops, rights, bottoms = zip(*map(self.__getitem__, visual_order(word)), strict=True)
        width = sum(widths)
        right = width - widths[-1] + rights[-1]
        return Stamp(plain(word), b"".join(pixels), width, lefts[0], min(tops), right, max(bottoms))

    def __missing__(self, character: str) -> Stamp:
        if len(self) >= _MOST_GLYPHS:
            self.clear()
        size, baseline, letter = self.size, self.baseline, plain(character)
        if letter != character:
            size = round(0.68 * size)
            baseline += round(self.size * (-0.33 if RAISED <= ord(character) < LOWERED else 0.15))
        for path, shown in (*((path, letter) for path in (self.path, *_fallbacks())), (_fallbacks()[0], "?")):
            font = _font(path, size, self.bold)
            glyph = self._draw(font, shown, baseline)
            if glyph and (shown.isascii() or glyph[1:] != (self._draw(font, _NO_SUCH_CHARACTER, baseline) or ())[1:]):
                break
        assert glyph is not None
        self[character] = glyph
        return glyph

    def _draw(self, font: ImageFont.FreeTypeFont, letter: str, baseline: int) -> Stamp | None:
        ink_left, _, ink_right, _ = font.getbbox(letter, anchor="ls")
        overhang = font.size // 12  # clipped, since glyphs do not overlap
        start = max(0, -ink_left - overhang)
        width = int(start + max(1, round(font.getlength(letter)), ink_right - overhang))
        image = Image.new("L", (width, self.height))
        ImageDraw.Draw(image).text((start, baseline), letter, fill=255, font=font, anchor="ls")
        coverage = np.array(image)
        coverage[coverage < 40] = 0  # so that the box of what is visible holds all ink
        box = Image.fromarray(coverage).getbbox()
        return Stamp(letter, (~coverage).T.tobytes(), width, *box) if box else None


@lru_cache(maxsize=384)
def load_face(path: Path, size: int, bold: bool, small: bool = False) -> Face:
    return Face(path, size, bold, small)
