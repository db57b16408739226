"""Each task's part of a config: the settings of its model, and the weights of its losses. Nothing heavy is imported."""

from __future__ import annotations

import importlib
from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict

_CLASS_OF_TASK = {
    "structure": "tablegraph.settings.structure.StructureConfig",
    "pages": "tablegraph.settings.pages.FinderConfig",
    "text": "tablegraph.settings.text.RecogniserConfig",
}


class Section(BaseModel):
    """A part of a config, which refuses unknown keys."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)


class ModelConfig(Section):
    """The `model` section. It is stored with the weights, so a new setting's default must suit old models."""

    task: ClassVar[str]
    loss_weights: ClassVar[dict[str, float]]  # the defaults of `training.loss_weights`

    feature_version: int  # names the meaning of the inputs; its default is the newest


def model_config_of(task: str) -> type[ModelConfig]:
    """The class of a task's `model` section."""
    return imported(_CLASS_OF_TASK[task])


def imported(dotted_name: str) -> Any:
    """The class of that full name. Naming it so puts off the import of its libraries."""
    module, _, name = dotted_name.rpartition(".")
    return getattr(importlib.import_module(module), name)
