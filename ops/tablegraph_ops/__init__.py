"""Tensor operations, written in `keras.ops` so that they run on every backend and export to ONNX."""

from tablegraph_ops.gather import gather_vertex_features

__all__ = ["gather_vertex_features"]
