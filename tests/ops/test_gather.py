import itertools

import numpy as np
import onnxruntime
import pytest
import tensorflow as tf

from tablegraph.training.export import to_onnx
from tablegraph_ops import gather_vertex_features

SIZE = (60, 100)
EDGES = [np.nan, -np.inf, -3e38, -5, 0, 20, 60, 100, 100.5, 3e38, np.inf]


def hostile_case():
    random = np.random.default_rng(0)
    boxes = np.array(list(itertools.product(EDGES, repeat=4)), np.float32)
    return random.normal(size=(2, 7, 13, 3)).astype(np.float32), np.stack([boxes, boxes[::-1]])


def gather(feature_map, boxes):
    return gather_vertex_features(feature_map, boxes, SIZE)


def test_the_index_that_kills_ties():
    """indices[26,190] = [26, 109, 90] does not index into param shape [30,109,109,128]"""
    feature_map = np.zeros((30, 109, 109, 128), np.float32)
    feature_map[26, 108], feature_map[27] = 1, 5
    boxes = np.tile(np.float32([10, 10, 20, 20]), (30, 200, 1))
    boxes[26, 190] = np.float32([90, 109, 91, 110]) * 256 / 109
    features, in_bounds = map(np.asarray, gather_vertex_features(feature_map, boxes, (256, 256)))
    np.testing.assert_allclose(features[26, 190], 1, rtol=1e-5)
    assert np.argwhere(~in_bounds).tolist() == [[26, 190]]


def test_reads_the_map_at_the_centre_and_outside_each_side():
    y, x = np.mgrid[:6, :10].astype(np.float32) + 0.5
    features, _ = gather(np.stack([x, y], axis=-1)[None], np.float32([[[30, 20, 50, 40]]]))
    np.testing.assert_allclose(
        np.reshape(features, (5, 2)), [[4, 3], [2.5, 3], [5.5, 3], [4, 1.5], [4, 4.5]], atol=1e-5
    )


def test_only_sound_boxes_are_in_bounds():
    feature_map, boxes = hostile_case()
    sound = [0 <= x0 <= x1 <= 100 and 0 <= y0 <= y1 <= 60 for x0, y0, x1, y1 in boxes[0]]
    assert np.asarray(gather(feature_map, boxes)[1])[0].tolist() == sound


def test_features_and_gradients_are_finite():
    inputs = [tf.constant(array) for array in hostile_case()]
    with tf.GradientTape() as tape:
        tape.watch(inputs)
        features, _ = gather(*inputs)
    for values in (features, *tape.gradient(features, inputs)):
        assert np.isfinite(tf.convert_to_tensor(values)).all()


def test_no_box_reads_another_image():
    feature_map, boxes = hostile_case()
    feature_map[0], feature_map[1] = 1, 1000
    features = np.asarray(gather(feature_map, boxes)[0])
    np.testing.assert_allclose(features[0], 1, rtol=1e-5)
    np.testing.assert_allclose(features[1], 1000, rtol=1e-5)


@pytest.mark.parametrize("mode", ["graph", "xla", "onnx"])
def test_every_runtime_agrees_with_eager(mode):
    feature_map, boxes = hostile_case()
    signature = [tf.TensorSpec([None, None, None, 3], name="map"), tf.TensorSpec([None, None, 4], name="boxes")]
    if mode == "onnx":
        session = onnxruntime.InferenceSession(to_onnx(gather, signature).SerializeToString())
        results = session.run(None, {"map": feature_map, "boxes": boxes})
    else:
        results = tf.function(gather, input_signature=signature, jit_compile=mode == "xla")(feature_map, boxes)
    features, in_bounds = gather(feature_map, boxes)
    np.testing.assert_allclose(results[0], features, atol=1e-4)
    np.testing.assert_array_equal(results[1], in_bounds)


def test_a_wrong_rank_is_named():
    with pytest.raises(ValueError, match=r"found shapes \(7, 13, 3\)"):
        gather(np.zeros((7, 13, 3), np.float32), np.zeros((1, 1, 4), np.float32))
