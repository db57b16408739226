"""The trained network on ONNX Runtime, with everything around it that turns words into a table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnxruntime

from tablegraph.machine import open_session
from tablegraph.structure.decoder import Layout, decode
from tablegraph.structure.features import prepare
from tablegraph.structure.frame import Integers, find_frame, repair_boxes
from tablegraph.structure.grid import build_table
from tablegraph.structure.windows import lay_out
from tablegraph_data.errors import InputError
from tablegraph_data.table import Image, Table, Word, box_array

SHIPPED = Path(__file__).parent.parent / "shipped"
MODEL_FILE = "model.onnx"
FORMAT_KEY, FORMAT_VERSION = "tablegraph_format", "1"  # names the meaning of the inputs, `features.INPUTS`
WINDOW_WORDS = 400  # smaller windows are faster on huge tables, but each seam costs accuracy on irregular ones


class StructureModel:
    """`model` is a run folder or its model.onnx; the default is the shipped one."""

    def __init__(self, model: str | Path | None = None, threads: int = 1) -> None:
        self.session = _open_model(Path(SHIPPED if model is None else model), threads)

    def predict(self, image: Image, words: Sequence[Word]) -> Table:
        """The table that `words` form in the image."""
        if not words:
            return Table()
        given = box_array(list(words))
        boxes, repaired = repair_boxes(given, image.shape)
        if repaired:
            sound = (boxes == given).all(axis=1)
            words = [
                w if ok else replace(w, box=tuple(b)) for w, b, ok in zip(words, boxes.tolist(), sound, strict=True)
            ]
        order = np.lexsort(([word.text for word in words], *boxes.T))  # so that rounding cannot depend on the order
        boxes, words = boxes[order], [words[index] for index in order]
        frame = find_frame(boxes)

        def lay_out_window(window: Integers) -> Layout:
            window_frame = frame if len(window) == len(words) else frame.crop(window)
            inputs = prepare(image, window_frame, [words[index].text for index in window])
            logits, header = self.session.run(["relations", "header"], {k: v[None] for k, v in inputs.items()})
            return decode(logits[0], header[0], window_frame.boxes)

        return build_table(lay_out(frame.boxes, lay_out_window, WINDOW_WORDS), words, frame, image.shape)


def _open_model(path: Path, threads: int) -> onnxruntime.InferenceSession:
    path = path / MODEL_FILE if path.is_dir() else path
    if not path.is_file():
        raise InputError(f"{path}: there is no model here. Give a finished run's folder, or its {MODEL_FILE}.")
    try:
        session = open_session(path, threads)
    except Exception as error:  # ONNX Runtime's errors share no base class
        raise InputError(f"{path} is not a readable ONNX model. Give a finished run's {MODEL_FILE}.") from error
    version = session.get_modelmeta().custom_metadata_map.get(FORMAT_KEY)
    if version is None:
        raise InputError(f"{path} is not a tablegraph model. Give a finished run's {MODEL_FILE}.")
    if version != FORMAT_VERSION:
        raise InputError(f"{path} has model format {version}; this release reads {FORMAT_VERSION}. Upgrade tablegraph.")
    return session
