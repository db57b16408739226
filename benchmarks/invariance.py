"""How far adjacency F1 moves when a table is presented differently. The words are given.

- Margins: the image is trimmed to its ink and words, then padded with its most common grey.
- Resolution: the image and the boxes are resampled from the set's own resolution, --dpi. Enlarging adds no detail.
- Order: the words are shuffled.
- Word boxes: tight ones enclose the ink inside each given box, less any rule through it. Line-high ones reach from
  the top to the bottom of the ink of the word's line, plus a fifth of the text height each way. Jittered ones are
  tight ones with each side moved by Gaussian noise of a tenth of the text height.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import cv2
import numpy as np
from numpy.typing import NDArray

from measuring import print_table
from samples import data_parser, load_examples
from tablegraph.evaluation.metrics import adjacency_f1
from tablegraph.structure import StructureModel
from tablegraph_data.table import Example, Image, Word, box_array

Boxes = NDArray[np.float32]
View = tuple[Image, list[Word]]


def _view(example: Example, image: Image, boxes: Boxes) -> View:
    boxes = boxes.clip(0, image.shape[::-1] * 2)
    return image, [Word(word.text, tuple(box)) for word, box in zip(example.table.words, boxes.tolist(), strict=True)]


def _ink(image: Image) -> NDArray[np.uint8]:
    """1 where a pixel is far from the most common grey."""
    return (np.abs(image.astype(np.int16) - np.bincount(image.ravel()).argmax()) > 70).astype(np.uint8)


def _text_height(boxes: Boxes) -> float:
    return float(np.median(boxes[:, 3] - boxes[:, 1]))


def _outer_pixels(boxes: Boxes) -> NDArray[np.int64]:
    return np.hstack([np.floor(boxes[:, :2]), np.ceil(boxes[:, 2:])]).astype(int).clip(0)


def as_given(example: Example) -> View:
    return _view(example, example.image, box_array(example.table.words))


def with_margin(example: Example, pixels: int) -> View:
    image, boxes = example.image, box_array(example.table.words)
    x, y, width, height = cv2.boundingRect(_ink(image))
    extents = np.vstack([_outer_pixels(boxes), [x, y, x + width, y + height]])
    (left, top), (right, bottom) = extents[:, :2].min(axis=0), extents[:, 2:].max(axis=0)
    padded = np.pad(image[top:bottom, left:right], pixels, constant_values=np.bincount(image.ravel()).argmax())
    return _view(example, padded, boxes + pixels - (left, top) * 2)


def rescaled(example: Example, factor: float) -> View:
    method = cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC
    image = cv2.resize(example.image, None, fx=factor, fy=factor, interpolation=method)
    return _view(example, image, box_array(example.table.words) * factor)


def shuffled(example: Example) -> View:
    image, words = as_given(example)
    return image, [words[index] for index in np.random.default_rng(0).permutation(len(words))]


def _tight_boxes(example: Example) -> Boxes:
    boxes = box_array(example.table.words)
    height = round(_text_height(boxes))
    ink = _ink(example.image)
    # What is left after opening with a long bar is a rule or a dark fill. A word with no other ink keeps its box.
    bars = np.ones((1, 3 * height), np.uint8), np.ones((2 * height, 1), np.uint8)
    for background in [cv2.morphologyEx(ink, cv2.MORPH_OPEN, bar) for bar in bars]:
        ink[background > 0] = 0
    for box, (x0, y0, x1, y1) in zip(boxes, _outer_pixels(boxes), strict=True):
        if ink[y0:y1, x0:x1].any():
            x, y, width, height = cv2.boundingRect(ink[y0:y1, x0:x1])
            box[:] = x0 + x, y0 + y, x0 + x + width, y0 + y + height
    return boxes


def tight(example: Example) -> View:
    return _view(example, example.image, _tight_boxes(example))


def line_high(example: Example) -> View:
    boxes = _tight_boxes(example)
    height, middles = _text_height(boxes), boxes[:, 1::2].mean(axis=1)
    on_line = np.abs(middles[:, None] - middles) < 0.4 * height
    tops, bottoms = np.where(on_line, boxes[:, 1], np.inf), np.where(on_line, boxes[:, 3], -np.inf)
    boxes[:, 1], boxes[:, 3] = tops.min(axis=1) - height / 5, bottoms.max(axis=1) + height / 5
    return _view(example, example.image, boxes)


def jittered(example: Example) -> View:
    boxes = _tight_boxes(example)
    boxes += np.random.default_rng(0).normal(0, _text_height(boxes) / 10, boxes.shape)
    boxes[:, 2:] = np.maximum(boxes[:, 2:], boxes[:, :2] + 1)
    return _view(example, example.image, boxes)


def variations(own_dpi: float) -> dict[str, Callable[[Example], View]]:
    return {
        "as given": as_given,
        **{f"margin {pixels} px": partial(with_margin, pixels=pixels) for pixels in (0, 10, 30, 100)},
        **{f"{dpi} dpi": partial(rescaled, factor=dpi / own_dpi) for dpi in (75, 100, 200, 300, 600)},
        "shuffled words": shuffled,
        "tight boxes": tight,
        "line-high boxes": line_high,
        "jittered boxes": jittered,
    }


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--dpi", type=float, default=150, help="the resolution of the set's images (default: 150)")
    args = parser.parse_args()
    examples, model = load_examples(args.data, args.limit), StructureModel(args.model)
    scores = {
        name: np.mean([adjacency_f1(example.table, model.predict(*vary(example))) for example in examples])
        for name, vary in variations(args.dpi).items()
    }
    rows = [
        {"variation": name, "adjacency_f1": f"{score:.4f}", "change": f"{score - scores['as given']:+.4f}"}
        for name, score in scores.items()
    ]
    print_table(f"Invariance, {len(examples)} tables", rows)


if __name__ == "__main__":
    main()
