"""The structure model's losses: cross-entropy on every pair of real words, at every stage."""

from __future__ import annotations

from keras import ops

from tablegraph.structure.relations import RELATIONS
from tablegraph_ops.tensors import Tensor, cross_entropy


def losses(outputs: dict[str, Tensor], batch: dict[str, Tensor], damp_outliers: bool) -> dict[str, Tensor]:
    """Each summed over the words, and the count of boxes that the gather clamped."""
    mask = batch["mask"]
    first, last = ops.unstack(ops.cast(batch["spans"], "float32"), num=2, axis=-1)  # [batch, relation, word]
    reaches = first[..., :, None] <= last[..., None, :]
    truth = ops.cast(ops.logical_and(reaches, ops.swapaxes(reaches, 2, 3)), "float32")
    # Where a word that belongs to no cell is put is neither right nor wrong.
    labelled = ops.cast(first >= 0, "float32") * mask[:, None]
    # Without this, long columns and long paragraphs would drown out everything else.
    share = labelled * ops.rsqrt(ops.matmul(truth, labelled[..., None])[..., 0] + 1e-3)

    def relation_losses(logits: Tensor) -> Tensor:
        per_word = ops.matmul(cross_entropy(truth, logits), labelled[..., None])[..., 0]
        per_table = ops.sum(per_word * share, axis=2)
        if damp_outliers:
            # A few tables that are mislabelled, or can be read in two ways, would make up most of the gradient.
            words = ops.sum(mask, axis=1, keepdims=True) + 1
            per_table /= 1 + ops.stop_gradient(ops.sum(per_table, axis=1, keepdims=True)) / words
        return ops.sum(per_table, axis=0)

    final = relation_losses(outputs["relations"])
    drafts = sum((relation_losses(draft["relations"]) for draft in outputs["drafts"]), ops.zeros_like(final))

    def flag_loss(name: str) -> Tensor:
        flags = ops.cast(batch[name], "float32")  # -1 where the label does not say
        answers = [outputs, *outputs["drafts"]]
        mean = sum(cross_entropy(flags, answer[name]) for answer in answers) / len(answers)
        return ops.sum(mean * ops.cast(flags >= 0, "float32") * mask)

    return {
        **{name: final[index] for index, name in enumerate(RELATIONS)},
        **{f"draft_{name}": drafts[index] for index, name in enumerate(RELATIONS)},
        "header": flag_loss("header"),
        "outside": flag_loss("outside") if "outside" in outputs else ops.zeros(()),
        "repaired_boxes": ops.sum((1 - ops.cast(outputs["in_bounds"], "float32")) * mask),
    }
