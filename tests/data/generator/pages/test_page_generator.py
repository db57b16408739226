from functools import cache
from itertools import combinations

import numpy as np
import pytest
from pydantic import ValidationError

from tablegraph.cli import main
from tablegraph_data.generator.pages import overprints
from tablegraph_data.generator.pages.generate import KINDS, PageGenerator
from tablegraph_data.generator.settings import DEFAULT_KINDS, GeneratorConfig, PageConfig
from tablegraph_data.geometry import shared_area
from tablegraph_data.images import read_image
from tablegraph_data.labels import read_labels
from tablegraph_data.table import box_array

SEEDS = range(20)


def generator(kind=None, scan_share=0, photo_share=0):
    kinds = {kind: 1} if kind else DEFAULT_KINDS
    return PageGenerator(GeneratorConfig(pages=PageConfig(kinds=kinds, scan_share=scan_share, photo_share=photo_share)))


@cache
def clean_pages(kind):
    return list(map(generator(kind).generate, SEEDS))


def regions(page):
    parts = [box for table in page.tables for box in (table.box, table.caption_box, table.notes_box) if box]
    return parts + page.tolerated


def patch(image, box):
    left, top = np.floor(box[:2]).astype(int)
    right, bottom = np.ceil(box[2:]).astype(int)
    return image[top:bottom, left:right]


def test_every_kind_has_a_default_weight():
    assert set(KINDS) == set(DEFAULT_KINDS)


@pytest.mark.parametrize("kind", KINDS)
def test_regions_lie_on_the_page_and_apart(kind):
    for page in clean_pages(kind):
        height, width = page.image.shape
        for left, top, right, bottom in regions(page):
            assert 0 <= left < right <= width and 0 <= top < bottom <= height, page.origin
        for first, second in combinations(regions(page), 2):
            assert shared_area(np.array([first]), np.array([second])).item() < 1, page.origin


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "no_table"])
def test_words_show_ink_inside_their_cells_and_their_table(kind):
    tables = [(page, table) for page in clean_pages(kind) for table in page.tables]
    assert tables
    for page, table in tables:
        words, cells = box_array(table.words), np.array([table.cells[word.cell].box for word in table.words])
        for outer in (cells, np.array([table.box])):
            assert (words[:, :2] >= outer[:, :2] - 0.01).all() and (words[:, 2:] <= outer[:, 2:] + 0.01).all()
        for word in table.words:
            assert np.ptp(patch(page.image, np.add(word.box, (0, 0, 1, 1)))) > 0, (page.origin, word)
        assert min(table.shape) >= 2, page.origin
        assert (table.caption is None, table.notes is None) == (table.caption_box is None, table.notes_box is None)


def test_the_boxes_of_a_crop_are_tight_and_hold_all_of_its_ink(monkeypatch):
    monkeypatch.setattr(overprints, "overprint", lambda area, page: None)
    pages = [page for page in map(generator("crop").generate, range(40)) if page.tables]
    assert any(page.tables[0].caption for page in pages) and any(page.tables[0].notes for page in pages)
    for page in pages:
        rest = page.image.copy()
        for box in regions(page):
            inside = patch(page.image, box)
            assert max(edge.min() for edge in (inside[:2], inside[-2:], inside[:, :2], inside[:, -2:])) < 255
            patch(rest, box)[:] = 255
        is_framed_caption = patch(page.image, page.tables[0].box)[:, 0].max() < 255 and page.tables[0].caption
        assert is_framed_caption or rest.min() == 255, page.origin


def test_a_page_without_a_table_has_none():
    assert not any(page.tables for page in clean_pages("no_table"))


@pytest.mark.parametrize("capture", ["scan_share", "photo_share"])
def test_words_follow_the_page_through_a_scan_or_a_photograph(capture):
    for page in map(generator("invoice", **{capture: 1}).generate, SEEDS):
        words = [word for table in page.tables for word in table.words if len(word.text) > 2]
        assert np.mean([np.ptp(patch(page.image, word.box)) > 20 for word in words]) > 0.98, page.origin


def test_a_seed_gives_the_same_page_whatever_came_before():
    first, second = generator(scan_share=0.5), generator(scan_share=0.5)
    forwards, backwards = map(first.generate, SEEDS), [second.generate(seed) for seed in reversed(SEEDS)]
    for one, other in zip(forwards, reversed(backwards), strict=True):
        assert np.array_equal(one.image, other.image)
        assert (one.tables, one.tolerated) == (other.tables, other.tolerated)


@pytest.mark.parametrize(("kinds", "message"), [({"invoce": 1}, "choose from"), ({"invoice": 0}, "above 0")])
def test_a_bad_mix_of_kinds_is_refused(kinds, message):
    with pytest.raises(ValidationError, match=message):
        PageConfig(kinds=kinds)


@pytest.mark.parametrize(("setting", "flags"), [("task: pages", []), ("", ["--task", "pages"])])
def test_the_command_writes_pages_that_pass_the_check(tmp_path, setting, flags):
    config, folder = tmp_path / "config.yaml", tmp_path / "out"
    config.write_text(f"{setting}\ngenerator:\n  pages: {{kinds: {{invoice: 1}}, scan_share: 0, photo_share: 0}}\n")
    assert main(["generate", "--count", "3", "-o", str(folder), "--config", str(config), *flags]) == 0
    page = clean_pages("invoice")[2]
    assert np.array_equal(read_image(folder / "page-0-000002.png"), page.image)
    assert [table.box for table in read_labels(folder / "page-0-000002.json")] == [table.box for table in page.tables]
    assert main(["check", str(folder)]) == 0
