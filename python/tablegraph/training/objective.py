"""The loss, and the network as a pure function of one flat vector of weights."""

from __future__ import annotations

import keras
import numpy as np
from keras import ops
from numpy.typing import NDArray

from tablegraph.config import ModelConfig
from tablegraph.structure.features import INPUTS, Arrays
from tablegraph.structure.network import TableNetwork
from tablegraph_ops.tensors import Tensor

LOSSES = ("cell", "row", "column", "header")
_RELATION_WEIGHTS = (2.0, 1.0, 1.0)
_DRAFT_WEIGHT = 0.3
_HEADER_WEIGHT = 0.3


class FlatNetwork:
    """With all weights in one vector, summing over workers, checking and saving are each one operation."""

    def __init__(self, config: ModelConfig, seed: int) -> None:
        keras.utils.set_random_seed(seed % 2**32)
        self.network = TableNetwork(config)
        self.network(
            {
                key: ops.ones([1, *(6 if isinstance(size, str) else size for size in shape)], dtype)
                for key, (dtype, shape) in INPUTS.items()
            }
        )
        self.shapes = {variable.path: tuple(variable.shape) for variable in self.network.trainable_variables}
        *self._boundaries, self.size = np.cumsum([np.prod(shape) for shape in self.shapes.values()]).tolist()

    def initial_weights(self) -> NDArray[np.float32]:
        return self.flatten({variable.path: variable.numpy() for variable in self.network.trainable_variables})

    def flatten(self, named: Arrays) -> NDArray[np.float32]:
        return np.concatenate([named[path].ravel() for path in self.shapes], dtype=np.float32)

    def named(self, vector: NDArray[np.float32]) -> Arrays:
        parts = zip(self.shapes.items(), np.split(vector, self._boundaries), strict=True)
        return {path: part.reshape(shape) for (path, shape), part in parts}

    def unflatten(self, vector: Tensor) -> list[Tensor]:
        parts = zip(self.shapes.values(), ops.split(vector, self._boundaries), strict=True)
        return [ops.reshape(part, shape) for shape, part in parts]

    def predict(self, weights: Tensor, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        outputs, _ = self.network.stateless_call(self.unflatten(weights), [], {key: batch[key] for key in INPUTS})
        return dict(outputs)

    def loss(self, weights: Tensor, batch: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        """The loss summed over words; and the sums of LOSSES, then the count of boxes that the gather clamped."""
        outputs, mask = self.predict(weights, batch), batch["mask"]
        first, last = ops.unstack(ops.cast(batch["spans"], "float32"), num=2, axis=-1)  # [batch, relation, word]
        reaches = first[..., :, None] <= last[..., None, :]
        truth = ops.cast(ops.logical_and(reaches, ops.swapaxes(reaches, 2, 3)), "float32")
        # Where a word that belongs to no cell is put is neither right nor wrong.
        labelled = ops.cast(first >= 0, "float32") * mask[:, None]
        # Without this, long columns and long paragraphs would drown out everything else.
        share = labelled * ops.rsqrt(ops.matmul(truth, labelled[..., None])[..., 0] + 1e-3)

        def relation_losses(logits: Tensor) -> Tensor:
            per_word = ops.matmul(_cross_entropy(truth, logits), labelled[..., None])[..., 0]
            return ops.sum(per_word * share, axis=(0, 2))

        final = relation_losses(outputs["relations"])
        drafts = sum(relation_losses(logits) for logits in outputs["drafts"])
        is_header = ops.cast(batch["header"], "float32")
        header = ops.sum(_cross_entropy(is_header, outputs["header"]) * ops.cast(is_header >= 0, "float32") * mask)
        total = ops.sum((final + _DRAFT_WEIGHT * drafts) * ops.convert_to_tensor(_RELATION_WEIGHTS))
        clamped = ops.sum((1 - ops.cast(outputs["in_bounds"], "float32")) * mask)
        return total + _HEADER_WEIGHT * header, ops.concatenate([final, ops.stack([header, clamped])])


def _cross_entropy(truth: Tensor, logits: Tensor) -> Tensor:
    return ops.softplus(logits) - truth * logits
