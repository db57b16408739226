"""The settings of the small recogniser."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from tablegraph.settings import ModelConfig


class RecogniserConfig(ModelConfig):
    """The `model` section of `task: text`."""

    task = "text"
    loss_weights = {"ctc": 1}

    feature_version: Literal[1] = 1
    width: int = Field(default=128, ge=16, le=1024, multiple_of=8)
    blocks: int = Field(default=6, ge=1, le=24)
