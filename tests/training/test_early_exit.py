"""A toy graph in which each stage adds its own number from the input to the answer of the stage before."""

import numpy as np
import onnx
import onnxruntime
import pytest
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.capi.onnxruntime_pybind11_state import InvalidArgument

from tablegraph.network import IS_SURE
from tablegraph.training.early_exit import numbered, stop_when_sure

OUTPUTS = ["sum", "negated"]
SURE_ABOVE = 10


def exported(stages):
    constants = {"nothing": np.float32(0), "limit": np.float32(SURE_ABOVE)}
    nodes, answers, earlier = [], [], "nothing"
    for stage in range(stages):
        total, negated, is_sure = (numbered(name, stage) for name in (*OUTPUTS, IS_SURE))
        constants[f"place{stage}"] = np.int64(stage)
        nodes += [
            helper.make_node("Gather", ["numbers", f"place{stage}"], [f"own{stage}"]),  # fails if there are too few
            helper.make_node("Add", [earlier, f"own{stage}"], [total]),
            helper.make_node("Neg", [total], [negated]),
        ]
        answers += [helper.make_tensor_value_info(name, TensorProto.FLOAT, []) for name in (total, negated)]
        if stage + 1 < stages:
            nodes.append(helper.make_node("Greater", [total, "limit"], [is_sure]))
            answers.append(helper.make_tensor_value_info(is_sure, TensorProto.BOOL, []))
        earlier = total
    numbers = helper.make_tensor_value_info("numbers", TensorProto.FLOAT, ["count"])
    weights = [numpy_helper.from_array(np.array(value), name) for name, value in constants.items()]
    graph = helper.make_graph(nodes, "toy", [numbers], answers, weights)
    stop_when_sure(graph, OUTPUTS)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    onnx.checker.check_model(model, full_check=True)
    return onnxruntime.InferenceSession(model.SerializeToString())


def answer(session, numbers):
    return [output.item() for output in session.run(None, {"numbers": np.float32(numbers)})]


@pytest.mark.parametrize(("numbers", "total"), [([11, 20, 40], 11), ([1, 20, 40], 21), ([1, 2, 4], 7)])
def test_the_first_sure_answer_is_given_or_else_the_last(numbers, total):
    assert answer(exported(stages=3), numbers) == [total, -total]


def test_the_stages_after_a_sure_one_are_not_run():
    session = exported(stages=3)
    assert (answer(session, [11]), answer(session, [1, 20])) == ([11, -11], [21, -21])
    with pytest.raises(InvalidArgument, match="out of data bounds"):
        answer(session, [1, 2])


@pytest.mark.parametrize("stages", [1, 2])
def test_any_number_of_answers_leaves_the_plain_outputs(stages):
    session = exported(stages)
    assert [output.name for output in session.get_outputs()] == OUTPUTS
    assert answer(session, [1, 1]) == [stages, -stages]
