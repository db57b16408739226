"""The generator's section of a config."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from tablegraph_data.generator.pages.settings import PageConfig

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

Share = Annotated[float, Field(ge=0, le=1)]
Weight = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class GeneratorConfig(BaseModel):
    model_config = ConfigDict(extra="forbid")

    styles: dict[str, Weight] = DEFAULT_STYLES  # replaces the default mix as a whole
    fonts: list[Path] = []  # folders of fonts, used beside the packaged ones
    corpus: list[Path] = []  # .jsonl or .jsonl.gz files of real tables, or folders of them
    corpus_share: Share = 0.35
    word_boxes: Literal["mixed", "tight", "line", "ocr"] = "mixed"
    scan_share: Share = 0.4  # tables that are tilted, blurred, speckled and so on
    ocr_fault_share: Share = 0.25  # tables with missed, split, merged, stray or misread words
    surrounded_share: Share = 0.25  # tables with a caption, notes or other text around them
    scale: float = Field(default=1.0, ge=1, le=4)  # 1 sets text at 11 to 18 px
    pages: PageConfig = PageConfig()

    @field_validator("styles")
    @classmethod
    def _known_styles(cls, styles: dict[str, float]) -> dict[str, float]:
        for name in styles:
            if name not in STYLE_NAMES:
                raise ValueError(f"there is no style {name!r}; choose from {', '.join(STYLE_NAMES)}")
        if not any(styles.values()):
            raise ValueError("give at least one style a weight above 0")
        return styles
