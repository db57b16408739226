"""Training the structure model: `task: structure`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tablegraph.arrays import Arrays
from tablegraph.config import Config
from tablegraph.ocr import WordReader
from tablegraph.settings.structure import StructureConfig
from tablegraph.structure.drawing import Drawing
from tablegraph.structure.features import FEATURE_VERSIONS, input_signature, output_names, prepare
from tablegraph.structure.frame import find_frame, repair_boxes
from tablegraph.training.mix import Key, Mix, Stored
from tablegraph.training.padding import EXAMPLES, Axis, Padding, RoundUp, stack
from tablegraph.training.structure.augment import Sample, augment, surrounded, window
from tablegraph.training.structure.conventions import level_conventions
from tablegraph.training.structure.sheet import Sheet, paste_images, plan_sheet
from tablegraph.training.structure.validation import validate
from tablegraph.training.task import Tally, Task, Tensor, Validation
from tablegraph_data.errors import InputError
from tablegraph_data.generator.generate import Generator
from tablegraph_data.sources import open_source, require_usable
from tablegraph_data.table import Image, Word

if TYPE_CHECKING:
    from tablegraph.network import Network

_BYTES_A_PIXEL = 80
_TYPICAL_PIXELS_A_WORD = 2000


class WordFinder:
    """OCR for labels without words. It is sent to loader processes, so each one loads its own models."""

    def __getstate__(self) -> dict[str, object]:
        return {}

    @cached_property
    def _reader(self) -> WordReader:
        return WordReader()

    def __call__(self, image: Image) -> list[Word]:
        return self._reader.read(image)


def encode(sample: Sample, version: int = FEATURE_VERSIONS[-1], zoom: tuple[float, float] = (1.0, 1.0)) -> Arrays:
    """A table's inputs and targets."""
    boxes, _ = repair_boxes(sample.boxes, sample.image.shape)
    inputs = prepare(Drawing(sample.image, find_frame(boxes, zoom)), sample.texts, version)
    return inputs | {"spans": sample.spans, "header": sample.header, "outside": sample.outside}


class StructureTask(Task):
    """An example is one table, or a window of a large one."""

    noun = "tables"
    axes = {"words": Axis(8, 48), "height": Axis(96, 768), "width": Axis(384, 1152)}
    prepared_mb_a_word = 0.0045

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        assert isinstance(config.model, StructureConfig)
        self.model = config.model
        self.inputs = input_signature(self.model.feature_version)
        self.outputs = output_names(self.model.feature_version)
        flags = "int32", ("words",)
        self.targets = {"spans": ("int32", (3, "words", 2)), "header": flags, "outside": flags}

    @cached_property
    def _generator(self) -> Generator:
        return Generator(self.config.generator)

    def open_source(self, path: Path) -> Stored:
        source = open_source(path, WordFinder())
        require_usable(source)
        return source

    def examples(self, mix: Mix, key: Key, random: np.random.Generator, tally: Tally, training: bool) -> list[Arrays]:
        stored, vary = mix.stored[key.source], training and self.config.data.augment
        example = self._generator.generate(key.number) if stored is None else stored[key.number]
        if all(word.cell is None for word in example.table.words):
            if stored is None:
                return []
            raise InputError(f"{example.origin}: no word is in a cell.")
        sample = Sample.of(example)
        if mix.configs[key.source].level_conventions:
            sample = level_conventions(sample)
        tally.repaired_boxes += sample.repaired_boxes
        if vary and stored is not None:
            if random.random() < self.config.generator.surrounded_share:
                sample = surrounded(sample, random)
            sample = augment(sample, random)
        tally.windowed += len(sample.texts) > self.max_words
        sample = window(sample, self.max_words, random)
        if (sample.spans[0] < 0).all():  # a window that holds only text around the table
            return []
        scale, stretch = np.exp(random.normal(0, [0.06, 0.08]).clip(-0.2, 0.2) * vary)
        return [encode(sample, self.model.feature_version, (scale * stretch, scale))]

    def size(self, example: Arrays) -> int:
        return len(example["mask"])

    def plan_padding(self, examples: Sequence[Arrays], round_up: RoundUp) -> Padding:
        return plan_sheet(examples, round_up)

    def stack(self, examples: Sequence[Arrays], padding: Padding) -> Arrays:
        assert isinstance(padding, Sheet)
        sheet = paste_images(examples, padding)
        others = {key: spec for key, spec in (self.inputs | self.targets).items() if key not in sheet}
        return sheet | stack(others, examples, padding)

    def step_bytes(self, sizes: dict[str, int]) -> int:
        model, words = self.model, sizes["words"]
        a_word = 4 * model.width * model.stages * (10 + model.blocks * (24 + 2 * model.neighbours))
        a_pair = 4 * model.stages * (70 + 4 * model.pair_width + 16 * model.blocks)
        pixels = sizes["height"] * sizes["width"]
        return sizes[EXAMPLES] * (words * a_word + words**2 * a_pair) + pixels * _BYTES_A_PIXEL

    def example_bytes(self, words: int) -> int:
        return self.step_bytes({EXAMPLES: 1, "words": words, "height": words, "width": _TYPICAL_PIXELS_A_WORD})

    def network_mb(self) -> float:
        return self.model.stages * self.model.blocks * (25 + self.model.width**2 / 1400)

    def network(self) -> Network:
        from tablegraph.structure.network import TableNetwork

        return TableNetwork(self.model)

    def losses(self, outputs: dict[str, Tensor], batch: dict[str, Tensor]) -> dict[str, Tensor]:
        from tablegraph.training.structure.losses import losses

        return losses(outputs, batch, self.config.training.damp_outliers)

    def validate(self, examples: Sequence[Arrays], outputs: Sequence[Arrays]) -> Validation:
        return validate(examples, outputs)

    def merit(self, scores: dict[str, float]) -> float:
        return scores["adjacency_f1"] + scores["exact"]

    def headline(self, scores: dict[str, float]) -> str:
        return f"adjacency F1 {scores['adjacency_f1']:.3f}, {scores['exact']:.0%} exactly right"
