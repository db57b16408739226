"""Keeps each system in a process of its own, so that its peak memory is its own, and lets the systems take turns."""

from __future__ import annotations

import importlib
import os
import pickle
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from measuring import ONE_THREAD, ROOT, ProcessFailed, timed, watched

ENVIRONMENT = ONE_THREAD | {"PYTHONPATH": str(ROOT / "datasets")}  # the peers share our table type
TURN = 6  # inputs; with fewer, a fast system would always start with cold caches


class Timed(NamedTuple):
    result: Any  # None where the system raised an error
    seconds: float  # of CPU time


class Worker:
    """`system` names a class, as `module.Class`. It is made from `settings`, and its instance is called."""

    def __init__(self, system: str, *settings: object, python: str | Path = sys.executable) -> None:
        self._system = system
        self._process, self._usage = watched([python, __file__], ENVIRONMENT, subprocess.PIPE)
        self._ask((system, settings))

    def __call__(self, *arguments: object) -> Timed:
        return Timed(*self._ask(arguments))

    def finish(self) -> float:
        """Ends the process, and returns its peak memory in MB."""
        return self._usage().peak_mb

    def _ask(self, question: object) -> Any:
        try:
            pickle.dump(question, self._process.stdin)
            self._process.stdin.flush()
            return pickle.load(self._process.stdout)
        except (EOFError, BrokenPipeError):
            self._usage()  # raises with its last words, if it has any
            raise ProcessFailed(f"{self._system} stopped") from None


def take_turns(inputs: Mapping[Worker, Sequence[tuple]]) -> dict[Worker, list[Timed]]:
    """Each worker's results for its own arguments. They alternate, so that the machine's drift cancels."""
    results: dict[Worker, list[Timed]] = {worker: [] for worker in inputs}
    for worker, calls in inputs.items():
        if calls:
            worker(*calls[0])  # warms up
    for start in range(0, max(map(len, inputs.values())), TURN):
        for worker, calls in inputs.items():
            results[worker] += [worker(*arguments) for arguments in calls[start : start + TURN]]
    return results


def _serve() -> None:
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # some peers print
    name, settings = pickle.load(sys.stdin.buffer)
    module, _, kind = name.rpartition(".")
    system = getattr(importlib.import_module(module), kind)(*settings)

    def attempt(*arguments: object) -> object:
        try:
            return system(*arguments)
        except Exception:  # it counts as a wrong answer
            return None

    answer = None
    while True:
        pickle.dump(answer, answers)
        answers.flush()
        if not sys.stdin.buffer.peek(1):
            return
        answer = timed(attempt, *pickle.load(sys.stdin.buffer))


if __name__ == "__main__":
    _serve()
