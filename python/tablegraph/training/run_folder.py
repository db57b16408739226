"""A run's folder: its lock, checkpoints and results."""

from __future__ import annotations

import json
import logging
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import filelock
import pydantic

from tablegraph.arrays import Arrays
from tablegraph.config import SHIPPED_MODEL, Config
from tablegraph.models import MODEL_FILE, SHIPPED
from tablegraph.settings import ModelConfig, model_config_of
from tablegraph.training.archives import DamagedError, read_archive, write_archive
from tablegraph_data.atomic import PARTIAL_SUFFIX, write_atomically
from tablegraph_data.errors import InputError

WEIGHTS_FILE, KERAS_FILE = "weights.npz", "model.keras"
VECTORS = ("weights", "momentum", "squares", "best")
_KEPT_CHECKPOINTS = 3

logger = logging.getLogger(__name__)


@dataclass
class Record:
    """Everything about a run, apart from its vectors, that must survive a restart."""

    step: int = 0
    seconds: float = 0.0
    finished: bool = False
    best: dict[str, float] = field(default_factory=dict)  # the validation scores of the best weights, and their step
    totals: dict[str, float] = field(default_factory=dict)


@dataclass
class Checkpoint:
    model: ModelConfig
    vectors: dict[str, Arrays]  # for each of VECTORS, arrays by the name of their variable
    record: Record


class RunFolder:
    """Holds the folder's lock from construction to `close`. The system frees it if the process dies."""

    def __init__(self, path: Path) -> None:
        self.path, self.checkpoints = path, path / "checkpoints"
        self.model_file, self.metrics_file = path / MODEL_FILE, path / "metrics.json"
        ours = self.checkpoints.is_dir()
        names = ("config.yaml", MODEL_FILE, WEIGHTS_FILE, KERAS_FILE, self.metrics_file.name)
        if not ours and (found := [name for name in names if (path / name).exists()]):
            raise InputError(
                f"{path} holds {found[0]} but no checkpoints, and a run would replace it. Set another run_dir."
            )
        self.checkpoints.mkdir(parents=True, exist_ok=True)
        self._lock = filelock.FileLock(path / ".lock", blocking=False)
        try:
            self._lock.acquire()
        except filelock.Timeout:
            raise InputError(f"another process is training in {path}. Wait for it, or set another run_dir.") from None
        for folder in (path, self.checkpoints):
            for leftover in folder.glob(f".*{PARTIAL_SUFFIX}"):
                leftover.unlink()
        self._skipped_file = path / "skipped.txt"
        listed = self._skipped_file.read_text("utf-8", "replace") if self._skipped_file.exists() else ""
        self._listed = set(listed.splitlines())

    def close(self) -> None:
        self._lock.release()

    def _saved(self) -> list[Path]:
        return sorted(self.checkpoints.glob("step-*.npz"), reverse=True)

    def newest_checkpoint(self) -> Checkpoint | None:
        for path in self._saved():
            try:
                arrays, note = read_archive(path)
            except DamagedError as error:
                logger.warning("%s Trying the one before.", error)
                continue
            vectors: dict[str, Arrays] = {name: {} for name in VECTORS}
            for key, array in arrays.items():
                name, variable = key.split("/", 1)
                vectors[name][variable] = array
            return Checkpoint(_stored_model(note, path), vectors, Record(**note["record"]))
        if self._saved() or self.metrics_file.exists():
            raise InputError(f"{self.checkpoints} has no sound checkpoint left. Set another run_dir to start again.")
        return None

    def save(self, checkpoint: Checkpoint) -> None:
        arrays = {f"{name}/{key}": array for name, named in checkpoint.vectors.items() for key, array in named.items()}
        path = self.checkpoints / f"step-{checkpoint.record.step:09d}.npz"
        write_archive(path, arrays, _note(checkpoint.model) | {"record": asdict(checkpoint.record)})
        for old in [saved for saved in self._saved() if saved <= path][_KEPT_CHECKPOINTS:]:
            old.unlink()

    def write_config(self, config: Config) -> None:
        write_atomically(self.path / "config.yaml", config.to_yaml().encode())

    def write_metrics(self, metrics: dict[str, Any]) -> None:
        write_atomically(self.metrics_file, json.dumps({"version": 1, **metrics}, indent=2).encode() + b"\n")

    def write_weights(self, model: ModelConfig, weights: Arrays) -> None:
        write_archive(self.path / WEIGHTS_FILE, weights, _note(model))

    def list_skipped(self, messages: list[str]) -> None:
        if new := {" ".join(message.split()) for message in messages} - self._listed:
            self._listed |= new
            with self._skipped_file.open("a", encoding="utf-8", errors="replace") as file:
                file.writelines(line + "\n" for line in sorted(new))


def read_weights(init_from: str, task: str) -> tuple[ModelConfig, Arrays]:
    """The shipped weights, or those of a finished run."""
    folder = SHIPPED / task if init_from.lower() == SHIPPED_MODEL else Path(init_from).expanduser()
    path = (folder.parent if folder.is_file() else folder) / WEIGHTS_FILE
    if not path.is_file():
        raise InputError(f"init_from: there is no {path}. Give `{SHIPPED_MODEL}` or the folder of a finished run.")
    arrays, note = read_archive(path)
    return _stored_model(note, path), arrays


def _note(model: ModelConfig) -> dict[str, Any]:
    return {"task": model.task, "model": model.model_dump(mode="json")}


def _stored_model(note: dict[str, Any], path: Path) -> ModelConfig:
    try:
        return model_config_of(note["task"])(**note["model"])
    except (KeyError, pydantic.ValidationError):
        raise InputError(
            f"{path} has a model or features that this release does not know. Upgrade tablegraph."
        ) from None


def require_same_model(wanted: ModelConfig, stored: ModelConfig, where: str, remedy: str) -> None:
    """Only the settings that the config spells out must match; the others follow the stored model."""
    if wanted.task != stored.task:
        raise InputError(f"{where} has a model for `task: {stored.task}`, not for {wanted.task}. {remedy}")
    changed = [key for key in sorted(wanted.model_fields_set) if getattr(wanted, key) != getattr(stored, key)]
    if changed:
        differences = ", ".join(f"model.{key} is {getattr(stored, key)}, not {getattr(wanted, key)}" for key in changed)
        raise InputError(f"{where} has another model: {differences}. {remedy}")
