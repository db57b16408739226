"""Typefaces, each a cache of glyphs: drawing a line is then only pasting."""

from __future__ import annotations

import unicodedata
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image as Pillow
from PIL import ImageDraw, ImageFont

from tablegraph_data.generator.dice import Dice
from tablegraph_data.generator.fonts import font_files, packaged_font
from tablegraph_data.generator.printing.marks import DRAWN_MARKS
from tablegraph_data.table import Image

MASTER_HEIGHT = 24  # pixels of a capital in the faces that are drawn large and then reduced

_MATPLOTLIB = "matplotlib/mpl-data/fonts/ttf/"
# The start of the path inside its package, and how the files' names end. A number is a variable font's weight.
_PACKAGED: dict[str, tuple[str | int, ...]] = {
    _MATPLOTLIB + "STIXGeneral": ("", "Bol", "Italic"),
    _MATPLOTLIB + "DejaVuSans": ("", "-Bold", "Mono"),
    _MATPLOTLIB + "DejaVuSerif": ("", "-Bold"),
    "fontpkg_archivo_narrow/files/ArchivoNarrow": (400,),
    "fontpkg_arimo/files/Arimo": (400, 700, "-Italic[wght]"),
    "fontpkg_crimson_text/files/CrimsonText-": ("Regular", "Bold", "Italic"),
    "fontpkg_fira_sans/files/FiraSans-": ("Light", "Regular", "SemiBold"),
    "fontpkg_ibm_plex_mono/files/IBMPlexMono-": ("Light", "Medium"),
    "fontpkg_inter/files/Inter": (400, 600),
    "fontpkg_lato/files/Lato-": ("Regular", "Bold"),
    "fontpkg_libre_franklin/files/LibreFranklin": (400, 600),
    "fontpkg_montserrat/files/Montserrat": (400, 600),
    "fontpkg_roboto_mono/files/RobotoMono": (400,),
    "fontpkg_source_sans_3/files/SourceSans3": (300, 400, 650, "-Italic[wght]"),
    "fontpkg_source_serif_4/files/SourceSerif4": (400, 650),
}
_SIGN_FONTS = (_MATPLOTLIB + "DejaVuSans", _MATPLOTLIB + "STIXGeneral")
_SCRIPT_FONTS = (
    "japanize_matplotlib/fonts/ipaexg",
    "koreanize_matplotlib/fonts/NanumGothic",
    "fontpkg_noto_sans_devanagari/files/NotoSansDevanagari",
    "fontpkg_noto_sans_thai/files/NotoSansThai",
)
_DEFAULT_WEIGHT = 400
_OTHER_FORMS = {"✓": "✓✔", "✗": "✗✗✗✘✖", "☑": "☑☒", "☐": "☐□", "•": "••∙", "■": "■▪", "*": "***∗"}


class Font(NamedTuple):
    path: Path
    weight: int = _DEFAULT_WEIGHT  # matters only in a variable font


class Glyph(NamedTuple):
    coverage: Image  # 255 is full ink
    left: int  # from the pen
    top: int  # from the baseline, downwards
    advance: float


def find_fonts(folders: list[Path]) -> list[Font]:
    """The packaged fonts, and those in `folders`."""
    fonts = [
        Font(packaged_font(start), ending) if isinstance(ending, int) else Font(packaged_font(start + ending))
        for start, endings in _PACKAGED.items()
        for ending in endings
    ]
    return fonts + [Font(path) for folder in folders for path in font_files(folder)]


def script_fonts() -> list[Font]:
    """Fonts for the scripts that the recogniser only has to notice."""
    return [Font(packaged_font(name)) for name in _SCRIPT_FONTS]


@cache
def has_glyphs(font: Font, text: str) -> bool:
    return _characters(font.path).issuperset(map(ord, text))


@cache
def _characters(path: Path) -> frozenset[int]:
    from fontTools.ttLib import TTFont  # comes with the fonts

    with TTFont(path, fontNumber=0, lazy=True) as file:
        return frozenset(file.getBestCmap() or ())


@lru_cache(maxsize=256)
def _sized(font: Font, size: float) -> ImageFont.FreeTypeFont:
    sized = ImageFont.truetype(font.path, size, layout_engine=ImageFont.Layout.BASIC)
    if "wght" in font.path.stem:
        axes = sized.get_variation_axes()
        sized.set_variation_by_axes(
            [font.weight if axis["name"] == b"Weight" else axis["default"] or 0 for axis in axes]
        )
    return sized


class Face(dict[str, Glyph]):
    """One font at one size; as a mapping, its glyphs, drawn on first use.

    Args:
        font: Signs that it lacks come from another font, as they do in real documents.
        height: Of a capital, in pixels. Small sizes are hinted, as on a screen.
        variant: Chooses how figures are raised and how ticks and boxes are drawn.
        smooth: False for type without shades of grey.
    """

    def __init__(self, font: Font, height: int, variant: int, smooth: bool) -> None:
        self.font, self.height, self._smooth = font, height, smooth
        self._seed = f"{font.path.name} {font.weight} {height} {variant}"
        dice = Dice(self._seed)
        capital = -_sized(font, 100).getbbox("H", anchor="ls")[1] if has_glyphs(font, "H") else 70
        self._size = round(100 * height / capital)
        self._small, self._rise, self._drop = (
            dice.uniform(0.58, 0.75),
            dice.uniform(0.38, 0.62),
            dice.uniform(0.15, 0.3),
        )
        self._raises_daggers = dice.chance(0.6)
        self.space = _sized(font, self._size).getlength(" ")
        self.is_monospaced = self["i"].advance == self["m"].advance

    def __missing__(self, character: str) -> Glyph:
        dice = Dice(self._seed + character)
        if character in DRAWN_MARKS and dice.chance(0.4):
            coverage = DRAWN_MARKS[character](dice, self.height)
            glyph = Glyph(coverage, 1, -(len(coverage) + self.height) // 2, coverage.shape[1] + 2)
        else:
            kind = unicodedata.decomposition(character).partition(" ")[0] if character != "™" else ""
            if kind == "<super>" or (character in "†‡§®" and self._raises_daggers):
                glyph = self._draw(dice, unicodedata.normalize("NFKC", character), self._small, -self._rise)
            elif kind == "<sub>":
                glyph = self._draw(dice, unicodedata.normalize("NFKC", character), self._small, self._drop)
            else:
                glyph = self._draw(dice, dice.pick(_OTHER_FORMS.get(character, character)), 1, 0)
        self[character] = glyph
        return glyph

    def _draw(self, dice: Dice, character: str, scale: float, drop: float) -> Glyph:
        stand_ins = (Font(packaged_font(name)) for name in dice.sample(_SIGN_FONTS, len(_SIGN_FONTS)))
        font = self.font
        if ord(character) not in _characters(font.path):
            font = next((other for other in stand_ins if ord(character) in _characters(other.path)), font)
        sized, mode = _sized(font, round(self._size * scale)), "L" if self._smooth else "1"
        left, top, right, bottom = map(int, sized.getbbox(character, mode, anchor="ls"))
        canvas = Pillow.new("L", (max(1, right - left), max(1, bottom - top)))
        pen = ImageDraw.Draw(canvas)
        pen.fontmode = mode
        pen.text((-left, -top), character, fill=255, font=sized, anchor="ls")
        coverage = np.array(canvas)
        x, y, width, height = cv2.boundingRect(coverage)
        top += y + round(drop * self.height)
        return Glyph(coverage[y : y + height, x : x + width].copy(), left + x, top, sized.getlength(character, mode))


@lru_cache(maxsize=2048)
def load_face(font: Font, height: int = MASTER_HEIGHT, variant: int = 0, smooth: bool = True) -> Face:
    return Face(font, height, variant, smooth)
