"""The training config: typed, and validated before any heavy library loads."""

from __future__ import annotations

import difflib
import typing
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import (
    BaseModel,
    BeforeValidator,
    Field,
    SerializeAsAny,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from tablegraph.models import TASKS
from tablegraph.settings import ModelConfig, Section, model_config_of
from tablegraph_data.errors import InputError, UsageError
from tablegraph_data.generator.settings import GeneratorConfig

SYNTHETIC, SHIPPED_MODEL = "synthetic", "shipped"
_PACKAGE = Path(__file__).parent
# A wheel holds the recipes inside the package; a checkout has them at its root.
_PACKAGED = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent.parent / "configs"


class SourceConfig(Section):
    source: str = Field(min_length=1)
    weight: float = Field(default=1.0, gt=0)
    level_conventions: bool = False

    @model_validator(mode="before")
    @classmethod
    def _from_short_forms(cls, value: Any) -> Any:
        """`my/tables` and `my/tables: 3` stand for the full form."""
        if isinstance(value, str | int):
            return {"source": value}
        if isinstance(value, dict) and len(value) == 1 and not value.keys() & cls.model_fields:
            return {"source": next(iter(value)), "weight": next(iter(value.values()))}
        return value


Sources = Annotated[
    list[SourceConfig],
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
    Field(min_length=1),
]


class DataConfig(Section):
    train: Sources = [SourceConfig(source=SYNTHETIC)]
    validation: Sources = [SourceConfig(source=SYNTHETIC)]
    validation_tables: int = Field(default=200, ge=1)
    augment: bool = True
    generated_pages: int = Field(default=6000, ge=1)  # a page costs far more to draw than to vary


class TrainingConfig(Section):
    max_steps: int | None = Field(default=None, ge=1)
    max_minutes: float | None = Field(default=None, gt=0)
    learning_rate: float = Field(default=4e-3, gt=0)
    weight_decay: float = Field(default=0.03, ge=0)
    warmup_steps: int = Field(default=50, ge=0)
    decay_share: float = Field(default=0.7, gt=0, le=1)
    batch_words: int = Field(default=1000, ge=1)
    batches_per_step: int | None = Field(default=None, ge=1)
    max_words: int = Field(default=192, ge=16)
    memory_mb: int = Field(default=3800, ge=1)
    checkpoint_steps: int = Field(default=500, ge=1)
    validation_steps: int = Field(default=1000, ge=1)
    log_steps: int = Field(default=50, ge=1)
    threads: int | None = Field(default=None, ge=1)
    loaders: int | None = Field(default=None, ge=1)
    damp_outliers: bool = False  # for the structure model: a table counts for less, the higher its loss
    loss_weights: dict[str, Annotated[float, Field(ge=0)]] = {}  # the others keep the task's defaults

    @model_validator(mode="after")
    def _has_an_end(self) -> TrainingConfig:
        if self.max_steps is None and self.max_minutes is None:
            raise ValueError("set max_steps or max_minutes, so that the run ends")
        return self


class Config(Section):
    version: Literal[1] = 1
    task: Literal["structure", "pages", "text"] = "structure"
    run_dir: Path = Path("runs/default")
    seed: int = Field(default=0, ge=0)
    init_from: str | None = None
    data: DataConfig = DataConfig()
    generator: GeneratorConfig = GeneratorConfig()
    model: SerializeAsAny[ModelConfig] = Field(default={}, validate_default=True)
    training: TrainingConfig = TrainingConfig(max_steps=5000)

    @field_validator("model", mode="before")
    @classmethod
    def _model_of_the_task(cls, model: Any, info: ValidationInfo) -> ModelConfig:
        return model_config_of(info.data.get("task", "structure")).model_validate(model)

    @field_validator("training")
    @classmethod
    def _losses_of_the_task(cls, training: TrainingConfig, info: ValidationInfo) -> TrainingConfig:
        known = model_config_of(info.data.get("task", "structure")).loss_weights
        if unknown := sorted(training.loss_weights.keys() - known):
            raise ValueError(f"loss_weights has `{unknown[0]}`, but this task's losses are {', '.join(known)}")
        return training

    def to_yaml(self) -> str:
        """Every setting, defaults included."""
        settings = self.model_dump(mode="json")
        settings["training"]["loss_weights"] = self.model.loss_weights | self.training.loss_weights
        return yaml.safe_dump(settings, sort_keys=False)


def load_config(path: str | Path, overrides: Sequence[str] = ()) -> Config:
    """Read a YAML file, or the packaged config of that name, and apply `KEY=VALUE` overrides."""
    path = _locate(Path(path))
    settings = _parse(path.read_bytes(), str(path)) or {}
    if not isinstance(settings, dict):
        raise InputError(f"{path}: expected settings such as `run_dir: runs/mine`, found {settings!r:.60}.")
    for override in overrides:
        _apply(settings, override)
    try:
        return Config.model_validate(settings)
    except ValidationError as error:
        raise InputError(
            "\n".join(f"{path}: {_explain(problem, settings.get('task'))}" for problem in error.errors())
        ) from None


def _locate(path: Path) -> Path:
    packaged = _PACKAGED / path.with_suffix(".yaml").name if path.name else _PACKAGED
    if not path.is_file() and path.parent in (Path(), Path("configs")) and packaged.is_file():
        return packaged
    if not path.is_file():
        names = ", ".join(sorted(config.stem for config in _PACKAGED.glob("*.yaml")))
        raise InputError(f"{path}: no such config file. Give a YAML file, or one of the packaged configs: {names}.")
    return path


class _Loader(yaml.SafeLoader):
    """PyYAML would let the second of two equal keys silently replace the first, with all its settings."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = [key.value for key, _ in node.value]
        for key, _ in node.value:
            if keys.count(key.value) > 1:
                raise yaml.MarkedYAMLError(problem=f"`{key.value}` is set twice", problem_mark=key.start_mark)
        return super().construct_mapping(node, deep)


def _parse(text: bytes | str, origin: str) -> Any:
    try:
        return yaml.load(text, _Loader)
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{origin} is not valid YAML: {error}") from None


def _apply(settings: dict[str, Any], override: str) -> None:
    key, equals, value = override.partition("=")
    if not equals or not key.strip():
        raise UsageError(f"--set {override}: expected KEY=VALUE, such as training.max_steps=100.")
    *sections, name = key.strip().split(".")
    for section in sections:
        if not isinstance(settings.get(section), dict):
            settings[section] = {}
        settings = settings[section]
    settings[name] = _parse(value, f"--set {override}")


def _known_keys(model: type[BaseModel], prefix: str = "") -> list[str]:
    keys = []
    for name, field in model.model_fields.items():
        keys.append(prefix + name)
        for inner in (field.annotation, *typing.get_args(field.annotation)):
            if isinstance(inner, type) and issubclass(inner, BaseModel):
                keys += _known_keys(inner, f"{prefix}{name}.")
    return keys


def _explain(problem: Any, task: Any) -> str:
    key = ".".join(part for part in problem["loc"] if isinstance(part, str))
    if problem["type"] == "extra_forbidden":
        known = _known_keys(Config) + _known_keys(model_config_of(task if task in TASKS else "structure"), "model.")
        misplaced = [other for other in known if other.rsplit(".")[-1] == problem["loc"][-1]]
        nearest = misplaced or difflib.get_close_matches(key.lower(), known, n=1, cutoff=0)
        return f"unknown key `{key}`. Did you mean `{nearest[0]}`?"
    if key == "version":
        return f"config version {problem['input']!r} is not one that this release reads. Upgrade tablegraph."
    message = f"`{key}` is {problem['input']!r:.80}: {problem['msg'].removeprefix('Value error, ')}."
    if problem["type"] == "literal_error":
        choices = problem["ctx"]["expected"].split("'")[1::2]
        for choice in difflib.get_close_matches(str(problem["input"]).lower(), choices, n=1):
            message += f" Did you mean `{choice}`?"
    return message
