"""JAX on one device. It compiles for each shape, so batches are padded to a few of them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import jax
import numpy as np

from tablegraph.arrays import Arrays
from tablegraph.training.objective import FlatNetwork
from tablegraph.training.padding import Axis
from tablegraph_ops.tensors import Tensor


@contextmanager
def _raising_memory_error() -> Iterator[None]:
    try:
        yield
    except jax.errors.JaxRuntimeError as error:
        if "RESOURCE_EXHAUSTED" in str(error):
            raise MemoryError from error
        raise


class JaxBackend:
    replicas = 1

    def __init__(self) -> None:
        device = jax.devices()[0]
        self.accelerator: str | None = None if device.platform == "cpu" else device.device_kind

    def compile(self, function: Callable[..., Any]) -> Callable[..., Any]:
        return jax.jit(function)

    def round_up(self, axis: Axis, size: int) -> int:
        return axis.least << max(math.ceil(math.log2(size / axis.least)), 0)

    def gradient_function(self, network: FlatNetwork) -> Callable[[Tensor, Sequence[Arrays]], tuple[Tensor, Tensor]]:
        compiled = jax.jit(jax.grad(network.loss, has_aux=True))
        return _raising_memory_error()(lambda weights, batches: jax.block_until_ready(compiled(weights, batches[0])))

    def prediction_function(self, network: FlatNetwork) -> Callable[[Tensor, Arrays], tuple[Arrays, Tensor]]:
        predict = jax.jit(network.predict)
        return _raising_memory_error()(lambda *inputs: jax.tree.map(np.asarray, predict(*inputs)))

    def sum_over_workers(self, values: Tensor) -> Tensor:
        return values
