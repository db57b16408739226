import numpy as np
import pytest

from tablegraph.training.backends.on_tensorflow import TensorFlowBackend
from tablegraph.training.batches import CHUNK_BATCHES
from tablegraph.training.memory import MemoryPlan
from tablegraph.training.padding import EXAMPLES, Axis
from training_runs import chunk_of, task_of, unpadded


@pytest.fixture(scope="module")
def chunk():
    return chunk_of(task_of())


def test_padded_words_are_at_most_15_percent(chunk):
    task, backend = task_of(), TensorFlowBackend(threads=1, workers=1)

    def round_up(name, size):
        return backend.round_up(task.axes.get(name, Axis(1, 1)), size)

    sizes = [task.plan_padding(batch.examples, round_up).sizes for batch in chunk]
    words = sum(len(table["mask"]) for batch in chunk for table in batch.examples)
    assert len(chunk) == CHUNK_BATCHES
    assert 1 - words / sum(size[EXAMPLES] * size["words"] for size in sizes) <= 0.15


def test_a_batch_is_split_to_fit_the_memory(chunk):
    plan = MemoryPlan(task_of(), cores=2)
    plan.budget = 50 * 2**20
    for batch in chunk:
        parts = plan.split(batch.examples, unpadded)
        assert [id(table) for part in parts for table in part.examples] == list(map(id, batch.examples))
        assert all(part.bytes <= plan.budget or len(part.examples) == 1 for part in parts)


def large_plan(memory_mb):
    settings = ("model={width: 96, pair_width: 24, stages: 3}", "training.max_words=160")
    plan = MemoryPlan(task_of(*settings, f"training.memory_mb={memory_mb}"), cores=8)
    plan.warn_of_shortage()
    return plan


def test_less_memory_gives_up_loaders_then_fast_kernels_then_words(caplog):
    plans = [large_plan(memory_mb) for memory_mb in (9000, 3800, 2500)]
    assert [(plan.loaders, plan.fast_kernels) for plan in plans] == [(4, True), (1, True), (1, False)]
    assert {plan.max_words for plan in plans} == {160}
    assert not caplog.messages
    assert large_plan(500).max_words < 160
    assert "need about" in caplog.text
    assert "cut into windows" in caplog.text


def test_an_accelerator_gets_all_cores_but_one_as_loaders():
    task = task_of("training.memory_mb=12000")
    assert [MemoryPlan(task, cores=12, accelerated=has_gpu).loaders for has_gpu in (False, True)] == [6, 11]


def test_a_chunk_depends_on_the_seed_stream_and_number_alone():
    def boxes(*overrides, **place):
        batches = chunk_of(task_of("training.batch_words=1", *overrides), **place)
        return np.concatenate([table["boxes"] for batch in batches for table in batch.examples]).tobytes()

    assert boxes() == boxes()
    assert len({boxes(), boxes("seed=1"), boxes(stream=1), boxes(chunk=1)}) == 4
