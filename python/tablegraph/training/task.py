"""What the trainer needs to know about a model: its examples, network, losses, validation and export."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from tablegraph.arrays import Arrays, Signature
from tablegraph.config import Config
from tablegraph.settings import imported
from tablegraph.training.mix import Key, Mix, Stored
from tablegraph.training.padding import Axis, Padding, RoundUp, plan_padding, stack

if TYPE_CHECKING:
    from tablegraph.network import Network

Tensor = Any

_CLASS_OF_TASK = {
    "structure": "tablegraph.training.structure.task.StructureTask",
    "pages": "tablegraph.training.pages.task.PagesTask",
    "text": "tablegraph.training.text.task.TextTask",
}


@dataclass
class Tally:
    """What happened to the data on its way into a batch."""

    repaired_boxes: int = 0
    windowed: int = 0  # examples that were cut down to `training.max_words`
    skipped: list[str] = field(default_factory=list)  # one message an example


@dataclass
class Validation:
    """Means over some examples, and pictures [height, width, 3] of a few."""

    scores: dict[str, float]
    pictures: dict[str, NDArray[np.uint8]] = field(default_factory=dict)


class Task(ABC):
    """Each loader process makes its own, so only `network` and `losses` may import Keras."""

    noun: ClassVar[str]  # for its examples, in the plural
    axes: ClassVar[dict[str, Axis]]  # how each named size is padded; `words` is the one that `size` measures
    export_batch: ClassVar[int | None] = 1  # the batch size of the exported model; None for any
    prepared_mb_a_word: ClassVar[float]  # of an example that waits in line, for each unit of its `size`
    loader_mb: float = 330  # a loader process's libraries and caches

    inputs: Signature  # what the network takes
    targets: Signature  # what the losses take besides
    outputs: tuple[str, ...]  # those of the network's that are exported and validated

    def __init__(self, config: Config) -> None:
        self.config = config
        self.max_words = config.training.max_words  # lowered if memory demands it

    # Examples

    @abstractmethod
    def open_source(self, path: Path) -> Stored:
        """Stored data, which must pickle. Raises InputError if it is missing, empty or mostly unusable."""

    @abstractmethod
    def examples(self, mix: Mix, key: Key, random: np.random.Generator, tally: Tally, training: bool) -> list[Arrays]:
        """The inputs and targets that one stored or generated item gives, as a pure function of the arguments.

        Raises InputError if the item is unusable.
        """

    @abstractmethod
    def size(self, example: Arrays) -> int:
        """What `training.batch_words` counts. Examples of like size are batched together."""

    def plan_padding(self, examples: Sequence[Arrays], round_up: RoundUp) -> Padding:
        """The sizes of a batch of these."""
        return plan_padding(self.inputs | self.targets, examples, round_up)

    def stack(self, examples: Sequence[Arrays], padding: Padding) -> Arrays:
        """The batch, padded with zeros."""
        return stack(self.inputs | self.targets, examples, padding)

    # Memory

    @abstractmethod
    def step_bytes(self, sizes: dict[str, int]) -> int:
        """What a batch of these `Padding.sizes` adds to the peak of a step."""

    def example_bytes(self, words: int) -> int:
        """The same for one typical example of that size, where a lower `max_words` would save memory."""
        return 0

    def network_mb(self) -> float:
        """The traced graphs, and the optimiser's copies of the weights."""
        return 100

    # The model

    @abstractmethod
    def network(self) -> Network:
        """A new network with the settings of `config.model`."""

    @abstractmethod
    def losses(self, outputs: dict[str, Tensor], batch: dict[str, Tensor]) -> dict[str, Tensor]:
        """Each loss of `ModelConfig.loss_weights`, summed over the batch. An example of zeros must add nothing.

        The trainer divides by the examples' total `size`. An entry `repaired_boxes` is counted, not optimised.
        """

    @abstractmethod
    def validate(self, examples: Sequence[Arrays], outputs: Sequence[Arrays]) -> Validation:
        """Scores from each example's `outputs`, which still have their padding."""

    @abstractmethod
    def merit(self, scores: dict[str, float]) -> float:
        """The run keeps the weights for which this is highest."""

    @abstractmethod
    def headline(self, scores: dict[str, float]) -> str:
        """The scores in a few words."""

    def metadata(self) -> dict[str, str]:
        """What extraction needs to know besides the network, to be stored in model.onnx."""
        return {}


def open_task(config: Config) -> Task:
    """The task that the config names."""
    task: Task = imported(_CLASS_OF_TASK[config.task])(config)
    return task
