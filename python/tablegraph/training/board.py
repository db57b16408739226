"""TensorBoard's event files, on any backend.

The usual writers use a thread, which dies unseen on a full disk and leaves the trainer waiting on its queue.
"""

from __future__ import annotations

import textwrap
import time
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tensorboardX import summary
from tensorboardX.proto.event_pb2 import Event, SessionLog

from tablegraph_data.records.framing import frame


class Board:
    def __init__(self, folder: Path, first_step: int) -> None:
        folder.mkdir(exist_ok=True)
        self._path = folder / f"events.out.tfevents.{time.time_ns()}"
        self._append(0, file_version="brain.Event:2")
        # This hides the events past the checkpoint, whose steps are about to be taken again.
        self._append(first_step, session_log=SessionLog(status=SessionLog.START))

    def add_scalars(self, step: int, scalars: dict[str, float]) -> None:
        for name, value in scalars.items():
            self._append(step, summary=summary.scalar(name, value))

    def add_text(self, step: int, name: str, text: str) -> None:
        self._append(step, summary=summary.text(name, textwrap.indent(text, "    ")))  # Markdown for a block of code

    def add_pictures(self, step: int, pictures: dict[str, NDArray[np.uint8]]) -> None:
        for name, picture in pictures.items():
            self._append(step, summary=summary.image(name, picture, dataformats="HWC"))

    def _append(self, step: int, **content: Any) -> None:
        with self._path.open("ab") as file:
            file.write(frame(Event(wall_time=time.time(), step=step, **content).SerializeToString()))
