import json

import numpy as np
import pytest

import tablegraph
from page_pictures import ROWS, picture, report_page, table_box
from tablegraph.cli import main
from tablegraph.detection import TableFinder
from tablegraph.detection.decoder import CAPTION, PRECEDES, TABLE
from tablegraph.preprocess.view import View
from tablegraph.training.objective import FlatNetwork
from tablegraph.training.pages.augment import augment
from tablegraph.training.pages.labelled import APART, UNKNOWN, LabelledPage
from tablegraph.training.pages.validation import validate
from tablegraph_data.generator.pages.generate import PageGenerator
from tablegraph_data.generator.settings import GeneratorConfig
from tablegraph_data.geometry import centred_in, hull
from tablegraph_data.images import encode_png
from tablegraph_data.table import PageExample, Table
from training_runs import batch_of, chunk_of, task_of

BOX = tuple(2 * edge for edge in table_box(100, 200))
SMALL = ("model={width: 16, blocks: 2}", "data.generated_pages=8", "training.batch_words=100")


@pytest.fixture(scope="module")
def examples():
    return [example for batch in chunk_of(task_of(*SMALL, config="pages")) for example in batch.examples]


def test_a_box_labels_the_phrases_in_it_and_says_nothing_of_captions():
    page = LabelledPage.of(PageExample(picture(report_page()), [Table(box=BOX)], [(0, 0, 1224, 200)]), False)
    assert (page.tables == 1).sum() == np.size(ROWS)
    assert page.tables[0] == page.roles[0, TABLE] == UNKNOWN
    assert page.tables[-1] == 0
    assert set(page.roles[page.tables == 0, CAPTION]) == {UNKNOWN}


def test_a_caption_knows_on_which_side_its_table_is():
    table = Table(box=BOX, caption_box=(190, 360, 900, 390))
    page = LabelledPage.of(PageExample(picture(report_page()), [table]), False)
    assert set(page.roles[page.roles[:, CAPTION] == 1, PRECEDES]) == {1}
    assert page.roles[-1, CAPTION] == 0


def test_a_varied_page_has_no_other_text_inside_a_table():
    generator = PageGenerator(GeneratorConfig(pages={"scan_share": 0, "photo_share": 0}))
    pages = [LabelledPage.of(generator.generate(seed), True) for seed in range(12)]
    for seed in range(240):
        page = augment(pages[seed % 12], lambda seed=seed: pages[seed // 20], np.random.default_rng(seed))
        phrases = page.geometry.phrases
        assert len(phrases) == len(page.tables) == len(page.roles) == len(page.geometry.traits) > 0
        assert (phrases[:, 2:] > phrases[:, :2]).all()
        for number in np.unique(page.tables[page.tables > 0]):
            assert set(page.tables[centred_in(phrases, hull(phrases[page.tables == number]))]) <= {
                number,
                UNKNOWN,
                APART,
            }


def test_padding_and_other_pages_change_no_loss(examples):
    network = FlatNetwork(task_of(*SMALL, "model.dropout=0", config="pages"))
    weights = np.random.default_rng(0).normal(0, 0.1, network.size).astype(np.float32)
    pages = min(examples, key=network.task.size), max(examples, key=network.task.size)
    parts = sum(float(network.loss(weights, batch_of(network.task, page))[0]) for page in pages)
    assert float(network.loss(weights, batch_of(network.task, *pages))[0]) == pytest.approx(parts, rel=1e-4)


def test_the_truth_scores_high_and_silence_zero(examples):
    def outputs(page, sign):
        same = (page["tables"][page["neighbours"]] == page["tables"][:, None]) & (page["tables"][:, None] > 0)
        return {"roles": np.where(page["roles"] > 0, sign, -9.0), "links": np.where(same, sign, -9.0)}

    assert validate(examples, [outputs(page, 9.0) for page in examples]).scores["clean_f1"] > 0.9
    assert set(validate(examples, [outputs(page, -9.0) for page in examples]).scores.values()) == {0}


@pytest.mark.slow
def test_the_shipped_finder_is_fine_tuned_on_a_corrected_result(tmp_path):
    """The correction takes the note under the table into it, which the shipped finder does not."""
    (tmp_path / "pages").mkdir()
    scan = tmp_path / "pages" / "scan.png"
    scan.write_bytes(encode_png(picture(report_page("none"))))
    scan.with_suffix(".json").write_text(json.dumps({"tables": [{"box": [*BOX[:3], 660]}]}))
    settings = [f"run_dir={tmp_path / 'run'}", "init_from=shipped", f"data.train={scan.parent}"]
    settings += [f"data.validation={scan.parent}", "training={max_steps: 30, warmup_steps: 0, batch_words: 200}"]
    settings += ["training.max_minutes=null"]  # they count from the start of the process, which is pytest's
    assert main(["train", "--config", "pages", *(f"--set={setting}" for setting in settings)]) == 0
    page = View(picture(report_page("none")))
    (before,), (after,) = (TableFinder(model).detect(page) for model in (None, tmp_path / "run"))
    assert before.box[3] < 640 < after.box[3]
    assert tablegraph.extract(scan, model=tmp_path / "run")
