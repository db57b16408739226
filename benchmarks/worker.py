"""Runs one system in a process of its own, so that its peak memory is its own. The benchmarks start it.

A peer's module has a class `Peer` with two steps: `look` at the image, then `fill` the cells with words. One look
serves both the given words and RapidOCR's, and is charged to each.
"""

from __future__ import annotations

import importlib
import pickle
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cv2

from measuring import ONE_THREAD, ROOT, Usage, run_process, timed
from tablegraph_data.table import Image, Table, Word

WORDS, PIXELS, OCR = "tablegraph from words", "tablegraph from pixels", "rapid_ocr"
ENVIRONMENT = ONE_THREAD | {"PYTHONPATH": str(ROOT / "datasets")}  # the peers share our table type

Timed = tuple[Any, float]  # a result and its CPU seconds


@dataclass
class Job:
    system: str  # WORDS, PIXELS, OCR or a module of `peers`
    images: list[Path]
    word_sets: dict[str, list[list[Word]]] = field(default_factory=dict)  # under each name, every image's words
    model: str | None = None
    scans: bool = False


def run_job(job: Job, python: str | Path = sys.executable) -> tuple[list[dict[str, Timed]], Usage]:
    """Each image's results, under the names of the word sets or else under the system's."""
    with tempfile.TemporaryDirectory() as folder:
        exchange = Path(folder, "job")
        exchange.write_bytes(pickle.dumps(vars(job)))
        usage = run_process(python, __file__, exchange, environment=ENVIRONMENT)
        return pickle.loads(exchange.read_bytes()), usage


def _load(job: Job) -> Callable[[Image, dict[str, list[Word]]], dict[str, Timed]]:
    if job.system in (WORDS, PIXELS):
        from tablegraph import Extractor

        extractor = Extractor(job.model)

        def extract(image: Image, words: list[Word] | None = None) -> Table:
            return next(iter(extractor.extract(image, words, cropped=True)), Table())

        if job.system == PIXELS:
            return lambda image, _: {PIXELS: timed(extract, image)}
        return lambda image, sets: {name: timed(extract, image, words) for name, words in sets.items()}
    module = importlib.import_module(f"peers.{job.system}")
    if job.system == OCR:
        reader = module.Reader()
        return lambda image, _: {OCR: timed(reader.read, image)}
    peer = module.Peer(job.scans)

    def look_and_fill(image: Image, sets: dict[str, list[Word]]) -> dict[str, Timed]:
        seen, looking = timed(peer.look, image)
        filled = {name: timed(peer.fill, seen, words) for name, words in sets.items()}
        return {name: (table, looking + filling) for name, (table, filling) in filled.items()}

    return look_and_fill


def _work(exchange: Path) -> None:
    job = Job(**pickle.loads(exchange.read_bytes()))
    system = _load(job)
    results = []
    for index in (0, *range(len(job.images))):  # the first call warms up, and is dropped
        image = cv2.imread(str(job.images[index]), cv2.IMREAD_GRAYSCALE)
        results.append(system(image, {name: words[index] for name, words in job.word_sets.items()}))
    exchange.write_bytes(pickle.dumps(results[1:]))


if __name__ == "__main__":
    _work(Path(sys.argv[1]))
