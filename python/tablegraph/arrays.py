"""The named arrays that networks take and give."""

from __future__ import annotations

from typing import Any

from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]
# Each array's type and shape, without the batch axis. A name in a shape stands for a size that varies.
Signature = dict[str, tuple[str, tuple[int | str, ...]]]
