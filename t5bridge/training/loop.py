"""The training loop: every mixture and every objective goes through it."""

import logging
import math
import shutil
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from t5bridge.artifacts.manifest import Progress
from t5bridge.artifacts.run_folder import RunFolder
from t5bridge.config.settings import Settings
from t5bridge.models.vocabulary.tokenizer import load_tokenizer
from t5bridge.system.distributed import on_main_process
from t5bridge.system.progress import progress_bar
from t5bridge.system.subsampling import subsample
from t5bridge.tasks.sampling import WeightedTask
from t5bridge.training.allocators import release_freed_memory
from t5bridge.training.batches import Batches, token_count, tokenise
from t5bridge.training.best_model import Validation, Validator, keep_if_best, write_model
from t5bridge.training.budget import Plan
from t5bridge.training.checkpoints import (
    load_checkpoint,
    not_finite,
    save_checkpoint,
)
from t5bridge.training.hardware import Machine
from t5bridge.training.optimiser import schedule
from t5bridge.training.rounds import Rounds
from t5bridge.training.signals import stop_requests
from t5bridge.training.state import State
from t5bridge.training.step import Learner
from t5bridge.training.tracking import Tracker

logger = logging.getLogger(__name__)

_TYPICAL_EXAMPLES = 4000
_SECONDS_BETWEEN_CHECKPOINTS = 120
_SHARE_OF_CHECKPOINTS = 0.03  # of the time, for a model that takes long to write


class Trainer:
    """Trains from the run's starting model, or goes on from its checkpoint."""

    def __init__(
        self,
        run: RunFolder,
        settings: Settings,
        weighted_tasks: Sequence[WeightedTask],
        machine: Machine,
        validator: Validator,
        rounds: Rounds | None = None,
    ) -> None:
        self.run, self.settings, self.machine, self.validator = run, settings, machine, validator
        self.plan = Plan.of(settings, weighted_tasks)
        self._rounds, self._round = rounds, -1
        self._tokenizer = tokenizer = load_tokenizer(run.start)
        typical = (
            tokenise(part.task, example, tokenizer)
            for part in weighted_tasks
            for example in subsample(part.examples, math.ceil(_TYPICAL_EXAMPLES * part.share))
        )
        self.learner = Learner(run.start, tokenizer, typical, settings, machine)
        self.state = State()
        if run.checkpoint.exists():
            self.state = load_checkpoint(
                run.checkpoint, self.learner.network, self.learner.optimiser
            )
            if (progress := run.progress) and progress.step == self.state.step:
                self.state.checked_at = progress.checked_at  # a check follows its checkpoint
            logger.info(
                "Resuming after step %d (%d examples).", self.state.step, self.state.examples
            )
        self.batches = self._batches(weighted_tasks)
        self.tracker = Tracker(
            run, machine.accelerator, settings.hardware.trackers, self.state.step
        )
        self._saved_at, self._seconds_to_save = self.state.seconds, 0.0
        self._clocks = time.perf_counter(), time.process_time()

    def train(self) -> None:
        state, plan = self.state, self.plan
        logger.info("Training to %s on %s.", plan, self.machine)
        bar = progress_bar(shown=self.machine.index == 0)
        with closing(self), stop_requests() as stop, bar:
            row = bar.add_task("Training", total=1.0)
            # A stopped run may owe a check.
            if plan.check_is_due(state) or (self.settings.dev.at_start and state.step == 0):
                self._check()
            while plan.spent(state) < 1:
                if self._rounds:
                    self._follow(self._rounds)
                loss = self._step()
                must_stop, spent = self._keep_time(stop.is_set()), plan.spent(state)
                bar.update(row, completed=spent, description=f"Training, loss {loss:.2f}")
                if must_stop:
                    self._stop_early()
                elif plan.check_is_due(state):
                    self._check()
                elif self._checkpoint_is_due():
                    self._save()
                    logger.info("%.0f%%: step %d, loss %.3f.", 100 * spent, state.step, loss)
        self._report_too_long()

    def close(self) -> None:
        self.batches.close()
        self.tracker.close()

    def _batches(self, weighted_tasks: Sequence[WeightedTask]) -> Batches:
        learning, seed = self.settings.learning, self.settings.seed
        return Batches(
            weighted_tasks, self._tokenizer, learning, seed, self.state, self.plan.examples
        )

    def _follow(self, rounds: Rounds) -> None:
        """Draw from the examples of the round that the next step is in."""
        state = self.state
        if (number := state.examples // rounds.length) == self._round:
            return
        folder = self.run.cache / "translator"

        def model() -> Path:
            if state.step:
                self._save()  # a round that fails must not cost any training
            learned = self.learner.learned()
            on_main_process(lambda: write_model(self.run, learned, folder))
            return folder

        weighted_tasks = rounds.tasks(number, model)
        on_main_process(lambda: shutil.rmtree(folder, ignore_errors=True))
        if state.round != number:
            state.round, state.cursors = number, {}
        self.batches.close()
        self.batches, self._round = self._batches(weighted_tasks), number

    def _step(self) -> float:
        state = self.state
        pace = schedule(state.step, self.plan.spent(state), self.settings.learning)
        examples, random = self.batches.next(self.learner.decode)
        losses = self.learner.learn(examples, pace, random, self.batches.draw_ahead)
        state.step += 1
        state.tokens += sum(map(token_count, examples))
        loss = sum(losses.values()) / len(losses)
        if not math.isfinite(loss):
            raise not_finite(f"at step {state.step} the loss")
        self.tracker.record(state, rate=pace * self.settings.learning.rate, loss=losses)
        return loss

    def _keep_time(self, wants_to_stop: bool) -> bool:
        """Agree on the time, and on whether to stop, so that all processes act alike."""
        wall, cpu = self._clocks
        self._clocks = time.perf_counter(), time.process_time()
        seconds, cpu_seconds, stops = self.machine.total(
            self._clocks[0] - wall, self._clocks[1] - cpu, wants_to_stop
        )
        self.state.seconds += seconds / self.machine.count
        self.state.cpu_seconds += cpu_seconds
        return stops > 0

    def _check(self) -> None:
        self._save()  # a check that fails must not cost any training
        validation = self._offer(self.validator)
        self.tracker.record(self.state, dev=validation.scores)
        self.state.checked_at = self.state.examples
        if validation.merit is not None:
            logger.info("Dev score after %d examples: %.2f.", self.state.examples, validation.merit)
        self._save_progress()

    def _offer(self, validator: Validator) -> Validation:
        release_freed_memory()
        return keep_if_best(self.run, self.learner.learned(), self.state, validator)

    def _save(self) -> None:
        started = time.perf_counter()
        save_checkpoint(
            self.run.checkpoint, self.learner.network, self.learner.optimiser, self.state
        )
        self._save_progress()
        (seconds,) = self.machine.total(time.perf_counter() - started)
        self._saved_at, self._seconds_to_save = self.state.seconds, seconds / self.machine.count

    def _checkpoint_is_due(self) -> bool:
        if (minutes := self.settings.hardware.checkpoint_minutes) is not None:
            return self.state.seconds >= self._saved_at + 60 * minutes
        gap = max(_SECONDS_BETWEEN_CHECKPOINTS, self._seconds_to_save / _SHARE_OF_CHECKPOINTS)
        return self.state.seconds >= self._saved_at + gap

    def _save_progress(self) -> None:
        progress = Progress(
            **self.state.model_dump(exclude={"hardware"}), hardware=str(self.machine)
        )
        on_main_process(lambda: self.run.save(progress))

    def _stop_early(self) -> None:
        self._save()
        if self.state.checked_at is None:  # an unjudged model is better than none
            self._offer(lambda _: Validation(None, {}))
        self._report_too_long()
        logger.info("Stopped after step %d. Repeat the command to go on.", self.state.step)
        raise KeyboardInterrupt

    def _report_too_long(self) -> None:
        for task, count in self.state.too_long.items():
            logger.warning(
                "%s: left out %d examples longer than learning.max_tokens (%d).",
                *(task, count, self.settings.learning.max_tokens),
            )
