"""Training the table finder: `task: pages`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tablegraph.arrays import Arrays
from tablegraph.config import Config
from tablegraph.detection.decoder import ROLES
from tablegraph.detection.features import INPUTS, prepare
from tablegraph.settings.pages import FinderConfig
from tablegraph.training.mix import FIRST_TRAINING_SEED, Key, Mix, Stored
from tablegraph.training.padding import EXAMPLES, Axis
from tablegraph.training.pages.augment import augment
from tablegraph.training.pages.labelled import LabelledPage
from tablegraph.training.pages.validation import validate
from tablegraph.training.task import Tally, Task, Tensor, Validation
from tablegraph_data.generator.pages.generate import PageGenerator
from tablegraph_data.sources import open_pages, require_usable

if TYPE_CHECKING:
    from tablegraph.network import Network

_ZOOMS = (0.8, 1.0, 1.35)  # at another resolution, a stored page falls into slightly other phrases
_KEPT_STORED_PAGES = 12000
_MB_A_KEPT_PAGE = 0.02


class PagesTask(Task):
    """An example is one page, or a window of a crowded one. Its phrases count as its words."""

    noun = "pages"
    axes = {"words": Axis(16, 64)}
    prepared_mb_a_word = 0.0013

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        assert isinstance(config.model, FinderConfig)
        self.model = config.model
        self.inputs = INPUTS
        self.targets = {"tables": ("int32", ("words",)), "roles": ("int32", ("words", len(ROLES)))}
        self.outputs = ("roles", "links")
        # Finding a page's phrases takes longer than a training step on it, so they are kept.
        kept_pages = config.data.generated_pages + _KEPT_STORED_PAGES
        self._labelled = lru_cache(kept_pages)(self._label)
        self.loader_mb = Task.loader_mb + kept_pages * _MB_A_KEPT_PAGE

    @cached_property
    def _generator(self) -> PageGenerator:
        return PageGenerator(self.config.generator)

    def open_source(self, path: Path) -> Stored:
        source = open_pages(path)
        require_usable(source)
        return source

    def examples(self, mix: Mix, key: Key, random: np.random.Generator, tally: Tally, training: bool) -> list[Arrays]:
        vary = training and self.config.data.augment
        page = self._page(mix, key, float(random.choice(_ZOOMS)) if vary else 1.0)
        if not len(page.tables):
            return []
        if vary:
            page = augment(page, lambda: self._page(mix, mix.random_key(random)), random)
        spare = len(page.tables) - self.max_words
        tally.windowed += spare > 0
        # A page's top and bottom have the most to teach.
        start = int(np.clip(random.integers(-spare, 2 * spare), 0, spare)) if spare > 0 else 0
        window = slice(start, start + self.max_words)
        return [prepare(page.geometry, window) | {"tables": page.tables[window], "roles": page.roles[window]}]

    def _page(self, mix: Mix, key: Key, zoom: float = 1.0) -> LabelledPage:
        stored, number = mix.stored[key.source], key.number
        if stored is None and number >= FIRST_TRAINING_SEED:
            count = self.config.data.generated_pages
            number = FIRST_TRAINING_SEED + self.config.seed * count + number % count
        return self._labelled(stored, number, 1.0 if stored is None else zoom)

    def _label(self, stored: Stored | None, number: int, zoom: float) -> LabelledPage:
        example = self._generator.generate(number) if stored is None else stored[number]
        return LabelledPage.of(example, is_generated=stored is None, zoom=zoom)

    def size(self, example: Arrays) -> int:
        return len(example["mask"])

    def step_bytes(self, sizes: dict[str, int]) -> int:
        a_phrase, a_pair = 4 * 30 * self.model.width * self.model.blocks, 4 * 30
        return sizes[EXAMPLES] * sizes["words"] * (a_phrase + sizes["words"] * a_pair)

    def network(self) -> Network:
        from tablegraph.detection.network import FinderNetwork

        return FinderNetwork(self.model)

    def losses(self, outputs: dict[str, Tensor], batch: dict[str, Tensor]) -> dict[str, Tensor]:
        from tablegraph.training.pages.losses import losses

        return losses(outputs, batch)

    def validate(self, examples: Sequence[Arrays], outputs: Sequence[Arrays]) -> Validation:
        return validate(examples, outputs)

    def merit(self, scores: dict[str, float]) -> float:
        return scores["clean_f1"]

    def headline(self, scores: dict[str, float]) -> str:
        return f"F1 {scores['found_f1']:.3f} for tables found, {scores['clean_f1']:.3f} for tables found cleanly"
