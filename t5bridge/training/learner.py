"""A network with its optimiser: one step's lessons in, one update out."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import torch
from tokenizers import Tokenizer

from t5bridge.models.base import load_model
from t5bridge.models.packed_t5 import PackedT5
from t5bridge.models.packing import Tokens, pack
from t5bridge.models.vocabulary import foreign_alphabet, pieces_of
from t5bridge.settings import Settings
from t5bridge.training.batches import Lesson, share_out
from t5bridge.training.hardware import Machine
from t5bridge.training.optimiser import make_optimiser, peak_rates
from t5bridge.training.sampled_softmax import SoftmaxSampler


class Learner:
    def __init__(
        self,
        start: Path,
        tokenizer: Tokenizer,
        typical: Iterable[Tokens],
        settings: Settings,
        machine: Machine,
    ) -> None:
        learning, size = settings.learning, tokenizer.get_vocab_size()
        model = load_model(start)
        frozen = model.config.pretrained_rows if learning.freeze_old_rows else 0
        # An English base has a few Cyrillic pieces, which it knows no better than the new ones.
        pieces = enumerate(pieces_of(tokenizer))
        learns = [index >= frozen or bool(foreign_alphabet(piece)) for index, piece in pieces]
        self.network = PackedT5(
            model, torch.tensor(learns), learning.dropout, settings.hardware.gradient_checkpointing
        )
        rates = peak_rates(self.network, learning)
        self._spread = machine.spread(self.network)
        self.optimiser = make_optimiser(self.network, rates)
        self._softmax = SoftmaxSampler(typical, size) if learning.sample_softmax else None
        self._machine, self._passes = machine, settings.hardware.accumulation

    def learn(
        self, lessons: Sequence[Lesson], pace: float, random: np.random.Generator
    ) -> dict[str, float]:
        """Update at `pace` times the peak rate. Returns each task's mean loss per target token."""
        machine = self._machine
        step = [lesson.tokens for lesson in lessons]
        shortlist = self._softmax.sample(step, random, machine.device) if self._softmax else None
        torch.manual_seed(int(random.integers(2**31)) + machine.index)
        counts: Counter[str] = Counter()
        for task, tokens in lessons:
            counts[task] += tokens.target_count
        # Every token of the step weighs the same, however it is split. Processes are averaged.
        weight = machine.count / counts.total()

        sums = dict.fromkeys(counts, 0.0)
        shares = share_out(lessons, machine.count * self._passes)[machine.index :: machine.count]
        for number, share in enumerate(shares, 1):
            with machine.accumulating(self._spread, is_last=number == len(shares)):
                # With nothing to do, a process still joins the exchange of gradients.
                batch = pack([lesson.tokens for lesson in share or lessons[:1]], machine.device)
                with machine.autocast():
                    losses = self._spread(batch, shortlist)
                (losses.sum() * (weight if share else 0.0)).backward()
            per_token = iter(losses.tolist())
            for task, tokens in share:
                sums[task] += sum(next(per_token) for _ in range(tokens.target_count))

        for group in self.optimiser.param_groups:
            group["lr"] = pace * group["peak"]
        self.optimiser.step()
        self.optimiser.zero_grad()
        totals = zip(counts, machine.total(*sums.values()), strict=True)
        return {task: total / counts[task] for task, total in totals}
