import numpy as np
import pytest
import torch
from torch.nn.utils.rnn import pad_sequence

from t5bridge.models.packing import Tokens, pack
from t5bridge.models.t5.packed import PackedT5
from t5bridge.models.t5.pretrained import load_model
from t5bridge.training.sampled_softmax import SoftmaxSampler

CPU = torch.device("cpu")


def random_examples(size):
    random = np.random.default_rng(0)

    def sequence():
        return [*random.integers(3, size, random.integers(1, 40)).tolist(), 1]

    return [Tokens(sequence(), [sequence() for _ in range(1 + n % 3)]) for n in range(9)]


def plain_loss(model, examples):
    pairs = [(source, target) for source, targets in examples for target in targets]
    sources = pad_sequence([torch.tensor(source) for source, _ in pairs], True)
    labels = pad_sequence([torch.tensor(target) for _, target in pairs], True, -100)
    return model(sources, attention_mask=sources > 0, labels=labels).loss


@pytest.mark.parametrize("recompute", [False, True])
@pytest.mark.parametrize("kind", ["t5", "flan", "mt5"])
def test_loss_and_gradients_equal_those_of_transformers(tiny_bases, kind, recompute):
    model = load_model(tiny_bases[kind])
    size = model.config.vocab_size
    examples = random_examples(size)
    expected = plain_loss(model, examples)
    expected.backward()

    network = PackedT5(load_model(tiny_bases[kind]), torch.arange(size) >= 100, recompute=recompute)
    loss = network(pack(examples, CPU)).mean()
    loss.backward()

    torch.testing.assert_close(loss, expected)
    for name, weight in network.named_parameters():
        wanted = model.get_parameter(name.replace(".learned", ".weight")).grad
        torch.testing.assert_close(weight.grad, wanted[100:] if "learned" in name else wanted)


def test_the_sampled_softmax_estimates_the_whole_one_without_bias(tiny_bases):
    model = load_model(tiny_bases["mt5"]).requires_grad_(False)
    size, examples = model.config.vocab_size, [Tokens([5, 6, 1], [[7, 8, 1]])]
    network, batch = PackedT5(model, torch.ones(size, dtype=torch.bool)), pack(examples, CPU)
    sampler, random = SoftmaxSampler(examples, size, 90), np.random.default_rng(0)
    shortlists = [sampler.sample(examples, random, CPU) for _ in range(200)]

    assert max(len(shortlist.ids) for shortlist in shortlists) <= 95 < size
    assert set(torch.cat([shortlist.ids for shortlist in shortlists]).tolist()) == set(range(size))
    estimate = torch.stack([network(batch, shortlist).exp() for shortlist in shortlists]).mean(0)
    torch.testing.assert_close(estimate, network(batch).exp(), rtol=0.05, atol=0)
