import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tablegraph.detection.decoder import ROLES, TABLE, Graph, decode
from tablegraph.detection.features import INPUTS, prepare
from tablegraph.detection.geometry import LETTER_TRAITS, PageGeometry


def page_of(*blocks):
    """Blocks of (rows, columns, is_table), one under another with no blank between; and each phrase's table."""
    boxes, tables, y = [], [], 0
    for number, (rows, columns, is_table) in enumerate(blocks, 1):
        for _ in range(rows):
            boxes += [(10 * column, y, 10 * column + 6, y + 1) for column in range(columns)]
            tables += [number * is_table] * columns
            y += 2
    none, traits = np.zeros((0, 4), np.float32), np.zeros((len(boxes), LETTER_TRAITS), np.float32)
    return PageGeometry(np.float32([100, y]), np.float32(boxes), traits, none, none, none, none), np.array(tables)


def true_graph(page, tables):
    neighbours = prepare(page, slice(0, len(tables)))["neighbours"]
    roles = np.full((len(tables), len(ROLES)), -6, np.float32)
    roles[tables > 0, TABLE] = 6
    links = np.where((tables[neighbours] == tables[:, None]) & (tables[:, None] > 0), 6, -6).astype(np.float32)
    return Graph(page.phrases, roles, neighbours, links)


def assert_decodes_to(graph, tables):
    wanted = {tuple(np.flatnonzero(tables == number)) for number in set(tables) - {0}}
    assert {tuple(members) for members in decode(graph)} == wanted


BLOCKS = st.lists(st.tuples(st.integers(2, 7), st.integers(3, 7), st.booleans()), min_size=1, max_size=5)


@given(BLOCKS)
@settings(max_examples=60)
def test_true_logits_give_the_true_tables(blocks):
    page, tables = page_of(*blocks)
    assert_decodes_to(true_graph(page, tables), tables)


@given(BLOCKS, st.integers(0, 10**6))
@settings(max_examples=60)
def test_no_single_wrong_edge_joins_or_parts_tables(blocks, edge):
    page, tables = page_of(*blocks)
    graph = true_graph(page, tables)
    graph.links.flat[edge % graph.links.size] *= -1
    assert_decodes_to(graph, tables)


def test_a_line_is_in_or_out_as_a_whole():
    page, tables = page_of((2, 4, False), (5, 4, True))
    graph = true_graph(page, tables)
    graph.roles[5, TABLE], graph.links[5] = 6, 6  # one phrase of the line above
    graph.roles[-2, TABLE] = -6  # and one of the last row
    assert_decodes_to(graph, tables)


def test_edges_lead_to_the_nearest_phrases_in_each_direction():
    page, _ = page_of((5, 5, True))
    page.rules_across = np.float32([[0, 5.4, 50, 5.6]])
    inputs = prepare(page, slice(0, 25))
    assert inputs["neighbours"][12, :8].tolist() == [11, 10, 13, 14, 7, 2, 17, 22]
    assert inputs["neighbours"][0, [0, 1, 4, 5, 8]].tolist() == [0] * 5
    assert (inputs["edges"][12, 4:8, 13] > 0).tolist() == [False, False, True, True]  # the rule under the third line
    for key, (dtype, shape) in INPUTS.items():
        assert (inputs[key].dtype, inputs[key].shape) == (dtype, (25, *shape[1:]))
