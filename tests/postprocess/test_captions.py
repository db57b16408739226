import pytest

import tablegraph
from page_pictures import pdf, table, table_box, text

TWO_LINES = text(100, 178, "Table 3. Income and spending") + text(100, 190, "by region")


class Boxes:
    """A detector that marks no caption."""

    def __init__(self, *tops):
        self.tops = tops

    def detect(self, page):
        scale = page.matrix[0, 0]
        return [tablegraph.Region(tuple(scale * edge for edge in table_box(100, top))) for top in self.tops]


def passages(content, *tops):
    document = pdf(content + b"".join(table(100, top) for top in tops))
    return [(found.caption, found.notes) for found in tablegraph.Extractor(detector=Boxes(*tops)).extract(document)]


@pytest.mark.parametrize(
    ("content", "caption", "notes"),
    [
        (text(100, 166, "as the council reported.") + TWO_LINES, "Table 3. Income and spending by region", None),
        (text(100, 322, "TABLE IV Income"), "TABLE IV Income", None),
        (text(100, 322, "Source: the accounts") + text(100, 360, "The next paragraph"), None, "Source: the accounts"),
        (text(100, 190, "Table 3 shows the income") + text(100, 322, "Sources of income differ"), None, None),
    ],
    ids=["above", "below", "notes", "prose"],
)
def test_a_labelled_line_beside_a_table_is_its_caption_or_notes(content, caption, notes):
    assert passages(content, 200) == [(caption, notes)]


@pytest.mark.parametrize(("y", "captions"), [(320, ["Table 2: Staff", None]), (334, [None, "Table 2: Staff"])])
def test_a_caption_between_two_tables_is_the_nearer_ones(y, captions):
    assert [caption for caption, _ in passages(text(100, y, "Table 2: Staff"), 200, 340)] == captions
