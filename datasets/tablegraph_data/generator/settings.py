"""The generator's section of a config."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

DEFAULT_STYLES = {
    "financial": 10.0,
    "scientific": 14.0,
    "statistics": 11.0,
    "office": 9.0,
    "merged": 6.0,
    "prose": 8.0,
    "typewritten": 7.0,
    "web": 4.0,
    "invoice": 11.0,
    "statement": 5.0,
    "bill": 2.0,
    "lab_report": 3.0,
    "booking": 5.0,
    "listing": 4.0,
    "form": 3.0,
    "contents": 1.5,
    "spreadsheet": 2.0,
    "dark": 2.0,
    "strip": 1.0,
    "right_to_left": 1.0,
    "cjk": 1.0,
}
STYLE_NAMES = (*DEFAULT_STYLES, "paper1", "paper2", "paper3", "paper4")
DEFAULT_KINDS = {
    "paper": 13.0,
    "report": 15.0,
    "invoice": 16.0,
    "statement": 12.0,
    "listing": 14.0,
    "crop": 10.0,
    "no_table": 13.0,
    "form": 5.0,
    "screenshot": 5.0,
    "slide": 4.0,
    "newspaper": 2.0,
    "receipt": 2.0,
}

Share = Annotated[float, Field(ge=0, le=1)]
Weight = Annotated[float, Field(ge=0, allow_inf_nan=False)]


def _chosen_from(names: Collection[str], noun: str) -> AfterValidator:
    """The check of a mix: its names are known, and not all of its weights are 0."""

    def check(weights: dict[str, float]) -> dict[str, float]:
        for name in weights:
            if name not in names:
                raise ValueError(f"there is no {noun} {name!r}; choose from {', '.join(names)}")
        if not any(weights.values()):
            raise ValueError(f"give at least one {noun} a weight above 0")
        return weights

    return AfterValidator(check)


StyleMix = Annotated[dict[str, Weight], _chosen_from(STYLE_NAMES, "style")]
KindMix = Annotated[dict[str, Weight], _chosen_from(DEFAULT_KINDS, "kind of page")]


class PageConfig(BaseModel):
    """Which pages are composed."""

    model_config = ConfigDict(extra="forbid")

    kinds: KindMix = DEFAULT_KINDS  # replaces the default mix as a whole
    scan_share: Share = 0.3  # of printed pages: tilted, blurred, speckled and so on
    photo_share: Share = 0.04  # of printed pages: lying on a desk


class GeneratorConfig(BaseModel):
    """Which tables are made, and how they look."""

    model_config = ConfigDict(extra="forbid")

    styles: StyleMix = DEFAULT_STYLES  # replaces the default mix as a whole
    fonts: list[Path] = []  # folders of fonts, used beside the packaged ones
    corpus: list[Path] = []  # .jsonl or .jsonl.gz files of real tables, or folders of them
    corpus_share: Share = 0.35
    word_boxes: Literal["mixed", "tight", "line", "ocr"] = "mixed"
    scan_share: Share = 0.4  # tables that are tilted, blurred, speckled and so on
    ocr_fault_share: Share = 0.25  # tables with missed, split, merged, stray or misread words
    surrounded_share: Share = 0.25  # tables with a caption, notes or other text around them
    scale: float = Field(default=1.0, ge=1, le=4)  # 1 sets text at 11 to 18 px
    pages: PageConfig = PageConfig()
