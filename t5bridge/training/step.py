"""A network with its optimiser: one step's lessons in, one update out."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer

from t5bridge.config.settings import Settings
from t5bridge.decoding.greedy import greedy_search
from t5bridge.models.adapters import Adapter
from t5bridge.models.dualtkb.layers import lower_frozen_bert
from t5bridge.models.dualtkb.network import DualNetwork, Narrowed
from t5bridge.models.loading import load_network
from t5bridge.models.packing import Tokens, pack
from t5bridge.models.t5.low_rank import lower_frozen_weights
from t5bridge.models.t5.packed import PackedT5
from t5bridge.system.distributed import is_main_process, map_shared
from t5bridge.training.batches import TokenisedExample, share_out
from t5bridge.training.checkpoints import whole_weights
from t5bridge.training.hardware import Machine
from t5bridge.training.optimiser import make_optimiser, peak_rates
from t5bridge.training.sampled_softmax import SoftmaxSampler


class Learner:
    """Takes the optimiser's steps."""

    def __init__(
        self,
        start: Path,
        tokenizer: Tokenizer,
        typical: Iterable[Tokens],
        settings: Settings,
        machine: Machine,
    ) -> None:
        learning, size = settings.learning, tokenizer.get_vocab_size()
        self.network = load_network(start, learning, settings.hardware.gradient_checkpointing)
        rates = peak_rates(self.network, learning)
        lower_frozen_weights(self.network, machine.frozen_dtype)
        lower_frozen_bert(self.network, machine.frozen_dtype)
        self._spread = machine.spread(self.network)
        self.optimiser = make_optimiser(self.network, rates)
        self._softmax = None
        if learning.sample_softmax:
            self._softmax = SoftmaxSampler(typical, size, learning.softmax_pieces)
        self._is_adapter = bool(learning.adapter_rank)
        self._machine, self._passes = machine, settings.hardware.accumulation

    def learned(self) -> Mapping[str, torch.Tensor] | Adapter:
        """The weights as transformers loads them, or else the adapter. Every process must ask,
        and only the first gets them."""
        weights = whole_weights(self.network)
        if not is_main_process():
            return {}
        if isinstance(self.network, PackedT5) and self._is_adapter:
            arrays = {name: weight.numpy() for name, weight in weights.items()}
            return Adapter.of(arrays, self.network.shared.learned_ids)
        return self.network.as_saved(weights)

    def decode(self, sources: Sequence[list[int]], limits: Sequence[int]) -> list[list[int]]:
        """Greedy outputs, for back-translation. Every process must ask, and gets them all."""

        def work(share: Sequence[int]) -> list[list[int]]:
            asked = [sources[i] for i in share], [limits[i] for i in share]
            if not (isinstance(self.network, DualNetwork) and self._softmax):
                return greedy_search(self.network, *asked)
            pieces = self._softmax.likely(sources)
            found = greedy_search(Narrowed(self.network, pieces), *asked)
            return [[pieces[place] for place in output] for output in found]

        sharded: list[Any] = [part for part in self.network.modules() if hasattr(part, "unshard")]
        for part in sharded:
            part.unshard()
        self.network.eval()
        with self._machine.autocast():
            outputs = map_shared(work, range(len(sources)))
        self.network.train()
        for part in sharded:
            part.reshard()
        return outputs

    def learn(
        self,
        examples: Sequence[TokenisedExample],
        pace: float,
        random: np.random.Generator,
        before_backward: Callable[[], None] = lambda: None,
    ) -> dict[str, float]:
        """Update at `pace` times the peak rate. Returns each task's mean loss per target token.

        A thread that `before_backward` starts has Python to itself, for torch lets go of it then.
        """
        machine = self._machine
        step = [example.tokens for example in examples]
        shortlist = self._softmax.sample(step, random, machine.device) if self._softmax else None
        torch.manual_seed(int(random.integers(2**31)) + machine.index)
        counts: dict[str, float] = defaultdict(float)
        for example in examples:
            counts[example.task] += sum(example.token_weights)
        # A token weighs the same, however the step is split. Processes are averaged.
        weight = machine.count / sum(counts.values())

        sums = dict.fromkeys(counts, 0.0)
        shares = share_out(examples, machine.count * self._passes)[machine.index :: machine.count]
        for number, share in enumerate(shares, 1):
            with machine.accumulating(self._spread, is_last=number == len(shares)):
                # With nothing to do, a process still joins the exchange of gradients.
                taken = share or examples[:1]
                batch = pack([example.tokens for example in taken], machine.device)
                weights = [each for example in taken for each in example.token_weights]
                with machine.autocast():
                    losses = self._spread(batch, shortlist)
                losses = losses * torch.tensor(weights, device=machine.device)
                if number == 1:
                    before_backward()
                (losses.sum() * (weight if share else 0.0)).backward()
            per_token = iter(losses.tolist())
            for task, tokens, _ in share:
                sums[task] += sum(next(per_token) for _ in range(tokens.target_count))

        for group in self.optimiser.param_groups:
            group["lr"] = pace * group["peak"]
        self.optimiser.step()
        self.optimiser.zero_grad()
        totals = zip(counts, machine.total(*sums.values()), strict=True)
        return {task: total / counts[task] for task, total in totals}
