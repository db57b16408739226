"""What the three networks share, so that each can be built from its settings alone and saved as a `.keras` file."""

from __future__ import annotations

from typing import Any, Generic, Self, TypeVar

import keras

from tablegraph.arrays import Signature
from tablegraph.settings import ModelConfig, model_config_of

Settings = TypeVar("Settings", bound=ModelConfig)

IS_SURE = "is_sure"

_SAMPLE_SIZE = 48  # a multiple of every stride


class Network(keras.Model, Generic[Settings]):
    """A subclass is made from its settings, takes a dict of arrays as `signature` describes, and gives a dict.

    Under `drafts` it may list earlier answers. The exported model stops at the first whose IS_SURE is true.
    """

    def __init__(self, settings: Settings, signature: Signature) -> None:
        super().__init__(name="network")
        self.settings = settings
        self._signature = tuple(signature.items())

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        keras.saving.register_keras_serializable("tablegraph")(cls)

    def with_weights(self) -> Self:
        """Itself, once a first call has made its variables."""
        self(
            {
                key: keras.ops.ones([1, *(_SAMPLE_SIZE if isinstance(size, str) else size for size in shape)], dtype)
                for key, (dtype, shape) in self._signature
            }
        )
        return self

    def get_config(self) -> dict[str, Any]:
        return {"task": self.settings.task, "model": self.settings.model_dump(mode="json")}

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(model_config_of(config["task"])(**config["model"])).with_weights()  # type: ignore[arg-type, call-arg]

    def get_build_config(self) -> None:
        """None is needed, as `from_config` builds it."""
