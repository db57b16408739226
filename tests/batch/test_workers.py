import operator
import os
import signal
from contextlib import closing
from functools import partial

import pytest

from tablegraph.batch.workers import Workers


def test_a_dead_worker_costs_only_its_own_job():
    jobs = [partial(abs, -number) for number in range(30)]
    jobs[3] = partial(signal.raise_signal, signal.SIGKILL)
    with closing(Workers(2)) as workers:
        assert list(workers.map(operator.call, jobs, lambda job: "died")) == [0, 1, 2, "died", *range(4, 30)]
        assert os.getpid() not in workers.map(operator.call, [os.getpid], repr)
        with pytest.raises(ValueError, match="invalid literal"):
            list(workers.map(int, ["x"], repr))
