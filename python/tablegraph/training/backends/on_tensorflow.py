"""TensorFlow: one graph for every shape, on any number of devices and machines through `tf.distribute`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np
import tensorflow as tf

from tablegraph.arrays import Arrays, Signature
from tablegraph.training.backends import OPERATIONS_AT_ONCE
from tablegraph.training.objective import FlatNetwork
from tablegraph.training.padding import Axis
from tablegraph_data.errors import InputError
from tablegraph_ops.tensors import Tensor


def tensor_specs(signature: Signature, batch: int | None = None) -> dict[str, Any]:
    return {
        key: tf.TensorSpec([batch, *(None if isinstance(size, str) else size for size in shape)], dtype, name=key)
        for key, (dtype, shape) in signature.items()
    }


@contextmanager
def _raising_memory_error() -> Iterator[None]:
    try:
        yield
    except tf.errors.ResourceExhaustedError as error:
        raise MemoryError from error


class TensorFlowBackend:
    def __init__(self, threads: int, workers: int) -> None:
        with suppress(RuntimeError):  # fixed once TensorFlow has run anything
            tf.config.threading.set_intra_op_parallelism_threads(max(threads // OPERATIONS_AT_ONCE, 1))
            tf.config.threading.set_inter_op_parallelism_threads(min(threads, OPERATIONS_AT_ONCE))
        tf.config.optimizer.set_experimental_options({"arithmetic_optimization": False})  # it would bring AddN back
        self.workers = workers
        if workers > 1:
            self.strategy = tf.distribute.MultiWorkerMirroredStrategy()
        else:
            devices = tf.config.list_logical_devices("GPU") or tf.config.list_logical_devices("CPU")
            self.strategy = (
                tf.distribute.MirroredStrategy(devices) if len(devices) > 1 else tf.distribute.get_strategy()
            )
        self.replicas: int = self.strategy.num_replicas_in_sync // workers
        gpus = tf.config.list_physical_devices("GPU")
        self.accelerator: str | None = (
            tf.config.experimental.get_device_details(gpus[0]).get("device_name", "a GPU") if gpus else None
        )
        self._sum = tf.function(self._sum_over_workers, autograph=False)

    def compile(self, function: Callable[..., Any]) -> Callable[..., Any]:
        return _raising_memory_error()(tf.function(function, autograph=False))

    def round_up(self, axis: Axis, size: int) -> int:
        return size + -size % axis.multiple

    def gradient_function(self, network: FlatNetwork) -> Callable[[Tensor, Sequence[Arrays]], tuple[Tensor, Tensor]]:
        def on_replica(weights: Tensor, batch: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
            loss, statistics = network.loss(weights, batch)
            # AddN sums in an order that depends on thread timing. Pairs give the same bits in either order.
            (gradient,) = tf.gradients(loss, weights, aggregation_method=tf.AggregationMethod.EXPERIMENTAL_TREE)
            return gradient, statistics

        @tf.function(
            input_signature=[tf.TensorSpec([network.size]), [tensor_specs(network.signature)] * self.replicas],
            autograph=False,
        )
        def on_machine(weights: Tensor, batches: list[dict[str, Tensor]]) -> tuple[Tensor, Tensor]:
            own = self.strategy.experimental_distribute_values_from_function(
                lambda context: batches[context.replica_id_in_sync_group % self.replicas]
            )
            results = self.strategy.experimental_local_results(self.strategy.run(on_replica, (weights, own)))
            gradients, statistics = zip(*results, strict=True)
            return tf.add_n(gradients), tf.add_n(statistics)

        @_raising_memory_error()
        def gradient(weights: Tensor, batches: Sequence[Arrays]) -> tuple[Tensor, Tensor]:
            idle = {key: np.zeros_like(array[:1]) for key, array in batches[0].items()}  # no words, so no gradient
            return on_machine(weights, [*batches, *[idle] * (self.replicas - len(batches))])

        return gradient

    def prediction_function(self, network: FlatNetwork) -> Callable[[Tensor, Arrays], tuple[Arrays, Tensor]]:
        signature = [tf.TensorSpec([network.size]), tensor_specs(network.signature)]
        predict = tf.function(network.predict, input_signature=signature, autograph=False)
        return _raising_memory_error()(lambda *inputs: tf.nest.map_structure(np.asarray, predict(*inputs)))

    def sum_over_workers(self, values: Tensor) -> Tensor:
        if self.workers == 1:
            return values
        try:
            return self._sum(values)
        except tf.errors.OpError as error:
            raise InputError(
                f"another worker stopped or cannot be reached ({error.message.splitlines()[0]}).\n"
                "Start all workers again; the run resumes from its last checkpoint."
            ) from None

    def _sum_over_workers(self, values: Tensor) -> Tensor:
        shares = self.strategy.run(lambda: values / self.replicas)  # each device of a machine adds its part
        return self.strategy.reduce("SUM", shares, axis=None)
