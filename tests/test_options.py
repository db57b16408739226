import numpy as np
import pytest

import tablegraph
from tablegraph.hints import Area, Hints
from tablegraph.pipeline import Pipeline

BOX = (1, 2, 30, 40)
PAGE = np.full((50, 50), 255, np.uint8)


@pytest.fixture(scope="module")
def extractor():
    return tablegraph.Extractor()


@pytest.fixture
def passed_on(extractor, monkeypatch):
    """Gives the hints and the password that the pipeline gets for the given options."""
    calls = []
    monkeypatch.setattr(Pipeline, "read_document", lambda *arguments: calls.append(arguments) or [])

    def run(**options):
        extractor.extract(PAGE, **options)
        return calls[-1][2], calls[-1][-1]

    return run


@pytest.mark.parametrize("area", [BOX, [BOX], np.array(BOX), np.array([BOX]), "1,2,30,40", "[1.0, 2, 30, 40]"])
def test_an_area_on_every_page(area, passed_on):
    assert passed_on(area=area)[0] == Hints(areas=(Area(BOX),))


@pytest.mark.parametrize("area", [(2, BOX), [(2, BOX)], "2:1,2,30,40", ["2: 1, 2, 30, 40"], Area(BOX, 2)])
def test_an_area_on_one_page(area, passed_on):
    assert passed_on(area=area)[0] == Hints(areas=(Area(BOX, 2),))


def test_the_other_hints_and_the_password(passed_on, monkeypatch):
    monkeypatch.setenv("TABLEGRAPH_PASSWORD", "from outside")
    expected = Hints(columns=(5, 20.5), ocr="never", min_confidence=0)
    assert passed_on(columns="20.5, 5,", ocr="never", min_confidence=0) == (expected, "from outside")
    assert passed_on(password="given") == (Hints(), "given")


@pytest.mark.parametrize(
    "options",
    [{"area": area} for area in (5, (30, 2, 1, 40), "1,2,nan,4", "x:1,2,3,4", (0, BOX), [None])]
    + [{"columns": 5}, {"ocr": True}, {"min_confidence": "high"}, {"min_confidence": float("nan")}, {"decimal": ";"}],
)
def test_a_value_that_cannot_be_meant_is_refused(options, extractor):
    with pytest.raises(tablegraph.InputError, match="Give"):
        extractor.extract(PAGE, **options)
