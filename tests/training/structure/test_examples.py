import numpy as np
import pytest

from tablegraph.training.structure.augment import Sample, augment, window
from tablegraph.training.structure.conventions import level_conventions
from tablegraph.training.structure.sheet import plan_sheet
from tablegraph_data.generator.generate import Generator
from tablegraph_data.generator.settings import GeneratorConfig
from tablegraph_data.geometry import centres
from tablegraph_data.table import Cell, Example, Table, Word
from training_runs import chunk_of, task_of, unpadded


def test_images_on_a_sheet_never_overlap():
    for batch in chunk_of(task_of("training.batch_words=300")):
        padding = plan_sheet(batch.examples, unpadded)
        cover = np.zeros((padding.sizes["height"], padding.sizes["width"]), np.uint8)
        for table, (x, y) in zip(batch.examples, padding.origins, strict=True):
            cover[y : y + table["image"].shape[0], x : x + table["image"].shape[1]] += 1
        assert cover.max() == 1
        assert cover.sum() == sum(table["image"][..., 0].size for table in batch.examples)


def grid(rows, columns):
    slots = list(np.ndindex(rows, columns))
    words = [Word("1", (30 * c, 15 * r, 30 * c + 20, 15 * r + 10), index) for index, (r, c) in enumerate(slots)]
    image = np.full((15 * rows, 30 * columns), 255, np.uint8)
    return Sample.of(Example(image, Table([Cell(*slot) for slot in slots], words)))


@pytest.mark.parametrize("shape", [(60, 5), (3, 100), (1, 200), (200, 1)])
def test_windows_are_whole_lines_and_reach_every_word(shape):
    sample, random, seen = grid(*shape), np.random.default_rng(0), set()
    for _ in range(400):
        cells, rows, columns = window(sample, 64, random).spans[..., 0]
        assert len(cells) == len(set(rows)) * len(set(columns)) <= 64
        seen.update(cells)
    assert len(seen) == len(sample.texts)


def test_augmented_words_still_lie_on_their_ink():
    generator = Generator(GeneratorConfig(styles={"paper2": 1}, word_boxes="tight"))
    for seed in range(30):
        sample = augment(Sample.of(generator.generate(seed)), np.random.default_rng(seed))
        assert len(sample.texts) == len(sample.boxes) == sample.spans.shape[1]
        for (x, y), (left, _, right, _) in zip(centres(sample.boxes), sample.boxes, strict=True):
            patch = sample.image[max(int(y) - 4, 0) : int(y) + 5, int(left) : int(right) + 1]
            assert int(patch.min()) < int(sample.image.max()) - 20, (seed, x, y)


@pytest.mark.parametrize(("left", "last_column"), [(0, 0), (60, 2)])
def test_only_a_title_at_the_left_loses_its_span(left, last_column):
    cells = [Cell(0, 0, colspan=3), *(Cell(1, column) for column in range(3))]
    words = [
        Word("Title", (left, 0, left + 30, 10), 0),
        *(Word("1", (50 * c, 20, 50 * c + 9, 30), c + 1) for c in range(3)),
    ]
    sample = level_conventions(Sample.of(Example(np.zeros((40, 150), np.uint8), Table(cells, words))))
    assert sample.spans[2, 0].tolist() == [0, last_column]


def test_heads_take_in_the_blank_slots_of_their_header():
    cells = [Cell(0, 1, colspan=2), Cell(0, 3), Cell(1, 0), Cell(1, 1), Cell(1, 2), Cell(2, 1), Cell(3, 0)]
    words = [Word("x", (50 * c.col, 20 * c.row, 50 * c.col + 9, 20 * c.row + 9), i) for i, c in enumerate(cells)]
    sample = level_conventions(Sample.of(Example(np.zeros((80, 200), np.uint8), Table(cells, words))))
    assert sample.spans[1].tolist() == [[0, 0], [0, 1], [0, 1], [1, 1], [1, 1], [2, 2], [3, 3]]
