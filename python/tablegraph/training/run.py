"""A run from start to finish. Whatever can be refused is refused before Keras loads."""

from __future__ import annotations

import logging
import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from typing import TYPE_CHECKING

from tablegraph.config import Config
from tablegraph.machine import core_count
from tablegraph.structure.features import Arrays
from tablegraph.training.backends import backend_name, open_backend, place_in_cluster
from tablegraph.training.batches import Tally
from tablegraph.training.loader import Loader
from tablegraph.training.memory import MemoryPlan, reuse_freed_memory
from tablegraph.training.mix import Mix
from tablegraph.training.monitor import summary
from tablegraph.training.run_folder import Checkpoint, RunFolder, read_weights, require_same_model
from tablegraph.training.structure.validation import load_validation
from tablegraph_data.atomic import write_atomically
from tablegraph_data.errors import InputError

if TYPE_CHECKING:
    from tablegraph.training.trainer import Trainer

_EXPORT_SAMPLES = 5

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

        memory = MemoryPlan(config, core_count())
        # A finished run needs no data to export, so its folder can move to another machine.
        data = Config().data if finished else config.data
        generator = Config().generator if finished else config.generator
        mix = Mix(data.train, generator)
        validation: list[Arrays] = []
        if folder:
            tally = Tally()
            count = _EXPORT_SAMPLES if finished else data.validation_tables
            validation = load_validation(Mix(data.validation, generator), count, memory.max_words, tally)
            folder.list_skipped(tally.skipped)
            if not finished:
                folder.write_config(config)

        reuse_freed_memory()
        backend = open_backend(memory.threads, memory.fast_kernels)
        from tablegraph.training.trainer import Trainer

        trainer = Trainer(config, backend, memory, folder)
        trainer.restore(checkpoint, start_weights)
        if not trainer.record.finished:
            streams = range(config.training.batches_per_step or workers * backend.replicas)
            if len(streams) < workers:
                raise InputError(f"training.batches_per_step is {len(streams)}; {workers} workers need one batch each.")
            resuming = f", resuming at step {trainer.record.step}" if trainer.record.step else ""
            logger.info("Training %s weights in %s%s.", f"{trainer.network.size:,}", config.run_dir, resuming)
            loader = Loader(mix, config, memory.max_words, memory.loaders)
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


def _settle_model(config: Config, checkpoint: Checkpoint | None) -> tuple[Config, Arrays | None]:
    """The config with the model of the checkpoint or of `init_from`, and the latter's weights."""
    if checkpoint:
        model, weights = checkpoint.model, None
        require_same_model(config.model, model, str(config.run_dir), "Undo the change, or set another run_dir.")
    elif config.init_from:
        model, weights = read_weights(config.init_from)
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


def _write_results(trainer: Trainer, folder: RunFolder, validation: list[Arrays], can_export: bool) -> None:
    best = trainer.named("best")
    folder.write_weights(trainer.config.model, best)
    if can_export:
        from tablegraph.training.export import export_model

        samples = validation[:: max(len(validation) // _EXPORT_SAMPLES, 1)][:_EXPORT_SAMPLES]
        write_atomically(folder.model_file, export_model(trainer.network, best, samples))
    metrics = summary(trainer.record)
    folder.write_metrics(metrics)
    logger.info(
        "%(steps)d steps on %(tables)d tables; %(repaired_boxes)d boxes repaired, "
        "%(skipped_examples)d examples skipped, %(windowed_tables)d tables cut into windows, "
        "%(non_finite_steps)d non-finite steps left out.",
        metrics,
    )
    if can_export:
        logger.info("Wrote %s, the model of step %d.", folder.model_file, trainer.record.best["step"])
    else:
        logger.info(
            "To export %s, run the same command on this folder with the TensorFlow backend.", folder.model_file.name
        )
