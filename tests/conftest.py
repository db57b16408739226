import logging
import os

import pytest

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # tests run side by side
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")


@pytest.fixture(autouse=True)
def plain_loggers():
    """The command line takes the loggers over, which would hide later tests' messages from `caplog`."""
    yield
    for name in ("tablegraph", "tablegraph_data"):
        logger = logging.getLogger(name)
        logger.handlers, logger.propagate = [], True
        logger.setLevel(logging.NOTSET)
