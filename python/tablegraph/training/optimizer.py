"""Muon for the matrices and Adam for the rest, as a pure function of flat vectors."""

from __future__ import annotations

from collections import defaultdict

import numpy as np
from keras import ops

from tablegraph.training.objective import FlatNetwork
from tablegraph_ops.tensors import Tensor

_MOMENTUM, _SQUARES_DECAY = 0.9, 0.98
_MAX_GRADIENT_NORM = 1.0
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)  # Jordan et al., "Muon", 2024


class Optimizer:
    def __init__(self, network: FlatNetwork, weight_decay: float) -> None:
        self.network, self.weight_decay = network, weight_decay
        self.matrices: dict[tuple[int, ...], list[int]] = defaultdict(list)  # of one shape, orthogonalised together
        for index, shape in enumerate(network.shapes.values()):
            if len(shape) == 2 and min(shape) >= 16:
                self.matrices[shape].append(index)

    def update(
        self,
        weights: Tensor,
        momentum: Tensor,
        squares: Tensor,
        gradient: Tensor,
        running: Tensor,
        step: Tensor,
        rate: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """The next weights, momentum and mean squares, and the gradient's norm. `step` counts from 1.

        `running` replaces the running statistics at the end of the weights.
        """
        squared_norm = ops.sum(gradient * gradient)
        gradient = gradient * ops.minimum(1.0, _MAX_GRADIENT_NORM * ops.rsqrt(squared_norm + 1e-12))
        momentum = _MOMENTUM * momentum + (1 - _MOMENTUM) * gradient
        squares = _SQUARES_DECAY * squares + (1 - _SQUARES_DECAY) * gradient * gradient
        scale = ops.rsqrt(squares / (1 - _SQUARES_DECAY**step) + 1e-16)
        directions = self.network.unflatten(momentum / (1 - _MOMENTUM**step) * scale)
        ahead = self.network.unflatten(_MOMENTUM * momentum + (1 - _MOMENTUM) * gradient)
        for indices in self.matrices.values():
            orthogonal = _orthogonalise(ops.stack([ahead[index] for index in indices]))
            for index, direction in zip(indices, ops.unstack(orthogonal, num=len(indices)), strict=True):
                directions[index] = direction
        direction = ops.concatenate([ops.reshape(part, (-1,)) for part in directions])
        trained = (weights - rate * (direction + self.weight_decay * weights))[: self.network.trained]
        return ops.concatenate([trained, running]), momentum, squares, ops.sqrt(squared_norm)


def _orthogonalise(matrices: Tensor) -> Tensor:
    """Bring the singular values of [matrix, row, column] near one another, at the size of a step of Adam."""
    _, rows, columns = matrices.shape
    if rows > columns:
        return ops.swapaxes(_orthogonalise(ops.swapaxes(matrices, 1, 2)), 1, 2)
    matrices = matrices * ops.rsqrt(ops.sum(matrices * matrices, axis=(1, 2), keepdims=True) + 1e-20)
    linear, cubic, quintic = _NEWTON_SCHULZ
    for _ in range(4):
        gram = ops.matmul(matrices, ops.swapaxes(matrices, 1, 2))
        matrices = linear * matrices + ops.matmul(cubic * gram + quintic * ops.matmul(gram, gram), matrices)
    return matrices * float(0.2 * np.sqrt(columns))
