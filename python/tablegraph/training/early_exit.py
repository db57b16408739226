"""Makes an exported graph skip its later stages once an earlier one is sure.

The branches are cut out of the finished ONNX graph, as tf2onnx loses the shapes inside TensorFlow's own.
"""

from __future__ import annotations

from collections.abc import Sequence

from onnx import GraphProto, NodeProto, ValueInfoProto, helper

from tablegraph.network import IS_SURE


def numbered(output: str, answer: int) -> str:
    """What a graph that gives all its answers calls an output of one of them."""
    return f"answer{answer}_{output}"


def stop_when_sure(graph: GraphProto, outputs: Sequence[str]) -> None:
    """Change `graph`, which gives `numbered` answers, so that it gives the first sure one as its `outputs`."""
    types = {output.name: output.type for output in graph.output}

    def declared(names: Sequence[str]) -> list[ValueInfoProto]:
        pairs = zip(names, outputs, strict=True)
        return [helper.make_value_info(name, types[numbered(output, 0)]) for name, output in pairs]

    def copies(answer: int, results: Sequence[str]) -> list[NodeProto]:
        pairs = zip(outputs, results, strict=True)
        return [helper.make_node("Identity", [numbered(output, answer)], [result]) for output, result in pairs]

    def from_answer(answer: int, nodes: list[NodeProto], results: Sequence[str]) -> list[NodeProto]:
        is_sure = numbered(IS_SURE, answer)
        if numbered(outputs[0], answer + 1) not in types:
            return nodes + copies(answer, results)
        now, later = _split(nodes, {is_sure, *(numbered(output, answer) for output in outputs)})
        kept, revised = ([numbered(f"{fate}_{output}", answer) for output in outputs] for fate in ("kept", "revised"))
        stop = helper.make_graph(copies(answer, kept), f"stop{answer}", [], declared(kept))
        go_on = helper.make_graph(from_answer(answer + 1, later, revised), f"go_on{answer}", [], declared(revised))
        return [*now, helper.make_node("If", [is_sure], results, then_branch=stop, else_branch=go_on)]

    nodes = from_answer(0, list(graph.node), outputs)
    graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, declared(outputs), graph.initializer))


def _split(nodes: list[NodeProto], wanted: set[str]) -> tuple[list[NodeProto], list[NodeProto]]:
    """The nodes that the `wanted` values depend on, and the others, each in their order."""
    needed: list[NodeProto] = []
    others: list[NodeProto] = []
    for node in reversed(nodes):
        if wanted.isdisjoint(node.output):
            others.append(node)
        else:
            needed.append(node)
            wanted = wanted.union(node.input)
    return needed[::-1], others[::-1]
