"""Timing and printing for every benchmark. It needs only the standard library, and Linux or macOS."""

from __future__ import annotations

import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

Result = TypeVar("Result")

ROOT = Path(__file__).resolve().parent.parent
TABLEGRAPH = (sys.executable, "-c", "import sys; from tablegraph.cli import main; sys.exit(main())")
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1"
) | {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}


class ProcessFailed(RuntimeError):
    """Carries the end of what the process wrote to standard error."""


@dataclass(frozen=True)
class Usage:
    wall_seconds: float
    cpu_seconds: float  # of the process and its children
    peak_mb: float  # resident memory of the largest single process
    output: str


def timed(function: Callable[..., Result], *arguments: Any) -> tuple[Result, float]:
    """The result, and the CPU seconds of all this process's threads."""
    start = time.process_time()
    result = function(*arguments)
    return result, time.process_time() - start


def watched(
    command: Sequence[object], environment: Mapping[str, str], stdin: int | None = None
) -> tuple[subprocess.Popen, Callable[[], Usage]]:
    """A running process, and a function that waits for its end.

    A small go-between starts it, as a child inherits its parent's peak memory.
    """
    figures, errors = tempfile.NamedTemporaryFile("r"), tempfile.TemporaryFile("w+")  # noqa: SIM115
    process = subprocess.Popen(
        [sys.executable, __file__, figures.name, *map(str, command)],
        env={**os.environ, **environment, "PYTHONDONTWRITEBYTECODE": ""},  # or each start compiles anew
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=errors,
    )

    def usage() -> Usage:
        with figures, errors:
            output = process.communicate()[0].decode(errors="replace")
            if process.returncode:
                errors.seek(0)
                raise ProcessFailed(errors.read().strip()[-2000:] or f"exit status {process.returncode}")
            return Usage(**json.load(figures), output=output)

    return process, usage


def run_process(*command: object, environment: Mapping[str, str] = ONE_THREAD) -> Usage:
    """Measure a whole process."""
    return watched(command, environment)[1]()


def print_machine() -> None:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    name = next((line.split(": ")[1] for line in lines if line.startswith("model name")), platform.machine())
    print(f"{name}, {os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}")


def print_table(title: str, rows: Sequence[Mapping[str, object]]) -> None:
    """A Markdown table whose columns are the rows' keys."""
    names = list(dict.fromkeys(name for row in rows for name in row))
    lines = [names, ["---"] * len(names), *([str(row.get(name, "")) for name in names] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    print(f"\n{title}\n")
    for line in lines:
        print("| " + " | ".join(map(str.ljust, line, widths)) + " |", flush=True)


def _watch(figures: str, *command: str) -> int:
    start = time.perf_counter()
    _, status, usage = os.wait4(os.posix_spawnp(command[0], command, os.environ), 0)
    measured = {
        "wall_seconds": time.perf_counter() - start,
        "cpu_seconds": usage.ru_utime + usage.ru_stime,
        "peak_mb": usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6,
    }
    Path(figures).write_text(json.dumps(measured))
    return os.waitstatus_to_exitcode(status)


if __name__ == "__main__":
    sys.exit(_watch(*sys.argv[1:]))
