"""The settings of the structure model."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from tablegraph.settings import ModelConfig

GRAPH_LAYERS = {
    "dgcnn": "tablegraph_ops.layers.EdgeConv",
    "gravnet": "tablegraph_ops.layers.GravNet",
    "dense": "tablegraph_ops.layers.VertexDense",
}


class StructureConfig(ModelConfig):
    """The `model` section of `task: structure`."""

    task = "structure"
    # A draft is the answer of a stage before the last.
    loss_weights = {
        "cell": 2,
        "row": 1,
        "column": 1,
        "header": 0.3,
        "outside": 1,
        "draft_cell": 0.6,
        "draft_row": 0.3,
        "draft_column": 0.3,
    }

    feature_version: Literal[1, 2] = 2
    conv_head: bool = True  # without it, the image counts only through the inputs that are measured on it
    graph: Literal[*GRAPH_LAYERS] = "dgcnn"  # type: ignore[valid-type]
    width: int = Field(default=64, ge=16, le=1024, multiple_of=8)
    pair_width: int = Field(default=16, ge=4, le=256)
    stages: int = Field(default=2, ge=1, le=8)
    blocks: int = Field(default=2, ge=1, le=8)
    neighbours: int = Field(default=8, ge=1, le=64)
