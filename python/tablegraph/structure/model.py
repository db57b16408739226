"""The trained network on ONNX Runtime, with everything around it that turns words into a table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from tablegraph.models import Model, model_for
from tablegraph.structure.decoder import Layout, decode
from tablegraph.structure.features import FEATURE_VERSIONS, prepare
from tablegraph.structure.frame import Integers, find_frame, repair_boxes
from tablegraph.structure.grid import build_table
from tablegraph.structure.windows import lay_out
from tablegraph_data.table import Image, Table, Word, box_array

WINDOW_WORDS = 400  # smaller windows are faster on huge tables, but each seam costs accuracy on irregular ones


class StructureModel:
    """`model` is a run folder or its model.onnx; the default is the shipped one."""

    def __init__(self, model: Model | str | Path | None = None, threads: int = 1) -> None:
        opened = model_for("structure", model, threads, FEATURE_VERSIONS)
        self.session, self.feature_version = opened.session, opened.feature_version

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
            inputs = prepare(image, window_frame, [words[index].text for index in window], self.feature_version)
            logits, header = self.session.run(["relations", "header"], {k: v[None] for k, v in inputs.items()})
            return decode(logits[0], header[0], window_frame.boxes)

        return build_table(lay_out(frame.boxes, lay_out_window, WINDOW_WORDS), words, frame, image.shape)
