import pytest

import tablegraph
from page_pictures import pdf, table

ROWS = [["Group", "Effect", "p"], ["Age < 40", "1.25", "< 0.05"], ["Age > 60", "2,310", "> 0.10"]]


@pytest.mark.parametrize("claims", ["<3c> <3c> <002c>", "<3e> <3e> <002e>", "<3c> <3c> <00a3>"])
def test_a_sign_that_its_font_calls_a_stop_or_a_pound_is_put_right(claims):
    (found,) = tablegraph.extract(pdf(table(100, 200, ROWS), to_unicode=claims), area=(90, 190, 400, 290))
    assert [cell.text for cell in found.cells] == sum(ROWS, [])
