"""A progress bar that costs nothing where nobody would see it."""

from __future__ import annotations

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bar(page_count: int) -> Iterator[Callable[[int], object]]:
    """Gives the function to call with each number of pages done."""
    if page_count < 2 or not sys.stderr.isatty():
        yield lambda pages: None
        return
    from tqdm.contrib.logging import tqdm_logging_redirect

    with tqdm_logging_redirect(total=page_count, unit="page", loggers=[logging.getLogger("tablegraph")]) as bar:
        yield bar.update
