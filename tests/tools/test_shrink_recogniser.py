"""The tool that makes the shipped recogniser, on a toy model with the same kinds of node."""

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

from shrink_recogniser import LARGEST_WEIGHT, calibration_lines, round_weights, shrink
from tablegraph.ocr.large import MODEL_PATH


def toy_model(random):
    shapes = {"stem": (96, 3, 16, 4), "mix": (96, 96, 1, 1), "bias": (96,), "head": (96, 20)}
    weights = [
        numpy_helper.from_array(random.normal(0, 0.1, shape).astype("f"), name) for name, shape in shapes.items()
    ]
    nodes = [
        helper.make_node("Conv", ["x", "stem"], ["a"], strides=[16, 4]),
        helper.make_node("Conv", ["a", "mix", "bias"], ["b"]),
        helper.make_node("Relu", ["b"], ["c"]),
        helper.make_node("AveragePool", ["c"], ["d"], kernel_shape=[3, 2], strides=[3, 2]),
        helper.make_node("Transpose", ["d"], ["e"], perm=[0, 2, 3, 1]),
        helper.make_node("MatMul", ["e", "head"], ["y"]),
    ]
    x = helper.make_tensor_value_info("x", onnx.TensorProto.FLOAT, [1, 3, 48, "columns"])
    y = helper.make_tensor_value_info("y", onnx.TensorProto.FLOAT, [1, 1, "steps", 20])
    graph = helper.make_graph(nodes, "toy", [x], [y], weights)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 11)], ir_version=8)
    helper.set_model_props(model, {"character": "a\nb"})
    return model


def run(model, image):
    return onnxruntime.InferenceSession(model.SerializeToString()).run(None, {"x": image[None]})[0]


def test_the_shrunk_model_gives_the_same_outputs_from_grey_lines_of_any_height():
    random = np.random.default_rng(0)
    original, (unseen, *lines) = toy_model(random), random.normal(size=(40, 48, 160)).astype("f")
    shrunk = shrink(original, lines)
    assert [node.op_type for node in shrunk.graph.node].count("DynamicQuantizeMatMul") == 2
    assert shrunk.metadata_props == original.metadata_props
    expected = run(original, np.stack([unseen] * 3))
    assert np.std(run(shrunk, unseen[None]) - expected) < 0.04 * np.std(expected)
    assert run(shrunk, unseen[None, :32]).shape == expected.shape


def test_the_calibration_lines_are_text_to_the_shipped_recogniser():
    session, lines = onnxruntime.InferenceSession(MODEL_PATH), calibration_lines(tables=1)
    likeliest = [session.run(None, {"x": line[None, None]})[0][0].argmax(axis=1) for line in lines]
    assert np.mean([classes.any() for classes in likeliest]) > 0.7  # class 0 is the blank


def test_rounding_beats_the_nearest_integers_on_correlated_inputs():
    random = np.random.default_rng(0)
    inputs, weights = random.normal(size=(500, 8)) @ random.normal(size=(8, 32)), random.normal(size=(32, 16))
    integers, scales = round_weights(weights, np.cov(inputs.T))
    errors = [np.std(inputs @ (rounded * scales - weights)) for rounded in (integers, np.rint(weights / scales))]
    assert errors[0] < 0.6 * errors[1]
    assert np.abs(integers).max() <= LARGEST_WEIGHT
