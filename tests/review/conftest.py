import pytest

from browser import Page, chromium
from review_samples import result, write_result, write_scan


@pytest.fixture(scope="session")
def driver():
    with chromium() as driver:
        yield driver


@pytest.fixture
def page(driver):
    page = Page(driver)
    yield page
    errors = page.errors()
    driver.get("about:blank")
    assert errors == []


@pytest.fixture
def folder(tmp_path):
    """Holds sales.pdf and its result, with two unsure cells."""
    write_scan(tmp_path / "work/sales.pdf")
    write_result(tmp_path / "work/sales.json", result(unsure={(1, 1): 0.6, (3, 2): 0.3}))
    return tmp_path / "work"
