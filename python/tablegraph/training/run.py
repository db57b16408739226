"""A run from start to finish. Whatever can be refused is refused before Keras loads."""

from __future__ import annotations

import logging
import signal
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from tablegraph.arrays import Arrays
from tablegraph.config import Config, DataConfig
from tablegraph.machine import core_count
from tablegraph.training.backends import Backend, backend_name, open_backend, place_in_cluster
from tablegraph.training.loader import Loader
from tablegraph.training.memory import MemoryPlan, reuse_freed_memory
from tablegraph.training.mix import Mix
from tablegraph.training.monitor import summary
from tablegraph.training.run_folder import KERAS_FILE, Checkpoint, RunFolder, read_weights, require_same_model
from tablegraph.training.task import Tally, Task, open_task
from tablegraph.training.validation import ValidationSet, load_validation
from tablegraph_data.atomic import write_atomically
from tablegraph_data.errors import InputError

if TYPE_CHECKING:
    from tablegraph.training.trainer import Trainer

_EXPORT_SAMPLES = 5
_ACCELERATED_BATCH_FACTOR = 4  # a GPU takes hardly longer over a batch this much larger

logger = logging.getLogger(__name__)


def train(config: Config) -> int:
    """Train or resume, and return the exit status: 0, or 128 plus the number of the signal that stopped it."""
    can_export = backend_name() == "tensorflow"
    worker, workers = place_in_cluster()
    with ExitStack() as cleanup:
        folder = cleanup.enter_context(closing(RunFolder(config.run_dir))) if worker == 0 else None
        checkpoint = folder.newest_checkpoint() if folder else None
        config, start_weights = _settle_model(config, checkpoint)
        finished = checkpoint is not None and checkpoint.record.finished
        is_complete = (
            finished and folder and folder.metrics_file.exists() and (folder.model_file.exists() or not can_export)
        )
        if is_complete:
            logger.info("%s is finished. To train on, set init_from to it and choose a new run_dir.", config.run_dir)
            if workers == 1:
                return 0

        if finished:  # it needs no data to export, so its folder can move to another machine
            data = DataConfig(validation_tables=_EXPORT_SAMPLES)
            config = config.model_copy(update={"data": data, "generator": Config().generator})
        task, memory = _planned(config, accelerated=False)
        mix = Mix(config.data.train, task.open_source)
        validation = _load_validation(task, folder) if folder else {}

        reuse_freed_memory()
        backend = open_backend(memory.threads, memory.fast_kernels)
        if backend.accelerator:  # which only the backend can tell, and that needs a plan to open
            task, memory = _planned(config, accelerated=True)
        memory.warn_of_shortage()
        if folder and not finished:
            folder.write_config(task.config)
        from tablegraph.training.trainer import Trainer

        trainer = Trainer(task, backend, memory, folder)
        trainer.restore(checkpoint, start_weights)
        if not trainer.record.finished:
            streams = range(config.training.batches_per_step or workers * backend.replicas)
            if len(streams) < workers:
                raise InputError(f"training.batches_per_step is {len(streams)}; {workers} workers need one batch each.")
            resuming = f", resuming at step {trainer.record.step}" if trainer.record.step else ""
            size = f"{trainer.network.size:,}"
            logger.info("Training %s weights on %s in %s%s.", size, _devices(backend), config.run_dir, resuming)
            loader = Loader(task, mix, memory.loaders)
            with closing(loader), _caught_signal() as received:
                steps = loader.steps(streams[worker::workers], trainer.record.step)
                try:
                    trainer.run(steps, validation, lambda: bool(received()))
                except InputError:
                    if not received():  # a signal to the whole process group ends the loaders too
                        raise
            if not trainer.record.finished:
                logger.info("Stopped and saved at step %d. The same command resumes.", trainer.record.step)
                return 128 + (received() or signal.SIGTERM)
        if folder and not is_complete:
            _write_results(trainer, folder, validation, can_export)
    return 0


def _load_validation(task: Task, folder: RunFolder) -> ValidationSet:
    data, tally = task.config.data, Tally()
    validation = load_validation(task, Mix(data.validation, task.open_source), data.validation_tables, tally)
    folder.list_skipped(tally.skipped)
    return validation


def _planned(config: Config, accelerated: bool) -> tuple[Task, MemoryPlan]:
    """The task, fitted to its memory. An accelerator gets a larger batch, unless the config sets one."""
    if accelerated and "batch_words" not in config.training.model_fields_set:
        larger = {"batch_words": _ACCELERATED_BATCH_FACTOR * config.training.batch_words}
        config = config.model_copy(update={"training": config.training.model_copy(update=larger)})
    task = open_task(config)
    memory = MemoryPlan(task, core_count(), accelerated)
    task.max_words = memory.max_words
    return task, memory


def _devices(backend: Backend) -> str:
    name = backend.accelerator or "the CPU"
    return f"{backend.replicas} x {name}" if backend.accelerator and backend.replicas > 1 else name


def _settle_model(config: Config, checkpoint: Checkpoint | None) -> tuple[Config, Arrays | None]:
    """The config with the model of the checkpoint or of `init_from`, and the latter's weights."""
    if checkpoint:
        model, weights = checkpoint.model, None
        require_same_model(config.model, model, str(config.run_dir), "Undo the change, or set another run_dir.")
    elif config.init_from:
        model, weights = read_weights(config.init_from, config.task)
        wanted = config.model.model_dump(exclude_unset=True)
        if model.task == config.task and wanted.get("feature_version", 0) > model.feature_version:
            model = model.model_copy(update=wanted)  # the weights grow into the newer model
        require_same_model(config.model, model, f"init_from ({config.init_from})", "Leave those settings out.")
    else:
        return config, None
    return config.model_copy(update={"model": model}), weights


@contextmanager
def _caught_signal() -> Iterator[Callable[[], int]]:
    """Yields a function that gives the number of the signal received so far, or 0."""
    received = [0]
    numbers = (signal.SIGINT, signal.SIGTERM)
    previous = [signal.signal(number, lambda number, _: received.append(number)) for number in numbers]
    try:
        yield lambda: received[-1]
    finally:
        for number, handler in zip(numbers, previous, strict=True):
            signal.signal(number, handler or signal.SIG_DFL)


def _write_results(trainer: Trainer, folder: RunFolder, validation: ValidationSet, can_export: bool) -> None:
    best, noun = trainer.named("best"), trainer.task.noun
    folder.write_weights(trainer.config.model, best)
    trainer.network.assign(best)
    with tempfile.TemporaryDirectory() as scratch:  # Keras writes only to a name of its own kind, and not atomically
        trainer.network.network.save(Path(scratch, KERAS_FILE))
        write_atomically(folder.path / KERAS_FILE, Path(scratch, KERAS_FILE).read_bytes())
    if can_export:
        from tablegraph.training.export import export_model

        examples = [example for own in validation.values() for example in own]
        samples = examples[:: max(len(examples) // _EXPORT_SAMPLES, 1)][:_EXPORT_SAMPLES]
        write_atomically(folder.model_file, export_model(trainer.network, samples))
    metrics = summary(trainer.record, noun)
    folder.write_metrics(metrics)
    logger.info(
        f"%(steps)d steps on %({noun})d {noun}; %(repaired_boxes)d boxes repaired, "
        f"%(skipped_examples)d examples skipped, %(windowed_{noun})d {noun} cut into windows, "
        "%(non_finite_steps)d non-finite steps left out.",
        metrics,
    )
    if can_export:
        logger.info("Wrote %s, the model of step %d.", folder.model_file, trainer.record.best["step"])
    else:
        logger.info(
            "To export %s, run the same command on this folder with the TensorFlow backend.", folder.model_file.name
        )
