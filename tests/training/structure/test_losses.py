"""`training.damp_outliers`, on logits that are nearly those of a grid with one word a cell."""

import numpy as np
import pytest
import tensorflow as tf

from tablegraph.structure.relations import RELATIONS, overlapping
from tablegraph.training.structure.losses import losses

WORDS = 12  # with padding


def spans_of(rows, columns):
    """[relation, word, first and last line], which are -1 for padding."""
    words = np.arange(rows * columns)
    lines = np.pad([words, *np.divmod(words, columns)], [(0, 0), (0, WORDS - len(words))], constant_values=-1)
    return np.stack([lines, lines], axis=-1)


# What a table shows, and its label.
RIGHT, SMALL = (spans_of(3, 4), spans_of(3, 4)), (spans_of(2, 2), spans_of(2, 2))
MISLABELLED = spans_of(3, 4), spans_of(4, 3)


def loss_and_gradient(*tables, damp_outliers):
    """Of the relations, in the last answer and in a draft that equals it."""
    shown, labelled = map(np.array, zip(*tables, strict=True))
    logits = tf.constant([np.where(overlapping(spans), 6, -6) for spans in shown], "float32")
    mask = np.float32(labelled[:, 0, :, 0] >= 0)
    batch = {"mask": mask, "spans": labelled, "header": np.full_like(mask, -1)}
    with tf.GradientTape() as tape:
        tape.watch(logits)
        answer = {"relations": logits, "header": np.zeros_like(mask)}
        named = losses(answer | {"drafts": [answer], "in_bounds": mask}, batch, damp_outliers)
        loss = sum(named[name] + named[f"draft_{name}"] for name in RELATIONS)
    return float(loss), tape.gradient(loss, logits).numpy()


@pytest.mark.parametrize(("table", "least", "most"), [(RIGHT, 0.9, 1), (MISLABELLED, 0.01, 0.1)])
def test_a_mislabelled_table_counts_for_less_and_still_pulls_the_same_way(table, least, most):
    (plain, plain_gradient), (damped, gradient) = (loss_and_gradient(table, damp_outliers=on) for on in (False, True))
    assert least < damped / plain < most
    np.testing.assert_allclose(gradient, damped / plain * plain_gradient, rtol=1e-3)


@pytest.mark.parametrize("damp_outliers", [False, True])
def test_the_loss_of_a_batch_is_the_sum_over_its_tables(damp_outliers):
    only_padding = spans_of(0, 1), spans_of(0, 1)
    tables = RIGHT, MISLABELLED, SMALL, only_padding
    parts, gradients = zip(*(loss_and_gradient(table, damp_outliers=damp_outliers) for table in tables), strict=True)
    loss, gradient = loss_and_gradient(*tables, damp_outliers=damp_outliers)
    assert loss == pytest.approx(sum(parts), rel=1e-4)
    np.testing.assert_allclose(gradient, np.concatenate(gradients), rtol=1e-3)
