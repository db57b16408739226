"""What the training loop needs from TensorFlow or JAX."""

from __future__ import annotations

import importlib.util
import json
import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from tablegraph.arrays import Arrays
from tablegraph_data.errors import InputError, UsageError

if TYPE_CHECKING:
    from tablegraph.training.objective import FlatNetwork
    from tablegraph.training.padding import Axis

Tensor = Any

OPERATIONS_AT_ONCE = 2  # on a CPU; they are small, so this gains more than splitting each


class Backend(Protocol):
    """Running out of device memory raises MemoryError."""

    replicas: int  # devices on this machine
    accelerator: str | None  # their name, unless they are CPUs

    def compile(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """A fast form of a pure function whose arguments keep their shapes."""

    def round_up(self, axis: Axis, size: int) -> int:
        """The size to pad that axis to."""

    def gradient_function(self, network: FlatNetwork) -> Callable[[Tensor, Sequence[Arrays]], tuple[Tensor, Tensor]]:
        """Takes the weights and up to `replicas` batches; returns their summed gradient and `loss` statistics."""

    def prediction_function(self, network: FlatNetwork) -> Callable[[Tensor, Arrays], tuple[Arrays, Tensor]]:
        """A fast form of `network.predict`, with its results in NumPy."""

    def sum_over_workers(self, values: Tensor) -> Tensor: ...


def backend_name() -> str:
    """The backend that KERAS_BACKEND names, checked without importing it."""
    name = os.environ.setdefault("KERAS_BACKEND", "tensorflow")
    if name not in ("tensorflow", "jax"):
        raise UsageError(f"KERAS_BACKEND is {name!r}; training runs on tensorflow or jax.")
    extra = "train-jax" if name == "jax" else "train"
    for module in (name, "keras", "tensorboardX"):
        if importlib.util.find_spec(module) is None:
            remedy = f'pip install ".[{extra}]" in the project\'s folder'
            raise InputError(f"training needs {module}, which is not installed. Get it with: {remedy}")
    return name


def place_in_cluster() -> tuple[int, int]:
    """This worker's number and the count of workers, from TF_CONFIG. Number 0 is the chief."""
    try:
        settings = json.loads(os.environ.get("TF_CONFIG") or "{}")
        if not settings:
            return 0, 1
        cluster, task = settings["cluster"], settings["task"]
        members = [(job, index) for job in ("chief", "worker") for index in range(len(cluster.get(job, ())))]
        return members.index((task["type"], int(task["index"]))), len(members)
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        example = '{"cluster": {"worker": ["a:2222", "b:2222"]}, "task": {"type": "worker", "index": 0}}'
        raise UsageError(f"TF_CONFIG does not name this worker in a cluster ({error!r}). Expected: {example}") from None


def open_backend(threads: int, fast_kernels: bool = True) -> Backend:
    """`fast_kernels` are oneDNN's: half as fast again on a CPU, for much more memory."""
    workers = place_in_cluster()[1]
    if backend_name() == "jax":
        if workers > 1:
            raise UsageError("several machines need the TensorFlow backend. Unset KERAS_BACKEND or TF_CONFIG.")
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
        from tablegraph.training.backends.on_jax import JaxBackend

        return JaxBackend()
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", str(int(fast_kernels)))
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "0")  # TensorFlow has a cache of its own
    os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")  # or it takes all of a GPU's memory at once
    from tablegraph.training.backends.on_tensorflow import TensorFlowBackend

    return TensorFlowBackend(threads, workers)
