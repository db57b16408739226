"""The trained network on ONNX Runtime, with everything around it that turns words into a table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path

import numpy as np

from tablegraph.machine import one_blas_thread
from tablegraph.models import Model, model_for
from tablegraph.structure.columns import with_columns
from tablegraph.structure.compartments import Compartments, find_compartments
from tablegraph.structure.decoder import Layout, decode
from tablegraph.structure.drawing import Drawing
from tablegraph.structure.features import FEATURE_VERSIONS, output_names, prepare
from tablegraph.structure.frame import Floats, Frame, Integers, find_frame, repair_boxes
from tablegraph.structure.grid import Grid, build_table
from tablegraph.structure.heads import join_head_lines
from tablegraph.structure.outside import find_outside
from tablegraph.structure.ruled import blank_form, follow_rules
from tablegraph.structure.windows import lay_out
from tablegraph_data.table import Image, Table, Word, box_array

WINDOW_WORDS = 400  # smaller windows are faster on huge tables, but each seam costs accuracy on irregular ones


class StructureModel:
    """`model` is a run folder or its model.onnx; the default is the shipped one."""

    def __init__(self, model: Model | str | Path | None = None, threads: int = 1) -> None:
        opened = model_for("structure", model, threads, FEATURE_VERSIONS)
        self.session, self.feature_version = opened.session, opened.feature_version

    def predict(self, image: Image, words: Sequence[Word], columns: Sequence[float] = ()) -> Table:
        """The table that `words` form in the image.

        Words that stand outside it, such as a caption's, come last in its `words`, with a `cell` of None.

        Args:
            image: Grey, with its lines running across.
            words: With boxes in the image's pixels. With none, the result is a blank ruled form, or has no cells.
            columns: The x of each border between two columns, in pixels. They replace the model's columns.
        """
        with one_blas_thread():
            return self._read(image, words, columns) if words else blank_form(image)

    def _read(self, image: Image, words: Sequence[Word], columns: Sequence[float]) -> Table:
        words, boxes = _in_order(words, image)
        frame, compartments, layout = self._lay_out(image, words, boxes)
        is_outside = find_outside(layout.outside, frame.boxes)
        outside = [replace(word, cell=None) for word in compress(words, is_outside)]
        if outside:  # the table is read anew, since they have swayed the frame and the other words
            words, boxes = list(compress(words, ~is_outside)), boxes[~is_outside]
            frame, compartments, layout = self._lay_out(image, words, boxes)
        layout = join_head_lines(layout, compartments)
        grid = follow_rules(layout, frame.boxes, compartments) if compartments else Grid.of(layout, frame.boxes)
        if len(columns):
            grid = with_columns(grid, columns, boxes, frame)
        table = build_table(grid, words, frame, image.shape)
        table.words += outside
        return table

    def _lay_out(self, image: Image, words: list[Word], boxes: Floats) -> tuple[Frame, Compartments | None, Layout]:
        frame = find_frame(boxes)
        whole = Drawing(image, frame) if len(words) <= WINDOW_WORDS else None
        compartments = find_compartments(image, frame, whole)

        def lay_out_window(window: Integers) -> Layout:
            drawing = whole or Drawing(image, frame.crop(window))
            inputs = prepare(drawing, [words[index].text for index in window], self.feature_version)
            batch = {name: array[None] for name, array in inputs.items()}
            logits, *flags = (output[0] for output in self.session.run(output_names(self.feature_version), batch))
            if compartments:
                compartments.rule_out(logits, window)
            return decode(logits, drawing.frame.boxes, *flags)

        return frame, compartments, lay_out(frame.boxes, lay_out_window, WINDOW_WORDS)


def _in_order(words: Sequence[Word], image: Image) -> tuple[list[Word], Floats]:
    """The words and their boxes, repaired, and sorted so that rounding cannot depend on the given order."""
    given = box_array(list(words))
    boxes, repaired = repair_boxes(given, image.shape)
    if repaired:
        sound = (boxes == given).all(axis=1)
        words = [w if ok else replace(w, box=tuple(b)) for w, b, ok in zip(words, boxes.tolist(), sound, strict=True)]
    order = np.lexsort(([word.text for word in words], *boxes.T))
    return [words[index] for index in order], boxes[order]
