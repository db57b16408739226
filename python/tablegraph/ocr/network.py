"""The small recogniser: patches of pixels become frames, frames hear their neighbours, and each names a character.

All the work is in matrix products, which a CPU trains about twice as fast as convolutions.
"""

from __future__ import annotations

import keras
from keras import ops

from tablegraph.network import Network
from tablegraph.ocr.alphabet import BASES, MARKS
from tablegraph.ocr.crops import FRAME_COLUMNS, INPUTS, ROWS
from tablegraph.settings.text import RecogniserConfig
from tablegraph_ops.layers import Dense
from tablegraph_ops.tensors import Tensor

_REACHES = (1, 2, 1, 3, 6, 2)  # frames from which each block hears, on either side
_PATCH_ROWS, _PATCH_STEP = 6, 2
_PATCHES, _PATCH_CHANNELS = (ROWS - _PATCH_ROWS) // _PATCH_STEP + 1, 48


def _shifted(values: Tensor, reach: int) -> tuple[Tensor, Tensor]:
    padded = ops.pad(values, ((0, 0), (reach, reach), (0, 0)))
    return padded[:, : -2 * reach], padded[:, 2 * reach :]


def _neighbours(frames: Tensor, line: Tensor, reach: int) -> list[Tensor]:
    """The frames that far before and after each, or zeros beyond the ends of its line."""
    pairs = zip(_shifted(frames, reach), _shifted(line, reach), strict=True)
    return [other * ops.cast(ops.equal(its_line, line), frames.dtype) for other, its_line in pairs]


def _patches(pixels: Tensor, line: Tensor) -> Tensor:
    """[frame, patch, pixel]: overlapping patches from top to bottom, each two frames wide."""
    before, after = _neighbours(pixels, line, 1)
    half, steps, span = FRAME_COLUMNS * ROWS // 2, ROWS // _PATCH_STEP, _PATCH_ROWS // _PATCH_STEP
    wide = ops.concatenate([before[..., half:], pixels, after[..., :half]], axis=-1)
    bands = ops.swapaxes(ops.reshape(wide, (-1, 2 * FRAME_COLUMNS, steps, _PATCH_STEP)), 1, 2)
    bands = ops.reshape(bands, (-1, steps, 2 * FRAME_COLUMNS * _PATCH_STEP))
    return ops.concatenate([bands[:, start : start + _PATCHES] for start in range(span)], axis=-1)


class Block(keras.layers.Layer):
    """An MLP on each frame and two of its neighbours."""

    def __init__(self, width: int, reach: int, name: str) -> None:
        super().__init__(name=name)
        self.reach = reach
        self.expand = Dense(3 * width // 2, activation="relu", name="expand")
        self.contract = Dense(width, kernel_initializer="zeros", name="contract")

    def call(self, frames: Tensor, line: Tensor) -> Tensor:
        heard = ops.concatenate([frames, *_neighbours(frames, line, self.reach)], axis=-1)
        return frames + self.contract(self.expand(heard))


class LineNetwork(Network[RecogniserConfig]):
    """Takes `crops.INPUTS` and gives `crops.OUTPUTS`. No line's result depends on the others in its strip."""

    def __init__(self, settings: RecogniserConfig) -> None:
        super().__init__(settings, INPUTS)
        self.strokes = Dense(_PATCH_CHANNELS, activation="relu", kernel_initializer="he_normal", name="strokes")
        self.embed = Dense(settings.width, name="embed")
        self.blocks = [
            Block(settings.width, _REACHES[index % len(_REACHES)], f"block{index}") for index in range(settings.blocks)
        ]
        self.bases = Dense(len(BASES), name="bases")
        self.marks = Dense(len(MARKS), name="marks")

    def call(self, inputs: dict[str, Tensor]) -> dict[str, Tensor]:
        line = inputs["line"][..., None]
        strokes = self.strokes(_patches(inputs["pixels"], line))
        frames = self.embed(ops.reshape(strokes, (*ops.shape(line)[:2], _PATCHES * _PATCH_CHANNELS)))
        for block in self.blocks:
            frames = block(frames, line)
        return {"bases": ops.log_softmax(self.bases(frames)), "marks": ops.log_softmax(self.marks(frames))}
