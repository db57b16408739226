"""Model files: where the shipped ones are, what each says about itself, and running them on ONNX Runtime."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from tablegraph_data.errors import InputError, UsageError

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

SHIPPED = Path(__file__).parent / "shipped"  # a folder for each task, laid out like a finished run's
MODEL_FILE = "model.onnx"
TASKS = ("structure", "pages", "text")

# Keys of a model's metadata. Format 1 has only the first, and is a structure model of feature version 1.
FORMAT_KEY, TASK_KEY, FEATURES_KEY = "tablegraph_format", "tablegraph_task", "tablegraph_features"
FORMAT_VERSION = 2


@dataclass(frozen=True)
class Model:
    """A trained network, ready to run. `feature_version` names the meaning of its inputs."""

    path: Path
    session: InferenceSession
    task: str
    feature_version: int
    metadata: dict[str, str]


def open_session(path: Path, threads: int) -> InferenceSession:
    """Any ONNX file, set up to run on `threads` cores of the CPU."""
    import onnxruntime  # a process that only hands out work never needs it

    onnxruntime.disable_telemetry_events()  # for a program that imported it before tablegraph
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 3
    options.enable_mem_pattern = False  # shapes seldom repeat
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])


def open_model(path: str | Path, threads: int = 1) -> Model:
    """The model in a run folder, or in the file of that name."""
    path = Path(path) / MODEL_FILE if Path(path).is_dir() else Path(path)
    if not path.is_file():
        raise InputError(f"{path}: there is no model here. Give a finished run's folder, or its {MODEL_FILE}.")
    try:
        session = open_session(path, threads)
    except Exception as error:  # ONNX Runtime's errors share no base class
        raise InputError(f"{path} is not a readable ONNX model. Give a finished run's {MODEL_FILE}.") from error
    metadata = session.get_modelmeta().custom_metadata_map
    if FORMAT_KEY not in metadata:
        raise InputError(f"{path} is not a tablegraph model. Give a finished run's {MODEL_FILE}.")
    version, task = metadata[FORMAT_KEY], metadata.get(TASK_KEY, "structure")
    if version not in map(str, range(1, FORMAT_VERSION + 1)):
        raise InputError(f"{path} has model format {version}; this release reads {FORMAT_VERSION}. Upgrade tablegraph.")
    if task not in TASKS:
        raise InputError(f"{path} is a model for `{task}`, a task that this release does not know. Upgrade tablegraph.")
    return Model(path, session, task, int(metadata.get(FEATURES_KEY, 1)), metadata)


def open_models(paths: Iterable[str | Path], threads: int = 1) -> dict[str, Model]:
    """The models by their tasks, of which each may have one."""
    models: dict[str, Model] = {}
    for path in paths:
        model = open_model(path, threads)
        if models.setdefault(model.task, model) is not model:
            raise UsageError(f"{models[model.task].path} and {model.path} are both `{model.task}` models. Give one.")
    return models


def model_for(task: str, model: Model | str | Path | None, threads: int, feature_versions: Collection[int]) -> Model:
    """`model`, or else the shipped one, once it is known to do `task` from inputs that this release can prepare."""
    if not isinstance(model, Model):
        model = open_model(SHIPPED / task if model is None else model, threads)
    if model.task != task:
        raise InputError(f"{model.path} is a `{model.task}` model. Give one that was trained with `task: {task}`.")
    require_known_features(model.path, model.feature_version, feature_versions)
    return model


def require_known_features(origin: object, version: int, known: Collection[int]) -> None:
    """Refuse a model whose inputs are those of a later release."""
    if version not in known:
        raise InputError(
            f"{origin} has feature version {version}; this release prepares up to {max(known)}. Upgrade tablegraph."
        )
