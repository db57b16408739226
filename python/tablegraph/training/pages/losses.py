"""The finder's losses: cross-entropy on each phrase's roles and on each edge."""

from __future__ import annotations

from keras import ops

from tablegraph.detection.decoder import BETWEEN_TABLES, CAPTION, SIDEWAYS, TABLE
from tablegraph.training.pages.labelled import UNKNOWN
from tablegraph_ops.tensors import Tensor, cross_entropy, take_per_example

_USUAL_PHRASES = 150
_AT_THE_RIM = 3.0  # times the weight of a phrase whose neighbours are all labelled as it is


def losses(outputs: dict[str, Tensor], batch: dict[str, Tensor]) -> dict[str, Tensor]:
    """Each summed over the phrases. A page weighs the square root of their number, or listings would drown invoices."""
    mask, roles = batch["mask"], ops.cast(batch["roles"], "float32")
    weight = mask * ops.sqrt(_USUAL_PHRASES / (ops.sum(mask, axis=1, keepdims=True) + 10))
    own = ops.cast(batch["tables"], "float32")[..., None]
    other = take_per_example(own, batch["neighbours"])[..., 0]
    is_known = ops.cast(ops.logical_and(own != UNKNOWN, other != UNKNOWN), "float32") * batch["edges"][..., 0]
    is_same = ops.cast(own == other, "float32")
    at_rim = ops.max(is_known * (1 - is_same), axis=-1)
    by_role = cross_entropy(roles, outputs["roles"]) * ops.cast(roles >= 0, "float32") * weight[..., None]

    touches_a_table = ops.cast(ops.maximum(own, other) > 0, "float32")
    joins_two = ops.cast(ops.minimum(own, other) > 0, "float32") * (1 - is_same)
    edge_weight = is_known * touches_a_table * (1 + (BETWEEN_TABLES - 1) * joins_two)
    return {
        "table": ops.sum(by_role[..., TABLE] * (1 + (_AT_THE_RIM - 1) * at_rim)),
        "link": ops.sum(ops.mean(cross_entropy(is_same, outputs["links"]) * edge_weight, axis=-1) * weight),
        "caption": ops.sum(by_role[..., CAPTION:]),
        "sideways": ops.sum(by_role[..., SIDEWAYS]),
    }
