"""A task's network and loss, as pure functions of one flat vector of weights."""

from __future__ import annotations

import keras
import numpy as np
from keras import ops
from numpy.typing import NDArray

from tablegraph.arrays import Arrays, Signature
from tablegraph.training.task import Task
from tablegraph_data.errors import InputError
from tablegraph_ops.tensors import Tensor

# What the trainer adds to a batch: each example's `Task.size`, and a seed for layers such as Dropout.
BOOKKEEPING: Signature = {"size": ("float32", ()), "seed": ("int32", ())}


class FlatNetwork:
    """With all weights in one vector, summing over workers, checking and saving are each one operation.

    The first `trained` of them follow the gradient. The rest are running statistics, such as BatchNormalization's.
    """

    def __init__(self, task: Task) -> None:
        keras.utils.set_random_seed(task.config.seed % 2**32)
        self.task, self.network = task, task.network().with_weights()
        self.signature = task.inputs | task.targets | BOOKKEEPING
        self.loss_weights = task.config.model.loss_weights | task.config.training.loss_weights
        self.statistics = ("total", *self.loss_weights, "repaired_boxes")
        self._variables = [*self.network.trainable_variables, *filter(_is_float, self.network.non_trainable_variables)]
        self.shapes = {variable.path: tuple(variable.shape) for variable in self._variables}
        *self._boundaries, self.size = np.cumsum([np.prod(shape, dtype=int) for shape in self.shapes.values()]).tolist()
        self.trained = [*self._boundaries, self.size][len(self.network.trainable_variables) - 1]

    def initial_weights(self, earlier: Arrays | None = None) -> NDArray[np.float32]:
        """Fresh weights, or `earlier` ones. Where a newer feature version has enlarged an array, zeros fill it up."""
        named = {variable.path: variable.numpy() for variable in self._variables}
        for path, array in (earlier or {}).items():
            if path not in named or (np.array(array.shape) > self.shapes[path]).any():
                raise InputError(f"init_from: its {path} has no room in this model. Leave the model's settings out.")
            named[path] = np.zeros_like(named[path])
            named[path][tuple(map(slice, array.shape))] = array
        return self.flatten(named)

    def assign(self, named: Arrays) -> None:
        """Put weights into the Keras model, which training itself never does."""
        for variable in self._variables:
            variable.assign(named[variable.path])

    def flatten(self, named: Arrays) -> NDArray[np.float32]:
        return np.concatenate([named[path].ravel() for path in self.shapes], dtype=np.float32)

    def named(self, vector: NDArray[np.float32]) -> Arrays:
        parts = zip(self.shapes.items(), np.split(vector, self._boundaries), strict=True)
        return {path: part.reshape(shape) for (path, shape), part in parts}

    def unflatten(self, vector: Tensor) -> list[Tensor]:
        parts = zip(self.shapes.values(), ops.split(vector, self._boundaries), strict=True)
        return [ops.reshape(part, shape) for shape, part in parts]

    def predict(self, weights: Tensor, batch: dict[str, Tensor]) -> tuple[dict[str, Tensor], Tensor]:
        """The task's outputs as extraction would get them, and the summed loss."""
        outputs, _ = self._call(weights, batch, training=False)
        return {name: outputs[name] for name in self.task.outputs}, self._losses(outputs, batch)["total"]

    def loss(self, weights: Tensor, batch: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        """The summed loss; and a vector of `statistics`, then the new running statistics times the batch's size."""
        outputs, running = self._call(weights, batch, training=True)
        losses = self._losses(outputs, batch)
        sums = ops.stack([losses.get(name, 0 * losses["total"]) for name in self.statistics])
        weighted = [ops.reshape(values, (-1,)) * ops.sum(batch["size"]) for values in running]
        return losses["total"], ops.concatenate([sums, *weighted])

    def _losses(self, outputs: dict[str, Tensor], batch: dict[str, Tensor]) -> dict[str, Tensor]:
        losses = self.task.losses(outputs, batch)
        return losses | {"total": sum(weight * losses[name] for name, weight in self.loss_weights.items())}

    def _call(
        self, weights: Tensor, batch: dict[str, Tensor], training: bool
    ) -> tuple[dict[str, Tensor], list[Tensor]]:
        values, others = self.unflatten(weights), self.network.non_trainable_variables
        count = len(self.network.trainable_variables)
        running = iter(values[count:])
        # Random layers get their seeds from the batch, so that a checkpoint need not hold them.
        state = [
            next(running) if _is_float(variable) else ops.cast(ops.stack([batch["seed"][0], index]), variable.dtype)
            for index, variable in enumerate(others)
        ]
        inputs = {key: batch[key] for key in self.task.inputs}
        outputs, state = self.network.stateless_call(values[:count], state, inputs, training=training)
        return dict(outputs), [value for variable, value in zip(others, state, strict=True) if _is_float(variable)]


def _is_float(variable: keras.Variable) -> bool:
    return "float" in variable.dtype
