from dataclasses import replace

import numpy as np
import pytest

from tablegraph.training.objective import FlatNetwork
from tablegraph.training.structure.augment import Sample
from tablegraph.training.structure.task import encode
from tablegraph.training.structure.validation import validate
from tablegraph_data.generator.generate import Generator
from tablegraph_data.generator.settings import GeneratorConfig
from tablegraph_ops.neighbours import nearest_neighbours
from training_runs import batch_of, task_of


@pytest.fixture(scope="module")
def samples():
    generator = Generator(GeneratorConfig(styles={"paper3": 1}, word_boxes="line"))
    return sorted((Sample.of(generator.generate(seed)) for seed in range(4)), key=lambda sample: len(sample.texts))


@pytest.fixture(scope="module", params=["dgcnn", "gravnet", "dense"])
def model(request):
    network = FlatNetwork(task_of(f"model={{graph: {request.param}, width: 16, pair_width: 4}}"))
    # Some layers start at zero, which would hide what they do.
    return network, np.random.default_rng(0).normal(0, 0.15, network.size).astype(np.float32)


def outputs_of_first(model, *tables):
    network, weights = model
    outputs, count = network.predict(weights, batch_of(network.task, *tables))[0], len(tables[0]["mask"])
    return np.asarray(outputs["relations"])[0, :, :count, :count], np.asarray(outputs["header"])[0, :count]


def first_words(sample, count):
    return sample.keep(np.arange(len(sample.texts)) < count)


@pytest.mark.parametrize("words", [1, 3, 30])
def test_padding_and_other_tables_change_nothing(model, samples, words):
    table = encode(first_words(samples[0], words))
    alone, among = outputs_of_first(model, table), outputs_of_first(model, table, *map(encode, samples[1:]))
    for one, other in zip(alone, among, strict=True):
        assert np.isfinite(one).all()
        np.testing.assert_allclose(one, other, atol=2e-3)


def test_word_order_changes_nothing(model, samples):
    sample = samples[0]
    order = np.random.default_rng(1).permutation(len(sample.texts))
    shuffled = replace(sample, boxes=sample.boxes[order], texts=[sample.texts[index] for index in order])
    relations, header = outputs_of_first(model, encode(sample))
    shuffled_relations, shuffled_header = outputs_of_first(model, encode(shuffled))
    assert relations.std() > 0.1
    np.testing.assert_allclose(shuffled_relations, relations[:, order][:, :, order], atol=2e-3)
    np.testing.assert_allclose(shuffled_header, header[order], atol=2e-3)


def test_the_loss_of_a_batch_is_the_sum_over_its_tables(model, samples):
    network, weights = model
    tables = [encode(first_words(samples[0], 1)), encode(samples[1])]
    parts = sum(float(network.loss(weights, batch_of(network.task, table))[0]) for table in tables)
    assert float(network.loss(weights, batch_of(network.task, *tables))[0]) == pytest.approx(parts, rel=1e-4)


def test_padding_is_never_a_neighbour():
    points = np.float32([[[0], [9], [0.1], [0.2]]])
    indices, exists = nearest_neighbours(points, points, np.float32([[1, 1, 0, 0]]), count=6)
    assert np.asarray(indices)[0, :2].tolist() == [[0, 1, 0, 0, 0, 0], [1, 0, 1, 1, 1, 1]]
    assert np.asarray(exists)[0, 0].tolist() == [True, True, False, False, False, False]


def scores_of(samples, logits_of):
    tables = [encode(sample) for sample in samples]
    outputs = [{"relations": logits_of(table["spans"]), "header": np.zeros_like(table["mask"])} for table in tables]
    return validate(tables, outputs).scores


def test_saying_no_to_every_pair_scores_zero(samples):
    scores = scores_of(samples, lambda spans: np.full((*spans.shape[:2], spans.shape[1]), -9, np.float32))
    assert len(scores) == 11
    assert set(scores.values()) == {0}


def test_saying_the_truth_scores_one(samples):
    def truth(spans):
        reaches = spans[..., :, None, 0] <= spans[..., None, :, 1]
        return np.where(reaches & reaches.swapaxes(1, 2), 9, -9).astype(np.float32)

    assert set(scores_of(samples, truth).values()) == {1}
