"""Reading a feature map at word boxes, whatever the boxes hold."""

from keras import ops

from tablegraph_ops.tensors import Tensor, take_per_example

PROBES = 5  # the centre, and half a map cell outside each side


def gather_vertex_features(feature_map: Tensor, boxes: Tensor, image_size: Tensor) -> tuple[Tensor, Tensor]:
    """Sample `feature_map` [batch, h, w, channel] at `boxes` [batch, vertex, 4], given in pixels.

    `image_size` is (height, width).
    Returns features [batch, vertex, 5 * channel], and in_bounds [batch, vertex], which is False where a box had
    to be clamped or repaired. The map's size is read from the tensor, so no box reads outside its own image.
    """
    feature_map = ops.convert_to_tensor(feature_map)
    if len(feature_map.shape) != 4 or len(ops.shape(boxes)) != 3:
        raise ValueError(
            "expected a feature map [batch, height, width, channel] and boxes [batch, vertex, 4], "
            f"found shapes {tuple(feature_map.shape)} and {tuple(ops.shape(boxes))}"
        )
    boxes = ops.cast(boxes, "float32")
    batch, height, width, _ = ops.shape(feature_map)
    left, right, x_in_bounds = _repair(boxes[..., 0], boxes[..., 2], image_size[1], width)
    top, bottom, y_in_bounds = _repair(boxes[..., 1], boxes[..., 3], image_size[0], height)
    x, y = (left + right) / 2, (top + bottom) / 2
    columns = _interpolation(ops.stack([x, left - 0.5, right + 0.5, x, x], axis=-1), width)  # [batch, vertex, probe]
    rows = _interpolation(ops.stack([y, y, y, top - 0.5, bottom + 0.5], axis=-1), height)

    # Bilinear sampling is continuous, so backends that round differently still agree.
    channels, vertices = feature_map.shape[-1], ops.shape(boxes)[1]
    indices = ops.concatenate([row * width + column for row, _ in rows for column, _ in columns], axis=-1)
    shares = ops.concatenate([down * across for _, down in rows for _, across in columns], axis=-1)
    corners = take_per_example(ops.reshape(feature_map, (batch, height * width, channels)), indices)
    corners = corners * ops.cast(shares[..., None], corners.dtype)
    features = ops.sum(ops.reshape(corners, (batch, vertices, 4, PROBES * channels)), axis=2)
    return features, ops.logical_and(x_in_bounds, y_in_bounds)


def _repair(start: Tensor, end: Tensor, pixels: Tensor, cells: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """One axis of the boxes, ordered, inside the image and measured in map cells; and which were sound."""
    pixels = ops.cast(pixels, "float32")
    pixels = ops.where(pixels >= 1, pixels, 1.0)
    sound = ops.logical_and(ops.logical_and(start >= 0, start <= end), end <= pixels)
    # Backends disagree on what maximum makes of NaN, and only a `where` on `isnan` exports without multiplying by it.
    start, end = (ops.where(ops.isnan(edge), 0.0, edge) for edge in (start, end))
    start, end = (ops.minimum(ops.maximum(edge, 0.0), pixels) for edge in (start, end))
    scale = ops.cast(cells, "float32") / pixels
    return ops.minimum(start, end) * scale, ops.maximum(start, end) * scale, sound


def _interpolation(position: Tensor, cells: Tensor) -> list[tuple[Tensor, Tensor]]:
    """The two cells that each position lies between, and the share of each."""
    position = ops.minimum(ops.maximum(position - 0.5, 0.0), ops.cast(cells - 1, "float32"))
    before = ops.floor(position)
    index = ops.minimum(ops.maximum(ops.cast(before, "int32"), 0), cells - 1)
    return [(index, 1 - (position - before)), (ops.minimum(index + 1, cells - 1), position - before)]
