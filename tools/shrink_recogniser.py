"""Makes shipped/recogniser.onnx from PP-OCRv6_rec_small.onnx, as the rapidocr 3.10.0 wheel holds it.

The result takes grey lines of any height, and its matrix products run on 8-bit integers. Needs the `train` extra.
"""

from __future__ import annotations

import argparse
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from onnx import helper, numpy_helper, version_converter

from tablegraph.ocr.ink import find_ink
from tablegraph.ocr.large import MODEL_PATH, draw_line
from tablegraph.ocr.phrases import find_phrases
from tablegraph_data.generator.generate import Generator
from tablegraph_data.generator.settings import GeneratorConfig

Floats = NDArray[np.float32]

LARGEST_WEIGHT = 64  # without VNNI, x86 adds pairs of products in 16 bits, which larger weights would overflow
NARROWEST_PRODUCT = 96  # channels; narrower convolutions gain less than their transposes cost
DAMPING = 0.01
CALIBRATION_TABLES, LINES_A_TABLE = 240, 8
LONGEST_LINE = 9  # heights of a digit


def simplify(model: onnx.ModelProto) -> onnx.ModelProto:
    """Folds constants, biases and batch norms, and cancels transposes, in standard operators only."""
    del model.graph.value_info[:]
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    with tempfile.TemporaryDirectory() as folder:
        options.optimized_model_filepath = f"{folder}/model.onnx"
        onnxruntime.InferenceSession(model.SerializeToString(), options)
        return onnx.load(options.optimized_model_filepath)


class Graph:
    """A model's nodes as a list and its constants as arrays, for editing."""

    def __init__(self, model: onnx.ModelProto) -> None:
        self._model = model
        self.nodes = list(model.graph.node)
        self.constants = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}

    def find(self, operator: str) -> list[onnx.NodeProto]:
        """The nodes of that type, in order."""
        return [node for node in self.nodes if node.op_type == operator]

    def replace(self, node: onnx.NodeProto, *new: onnx.NodeProto) -> None:
        """With no `new` ones, the node is removed."""
        index = self.nodes.index(node)
        self.nodes[index : index + 1] = new

    def to_model(self, more_outputs: Sequence[str] = ()) -> onnx.ModelProto:
        """It takes one grey line. `more_outputs` expose inner values."""
        used = {name for node in self.nodes for name in node.input}
        constants = [numpy_helper.from_array(array, name) for name, array in self.constants.items() if name in used]
        line = helper.make_tensor_value_info("x", onnx.TensorProto.FLOAT, [1, 1, "rows", "columns"])
        names = [self._model.graph.output[0].name, *more_outputs]
        outputs = [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in names]
        operators = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        graph = helper.make_graph(self.nodes, "recogniser", [line], outputs, constants)
        model = helper.make_model(graph, opset_imports=operators, ir_version=8)
        model.metadata_props.extend(self._model.metadata_props)  # the alphabet
        return model


def take_grey_lines_of_any_height(graph: Graph) -> None:
    """Sums the first kernel over its colours, and averages over however many rows reach the pooling."""
    kernel = graph.find("Conv")[0].input[1]
    graph.constants[kernel] = graph.constants[kernel].sum(axis=1, keepdims=True)
    (pool,) = graph.find("AveragePool")  # the only node that counts on 48 rows
    graph.replace(
        pool,
        helper.make_node("ReduceMean", pool.input, ["one_row"], axes=[2]),
        helper.make_node("AveragePool", ["one_row"], pool.output, kernel_shape=[1, 2], strides=[1, 2]),
    )


def turn_convolutions_into_products(graph: Graph) -> None:
    """ONNX Runtime has fast 8-bit kernels for products, but not for convolutions on inputs of unknown range."""
    pooled = {node.output[0] for node in graph.find("ReduceMean")}  # single pixels, which cost nothing as they are
    for node in graph.nodes:
        if node.op_type in ("Conv", "Relu") and node.input[0] in pooled:
            pooled.add(node.output[0])
    for node in graph.find("Conv"):
        (source, kernel, *bias), (target,) = node.input, node.output
        *channels, height, width = graph.constants[kernel].shape
        if height * width == 1 and min(channels) >= NARROWEST_PRODUCT and source not in pooled:
            graph.constants[kernel] = graph.constants[kernel][:, :, 0, 0].T
            graph.replace(
                node,
                helper.make_node("Transpose", [source], [f"{target}.in"], perm=[0, 2, 3, 1]),
                helper.make_node("MatMul", [f"{target}.in", kernel], [f"{target}.product"]),
                helper.make_node("Add" if bias else "Identity", [f"{target}.product", *bias], [f"{target}.out"]),
                helper.make_node("Transpose", [f"{target}.out"], [target], perm=[0, 3, 1, 2]),
            )


def round_weights(weights: Floats, covariance: NDArray[np.float64]) -> tuple[NDArray[np.int8], Floats]:
    """Integers [input, output] and each output's scale, for inputs of that covariance.

    The rows that are yet to be rounded make up for each row's error (Frantar et al., "GPTQ", 2022).
    """
    scales = (np.abs(weights).max(axis=0) / LARGEST_WEIGHT).clip(1e-12).astype(np.float32)
    order = np.argsort(-covariance.diagonal())
    damped = covariance[np.ix_(order, order)] + DAMPING * covariance.diagonal().mean() * np.eye(len(order))
    spread = np.linalg.cholesky(np.linalg.inv(damped)).T
    remaining, integers = (weights / scales)[order].astype(np.float64), np.zeros(weights.shape, np.int8)
    for step, row in enumerate(order):
        integers[row] = remaining[step].round().clip(-LARGEST_WEIGHT, LARGEST_WEIGHT)
        remaining[step:] -= np.outer(spread[step, step:] / spread[step, step], remaining[step] - integers[row])
    return integers, scales


def quantise_products(graph: Graph, lines: Sequence[Floats]) -> None:
    """Rounds each product's weights to suit the inputs that `lines` give it."""
    products = [node for node in graph.find("MatMul") if node.input[1] in graph.constants]
    sources = sorted({node.input[0] for node in products})
    session = onnxruntime.InferenceSession(graph.to_model(sources).SerializeToString())
    moments = dict.fromkeys(sources, np.zeros(()))  # of the inputs with a 1 appended, so they hold count and sum too
    for line in lines:
        for source, values in zip(sources, session.run(sources, {"x": line[None, None]}), strict=True):
            rows = np.pad(values.reshape(-1, values.shape[-1]), [(0, 0), (0, 1)], constant_values=1)
            moments[source] = moments[source] + rows.T @ rows
    for node in products:
        (source, kernel), (target,) = node.input, node.output
        moment = moments[source] / moments[source][-1, -1]
        mean, weights = moment[-1, :-1], graph.constants[kernel]
        integers, scales = round_weights(weights, moment[:-1, :-1] - np.outer(mean, mean))
        bias = mean @ (weights - integers * scales)  # makes up for the mean error
        for adding in graph.find("Add"):
            if adding.input[0] == target and adding.input[1] in graph.constants:
                bias, target = bias + graph.constants[adding.input[1]], adding.output[0]
                graph.replace(adding)
                break
        graph.constants |= {kernel: integers, f"{kernel}.scales": scales, f"{kernel}.bias": bias.astype(np.float32)}
        inputs = [source, kernel, f"{kernel}.scales", "", f"{kernel}.bias"]
        graph.replace(node, helper.make_node("DynamicQuantizeMatMul", inputs, [target], domain="com.microsoft"))


def calibration_lines(tables: int = CALIBRATION_TABLES) -> list[Floats]:
    """Phrases of generated tables, drawn as the reader draws them for this model."""
    generator, random, lines = Generator(GeneratorConfig()), np.random.default_rng(0), []
    for seed in range(tables):
        phrases = find_phrases(find_ink(generator.generate(seed).image))
        for index in random.permutation(len(phrases))[:LINES_A_TABLE]:
            phrase, left = phrases[index], phrases[index].box[0]
            lines.append(draw_line(phrase.between(left, left + round(LONGEST_LINE * phrase.unit))))
    return lines


def shrink(model: onnx.ModelProto, lines: Sequence[Floats]) -> onnx.ModelProto:
    """The whole conversion, calibrated on `lines`."""
    graph = Graph(simplify(version_converter.convert_version(model, 17)))
    take_grey_lines_of_any_height(graph)
    turn_convolutions_into_products(graph)
    graph = Graph(simplify(graph.to_model()))
    quantise_products(graph, lines)
    shrunk = graph.to_model()
    shrunk.doc_string = "PaddleOCR's PP-OCRv6 small recogniser (Apache-2.0), changed by tablegraph: see NOTICE."
    return shrunk


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("original", type=Path, help="PP-OCRv6_rec_small.onnx")
    parser.add_argument("-o", "--output", type=Path, default=MODEL_PATH)
    args = parser.parse_args()
    onnx.save(shrink(onnx.load(args.original), calibration_lines()), args.output)


if __name__ == "__main__":
    main()
