from contextlib import closing

import numpy as np
import pytest

from tablegraph.training.batches import CHUNK_BATCHES
from tablegraph.training.loader import Loader
from tablegraph.training.mix import Mix
from tablegraph_data.errors import InputError
from training_runs import chunk_of, task_of

pytestmark = pytest.mark.slow


def test_several_loaders_give_the_batches_in_order():
    task = task_of("training.batch_words=1")
    with closing(Loader(task, Mix(task.config.data.train, task.open_source), processes=2)) as loader:
        steps = loader.steps([0], CHUNK_BATCHES - 1)
        batches = [next(steps)[0] for _ in range(CHUNK_BATCHES + 2)]
    wanted = [chunk_of(task)[-1], *chunk_of(task, chunk=1), chunk_of(task, chunk=2)[0]]
    for got, batch in zip(batches, wanted, strict=True):
        np.testing.assert_array_equal(got.examples[0]["boxes"], batch.examples[0]["boxes"])


def test_a_loader_that_dies_halfway_through_an_answer_is_one_message():
    task = task_of("training.batch_words=100")  # a chunk is many times larger than a pipe holds
    with closing(Loader(task, Mix(task.config.data.train, task.open_source), processes=1)) as loader:
        (process,) = loader._processes
        process._connection.send((0, 0))
        assert process._connection.poll(100)
        process._process.kill()
        process._process.join()
        process._connection.send = lambda _: None  # the request above stands for this one
        with pytest.raises(InputError, match="a loader process was killed"):
            next(loader.steps([0], 0))
