import numpy as np
import pytest

from tablegraph.structure import StructureModel
from tablegraph.structure.decoder import Layout, decode
from tablegraph.structure.frame import find_frame
from tablegraph.structure.grid import Grid, build_table, settle
from tablegraph.structure.heads import join_head_lines
from tablegraph.structure.relations import overlapping, word_spans
from tablegraph.structure.windows import lay_out
from tablegraph_data.generator.conventions import compact
from tablegraph_data.generator.generate import Generator
from tablegraph_data.generator.settings import GeneratorConfig
from tablegraph_data.table import Cell, Table, Word, box_array


def random_table(seed, rows=None, columns=None, span_share=0.12, empty_share=0.1, fewest_words=1):
    """Each word's text is its number, in reading order."""
    random = np.random.default_rng(seed)
    taken = np.zeros((rows or random.integers(1, 10), columns or random.integers(1, 8)), bool)
    table = Table()
    for row, col in np.ndindex(taken.shape):
        size = random.integers(1, 4, 2) if random.random() < span_share else (1, 1)
        slots = taken[row : row + size[0], col : col + size[1]]
        if slots.any() or (table.cells and random.random() < empty_share):
            continue
        slots[:] = True
        for place in range(random.integers(fewest_words, 4)):
            x, y = 100 * col + 45 * (place % 2), 40 * row + 15 * (place // 2)
            table.words.append(Word(str(len(table.words)), (x, y, x + 40, y + 12), len(table.cells)))
        table.cells.append(Cell(row, col, *slots.shape))
    compact(table.cells)
    return table


def logits_of(table):
    return np.where(overlapping(word_spans(table)), 8, -8).astype(np.float32)


def decoded(table, logits, max_words=10_000):
    frame = find_frame(box_array(table.words))

    def window(words):
        assert len(words) <= max_words
        return decode(logits[:, words][:, :, words], frame.boxes[words], np.zeros(len(words), np.float32))

    return build_table(
        Grid.of(lay_out(frame.boxes, window, max_words), frame.boxes), table.words, frame, (10**5, 10**5)
    )


def places(table):
    cells = [(cell.row, cell.col, cell.rowspan, cell.colspan) for cell in table.cells]
    return {word.text: cells[word.cell] for word in table.words}


def assert_valid(result, words):
    cover = np.zeros(result.shape, int)
    for cell in result.cells:
        cover[cell.row : cell.row + cell.rowspan, cell.col : cell.col + cell.colspan] += 1
        assert 0 <= cell.confidence <= 1
        assert np.isfinite(cell.box).all()
    assert (cover == 1).all()
    assert sorted(word.text for word in result.words) == sorted(word.text for word in words)
    homes = [len(result.cells) if word.cell is None else word.cell for word in result.words]
    assert homes == sorted(homes)


@pytest.mark.parametrize("seed", range(150))
def test_true_matrices_give_back_the_true_table(seed):
    table = random_table(seed)
    result = decoded(table, logits_of(table))
    assert places(result) == places(table)
    assert [word.text for word in result.words] == sorted(places(table), key=places(table).get)
    assert_valid(result, table.words)


@pytest.mark.parametrize("seed", range(40))
@pytest.mark.parametrize(("fewest_words", "strength"), [(2, 1), (1, 0.25)])
def test_a_few_flipped_edges_change_nothing(seed, fewest_words, strength):
    """Between two one-word cells, a flip at full strength gives the true matrices of another table."""
    table = random_table(seed, rows=9, columns=7, span_share=0.03, fewest_words=fewest_words)
    logits, random = logits_of(table), np.random.default_rng(seed)
    for relation in (0, 1, 1, 1, 2, 2, 2):
        # Half of the flips remove a true edge. Cells only gain one, as a pair may be the whole cell.
        pairs = np.argwhere(logits[relation] > 0 if relation and random.random() < 0.5 else logits[relation] < 0)
        first, second = random.choice(pairs)
        logits[relation, first, second] = logits[relation, second, first] = -strength * logits[relation, first, second]
    assert places(decoded(table, logits)) == places(table)


@pytest.mark.parametrize("seed", range(60))
def test_noise_still_gives_a_valid_grid(seed):
    table, random = random_table(seed), np.random.default_rng(seed)
    logits = logits_of(table) * (seed % 2) + random.normal(seed % 3 * -4, 7, (3, *[len(table.words)] * 2))
    logits[random.random(logits.shape) < 0.01] = random.choice([np.nan, np.inf, -np.inf])
    assert_valid(decoded(table, logits, max_words=10_000 if seed % 4 else 24), table.words)


@pytest.mark.parametrize(("rows", "columns"), [(120, 5), (4, 130), (30, 30)])
@pytest.mark.parametrize("seed", range(3))
def test_windows_join_into_the_true_table(rows, columns, seed):
    table = random_table(seed, rows, columns, span_share=0, empty_share=0.15)
    assert places(decoded(table, logits_of(table), max_words=300)) == places(table)


@pytest.mark.parametrize("place", [0, 0.5, 1])
@pytest.mark.parametrize("group_rows", [5, 12, 30])
def test_spans_survive_the_cut_between_windows(group_rows, place):
    """`place` is where each group's label stands, from its top to its bottom."""
    table = Table()
    for row, col in np.ndindex(60, 4):
        if col or row % group_rows == 0:
            y = 15 * (row + (0 if col else place * (group_rows - 1)))
            table.words.append(Word(f"{row}.{col}", (100 * col, y, 100 * col + 40, y + 12), len(table.cells)))
            table.cells.append(Cell(row, col, 1 if col else group_rows))
    assert places(decoded(table, logits_of(table), max_words=70)) == places(table)


def test_a_row_longer_than_a_window_stays_whole():
    lines = [(0, 0), *((1, line) for line in range(1, 90)), (2, 90)]
    words = [
        Word(f"{line}.{column}", (100 * column, 15 * line, 100 * column + 80, 15 * line + 12), 2 * row + column)
        for row, line in lines
        for column in range(2)
    ]
    table = Table([Cell(*slot) for slot in np.ndindex(3, 2)], words)
    assert places(decoded(table, logits_of(table), max_words=60)) == places(table)


@pytest.mark.parametrize(("margin", "last_column", "joined"), [(1, 1, True), (6, 1, False), (1, 2, False)])
def test_a_doubtful_line_above_a_head_joins_it_unless_it_spans(margin, last_column, joined):
    spans = np.array([[(0, 0), (1, last_column)], *([(row, row), (col, col)] for row in (1, 2) for col in range(3))])
    header = np.float32([5] * 4 + [-5] * 3)
    result = join_head_lines(Layout(spans, header, np.full(7, -9), np.full(7, margin)), None)
    assert (result.spans[0] == result.spans[2]).all() == joined


@pytest.fixture(scope="module")
def model():
    return StructureModel()


def test_the_shipped_model_reads_plain_tables_in_any_word_order(model):
    generator = Generator(GeneratorConfig(styles={"paper1": 1}))
    for seed in range(5):
        example = generator.generate(seed)
        result = model.predict(example.image, example.table.words)
        assert result.shape == example.table.shape
        assert model.predict(example.image, example.table.words[::-1]) == result


@pytest.mark.parametrize("seed", range(20))
def test_no_box_crashes_extraction(model, seed):
    random = np.random.default_rng(seed)
    image = random.integers(0, 256, random.choice([1, 2, 30, 900], 2), dtype=np.uint8)
    edges = [np.nan, np.inf, -np.inf, -7, 0, 1, 1, 12, 25, 890, 1e30]
    words = [Word(str(index), tuple(random.choice(edges, 4))) for index in range(random.choice([1, 2, 9, 40]))]
    assert_valid(model.predict(image, words), words)


def test_a_column_that_only_spanning_cells_share_is_dropped():
    """Wide figures that reach further left than the others of their column do not make a column of their own."""
    spans = np.array([[[0, 0], [0, 0]], [[0, 0], [1, 2]], [[1, 1], [0, 0]], [[1, 1], [2, 2]]])
    assert settle(Layout(spans, *np.zeros((3, 4), np.float32))).spans[:, 1].tolist() == [[0, 0], [1, 1]] * 2
