"""A process that answers calls over a pipe of its own.

The standard process pools share one queue among all workers, so a death there fails every job in hand, or hangs.
"""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any


class ProcessDied(Exception):
    """It was killed, or it crashed, before it had answered."""


class WorkerProcess:
    """Runs `prepare(*arguments)` once, and answers each call with the function that this returns.

    It is killed without notice, so it must leave no file half written.
    """

    def __init__(self, prepare: Callable[..., Callable[..., Any]], *arguments: Any) -> None:
        context = multiprocessing.get_context("spawn")  # a fork can inherit another thread's held lock
        self._connection, theirs = context.Pipe()
        with theirs:
            self._process = context.Process(target=_serve, args=(theirs, prepare, arguments), daemon=True)
            self._process.start()

    def call(self, *arguments: Any) -> Any:
        """Waits for the answer, and raises what the function raised. One thread at a time may call."""
        try:
            self._connection.send(arguments)
            result, error = self._connection.recv()
        except (EOFError, OSError):
            raise ProcessDied from None
        if error:
            raise error
        return result

    def kill(self) -> None:
        """From any thread. A call that is waiting then raises ProcessDied."""
        self._process.kill()

    def close(self) -> None:
        """Ends it, once no call is waiting."""
        self.kill()
        self._process.join()
        self._connection.close()


def _serve(connection: Connection, prepare: Callable[..., Callable[..., Any]], arguments: tuple[Any, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the main process to answer
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    answer = prepare(*arguments)
    with suppress(EOFError, ConnectionError):  # the main process is gone
        while True:
            question = connection.recv()
            try:
                result = answer(*question)
            except Exception as error:
                connection.send((None, error))
            else:
                connection.send((result, None))


def _exit_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
