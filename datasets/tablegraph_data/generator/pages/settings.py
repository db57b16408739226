"""The `generator.pages` section of a config."""

from __future__ import annotations

from pydantic import BaseModel, ConfigDict


class PageConfig(BaseModel):
    """Which pages are composed."""

    model_config = ConfigDict(extra="forbid")
