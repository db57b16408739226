"""The recogniser's examples, its loss, and a whole run."""

import keras
import numpy as np
import pytest
import tensorflow as tf
from keras import ops

from tablegraph.ocr import WordReader
from tablegraph.ocr.alphabet import BASES, MARKS, encode
from tablegraph.training.text.ctc import ctc_loss
from tablegraph.training.text.real_lines import labelled_lines
from tablegraph.training.text.strips import ANY_MARK, STRIP_FRAMES, strips_of
from tablegraph_data.generator.generate import Generator
from tablegraph_data.generator.printing.sheets import Sheet
from tablegraph_data.generator.settings import GeneratorConfig
from tablegraph_data.table import Word
from training_runs import chunk_of, finish, start, task_of


@pytest.mark.skipif(keras.backend.backend() != "tensorflow", reason="compares with TensorFlow's loss")
def test_the_loss_of_a_strip_and_its_gradient_are_those_of_its_lines():
    logits = tf.constant(np.random.default_rng(0).normal(size=(2, 20, len(BASES))), "float32")
    line = np.int32([[1] * 8 + [2] * 10 + [0] * 2, [0] * 20])
    labels = np.zeros((2, 8, 3), np.int32)
    labels[0, :6] = [(5, 0, 1), (5, 0, 1), (6, 0, 1), (7, 0, 2), (8, ANY_MARK, 2), (7, 0, 2)]
    with tf.GradientTape(persistent=True) as tape:
        tape.watch(logits)
        bases = ops.log_softmax(logits)
        ours = ctc_loss(bases, ops.zeros((2, 20, len(MARKS))), line, labels)
        theirs = sum(
            tf.nn.ctc_loss([text], frames, [3], [frames.shape[1]], logits_time_major=False)[0]
            for text, frames in (([5, 5, 6], bases[:1, :8]), ([7, 8, 7], bases[:1, 8:18]))
        )
    assert float(ours) == pytest.approx(float(theirs), rel=1e-5)
    assert np.allclose(tape.gradient(ours, logits), tape.gradient(theirs, logits), atol=1e-4)


def test_every_line_of_a_strip_has_frames_enough_for_its_labels():
    strips = [
        strip for batch in chunk_of(task_of("training.batch_words=200", config="text")) for strip in batch.examples
    ]
    for strip in strips:
        assert len(strip["pixels"]) == len(strip["line"]) <= STRIP_FRAMES and np.isfinite(strip["pixels"]).all()
        frames = np.bincount(strip["line"])
        assert (np.bincount(strip["labels"][:, 2], minlength=len(frames)) <= frames).all()


def test_a_labelled_table_gives_lines_with_its_own_words():
    config = GeneratorConfig(styles={"office": 1}, scan_share=0, ocr_fault_share=0, word_boxes="line")
    example = Generator(config).generate(1)
    found = "".join(line.text.replace(" ", "") for line in labelled_lines(example).lines)
    labelled = "".join(word.text for word in example.table.words)
    assert 0.8 * len(labelled) < len(found) <= len(labelled)


def test_real_labels_do_not_say_whether_a_footnote_is_raised():
    sheet = Sheet(np.full((20, 90), 255, np.uint8), [Word("Tax(1)", (5, 5, 60, 15))], 10)
    (strip,) = strips_of(sheet, None, is_generated=False)
    assert strip["labels"][:, 0].tolist() == [base for base, _ in encode("Tax(1)")]
    assert strip["labels"][:, 1].tolist() == [0, 0, 0, ANY_MARK, ANY_MARK, ANY_MARK]


@pytest.mark.slow
def test_a_run_gives_a_model_that_the_reader_takes(tmp_path):
    finish(start(tmp_path, "task=text", "model={width: 16, blocks: 1}", "training.max_steps=4"))
    image = Generator(GeneratorConfig(styles={"strip": 1})).generate(0).image
    assert WordReader(model=tmp_path).read(image) != WordReader().read(image)
