import subprocess
import sys
from pathlib import Path

import pytest

from tablegraph.config import load_config
from tablegraph_data.errors import InputError, UsageError

CONFIGS = Path(__file__).parent.parent / "configs"


@pytest.mark.parametrize("path", sorted(CONFIGS.glob("*.yaml")), ids=lambda path: path.stem)
def test_every_recipe_loads_by_path_and_by_name(path):
    assert load_config(path) == load_config(path.stem)


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("training.max_step=5", "unknown key `training.max_step`. Did you mean `training.max_steps`?"),
        ("max_steps=5", "Did you mean `training.max_steps`?"),
        ("model.graph=gravnett", "Did you mean `gravnet`?"),
        ("training.max_steps=-1", "`training.max_steps` is -1: Input should be greater than or equal to 1"),
        ("training.learning_rate=.nan", "`training.learning_rate` is nan"),
        ("data.train=[]", "`data.train` is []"),
        ("model.widht=32", "Did you mean `model.width`?"),
        ("task=page", "Did you mean `pages`?"),
        ("training.loss_weights.cells=1", "this task's losses are cell, row"),
        ("version=2", "Upgrade tablegraph"),
        ("seed=[", "not valid YAML"),
    ],
)
def test_a_mistake_is_named(override, message):
    with pytest.raises(InputError) as error:
        load_config("base", [override])
    assert message in str(error.value)


def test_an_override_needs_a_value():
    with pytest.raises(UsageError, match="KEY=VALUE"):
        load_config("base", ["seed"])


def test_sources_take_weights_in_either_form():
    sources = load_config("base", ["data.train=[synthetic, my/tables: 3, {source: b, weight: 0.5}]"]).data.train
    assert [(source.source, source.weight) for source in sources] == [("synthetic", 1), ("my/tables", 3), ("b", 0.5)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    path = tmp_path / "mine.yaml"
    path.write_bytes("run_dir: läufe\r\n\r\ntraining:\r\n  max_steps: 7\r\n  learning_rate: 1e-3\r\n".encode(encoding))
    config = load_config(path)
    assert (config.run_dir, config.training.max_steps, config.training.learning_rate) == (Path("läufe"), 7, 0.001)


def test_a_repeated_section_is_refused(tmp_path):
    (tmp_path / "mine.yaml").write_text("training: {max_steps: 7}\ntraining: {max_minutes: 1}\n")
    with pytest.raises(InputError, match="`training` is set twice"):
        load_config(tmp_path / "mine.yaml")


def test_a_config_error_loads_no_heavy_library():
    script = (
        "import sys; from tablegraph.cli import main; status = main(['train', '--set', 'sed=1']);"
        "print(status, {'tensorflow', 'keras', 'numpy', 'cv2', 'onnxruntime'} & set(sys.modules))"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "1 set()\n"
    assert "Did you mean `seed`?" in result.stderr
