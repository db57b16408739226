"""The settings of the table finder."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from tablegraph.settings import ModelConfig


class FinderConfig(ModelConfig):
    """The `model` section of `task: pages`."""

    task = "pages"
    loss_weights = {"table": 1, "link": 1, "caption": 0.7, "sideways": 0.3}

    feature_version: Literal[1] = 1
    width: int = Field(default=64, ge=16, le=512, multiple_of=8)
    blocks: int = Field(default=8, ge=1, le=16)
    dropout: float = Field(default=0.05, ge=0, lt=1)
