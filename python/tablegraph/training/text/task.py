"""Training the small recogniser: `task: text`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tablegraph.arrays import Arrays
from tablegraph.config import Config
from tablegraph.ocr.crops import INPUTS, OUTPUTS
from tablegraph.settings.text import RecogniserConfig
from tablegraph.training.mix import Key, Mix, Stored
from tablegraph.training.padding import EXAMPLES, Axis
from tablegraph.training.task import Tally, Task, Tensor, Validation
from tablegraph.training.text.real_lines import labelled_lines, worsened
from tablegraph.training.text.strips import STRIP_FRAMES, strips_of
from tablegraph.training.text.validation import validate
from tablegraph_data.generator.dice import Dice
from tablegraph_data.generator.printing.sheets import Printer, Sheet
from tablegraph_data.sources import open_source, require_usable

if TYPE_CHECKING:
    from tablegraph.network import Network

_MOST_LINES = 60  # of one stored table at a time, so that a large one does not fill a batch
_REMEMBERED_MB = 900  # of stored tables, as finding their lines takes longer than learning from them


class TextTask(Task):
    """An example is a strip of a few lines, and its size is in frames."""

    noun = "strips"
    axes = {"words": Axis(16, STRIP_FRAMES), "labels": Axis(4, STRIP_FRAMES // 2)}
    export_batch = None
    prepared_mb_a_word = 0.0005
    inputs, outputs = INPUTS, OUTPUTS
    targets = {"labels": ("int32", ("labels", 3))}

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        assert isinstance(config.model, RecogniserConfig)
        self.model = config.model
        self._sheets: dict[tuple[str, int], Sheet] = {}
        self._remembered_bytes = 0

    @cached_property
    def _printer(self) -> Printer:
        return Printer(self.config.generator)

    def open_source(self, path: Path) -> Stored:
        source = open_source(path)
        require_usable(source)
        return source

    def examples(self, mix: Mix, key: Key, random: np.random.Generator, tally: Tally, training: bool) -> list[Arrays]:
        dice = Dice(int(random.integers(2**62)))
        if mix.stored[key.source] is None:
            return strips_of(self._printer.sheet(key.number), dice, is_generated=True)
        sheet = self._stored_sheet(mix, key)
        sheet = sheet._replace(lines=dice.sample(sheet.lines, min(len(sheet.lines), _MOST_LINES)))
        if training and self.config.data.augment:
            return strips_of(worsened(dice, sheet), dice, is_generated=False)
        return strips_of(sheet, None, is_generated=False)

    def _stored_sheet(self, mix: Mix, key: Key) -> Sheet:
        name, stored = (mix.configs[key.source].source, key.number), mix.stored[key.source]
        assert stored is not None
        if name in self._sheets:
            return self._sheets[name]
        sheet = labelled_lines(stored[key.number])
        if self._remembered_bytes < _REMEMBERED_MB * 2**20:
            self._sheets[name] = sheet
            self._remembered_bytes += sheet.image.nbytes
        return sheet

    def size(self, example: Arrays) -> int:
        return len(example["line"])

    def step_bytes(self, sizes: dict[str, int]) -> int:
        a_frame = 4 * (6000 + 16 * self.model.width * self.model.blocks + 30 * sizes.get("labels", 0))
        return sizes[EXAMPLES] * sizes["words"] * a_frame

    def network(self) -> Network:
        from tablegraph.ocr.network import LineNetwork

        return LineNetwork(self.model)

    def losses(self, outputs: dict[str, Tensor], batch: dict[str, Tensor]) -> dict[str, Tensor]:
        from tablegraph.training.text.ctc import ctc_loss

        return {"ctc": ctc_loss(outputs["bases"], outputs["marks"], batch["line"], batch["labels"])}

    def validate(self, examples: Sequence[Arrays], outputs: Sequence[Arrays]) -> Validation:
        return validate(examples, outputs)

    def merit(self, scores: dict[str, float]) -> float:
        return scores["exact"] + scores["figures_exact"]

    def headline(self, scores: dict[str, float]) -> str:
        return f"{scores['exact']:.1%} of lines and {scores['figures_exact']:.1%} of figures exactly right"
