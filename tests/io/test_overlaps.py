import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tablegraph.io.pdf.overlaps import overlapping
from tablegraph_data.geometry import shared_area

SIZED_BOXES = st.lists(st.tuples(*[st.integers(0, 9)] * 4), max_size=12)


@settings(max_examples=60)
@given(SIZED_BOXES, SIZED_BOXES)
def test_it_finds_each_pair_once(ours, theirs):
    first, second = (
        np.array([(x, y, x + w, y + h) for x, y, w, h in boxes], float).reshape(-1, 4) for boxes in (ours, theirs)
    )
    expected = np.argwhere(shared_area(first[:, None], second) > 0).tolist()
    assert sorted(np.transpose(overlapping(first, second)).tolist()) == expected
