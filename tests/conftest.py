import logging
import os

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # tests run side by side
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

# A property test gets the same examples in every run, however busy the machine is.
settings.register_profile("repeatable", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("repeatable")
# Even so, Hypothesis would mix in the constants of whichever modules earlier tests imported. No setting turns that off.
providers._get_local_constants = lambda: providers._local_constants


@pytest.fixture(autouse=True)
def plain_loggers():
    """The command line takes the loggers over, which would hide later tests' messages from `caplog`."""
    yield
    for name in ("tablegraph", "tablegraph_data"):
        logger = logging.getLogger(name)
        logger.handlers, logger.propagate = [], True
        logger.setLevel(logging.NOTSET)
