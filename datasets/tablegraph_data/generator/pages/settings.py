"""The `generator.pages` section of a config."""

from __future__ import annotations

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, field_validator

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


class PageConfig(BaseModel):
    """Which pages are composed."""

    model_config = ConfigDict(extra="forbid")

    kinds: dict[str, Weight] = DEFAULT_KINDS  # replaces the default mix as a whole
    scan_share: Share = 0.3  # of printed pages: tilted, blurred, speckled and so on
    photo_share: Share = 0.04  # of printed pages: lying on a desk

    @field_validator("kinds")
    @classmethod
    def _known_kinds(cls, kinds: dict[str, float]) -> dict[str, float]:
        for name in kinds:
            if name not in DEFAULT_KINDS:
                raise ValueError(f"there is no kind of page {name!r}; choose from {', '.join(DEFAULT_KINDS)}")
        if not any(kinds.values()):
            raise ValueError("give at least one kind of page a weight above 0")
        return kinds
