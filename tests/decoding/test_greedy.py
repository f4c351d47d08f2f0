import pytest
import torch

from t5bridge.decoding.beam_search import Goal, beam_search
from t5bridge.decoding.constraints import State, Trie
from t5bridge.decoding.greedy import greedy_search
from t5bridge.decoding.torch_steps import TorchSteps
from t5bridge.models.dualtkb.network import DualConfig, DualNetwork
from t5bridge.models.loading import load_network
from t5bridge.models.packing import Tokens, pack

SOURCES = [[7, 9, 12, 1], [7, 30, 1], [7, 5, 5, 8, 20, 21, 1]]
NODES = [[a, 1] for a in range(3, 9)] + [[a, b, 1] for a in range(3, 12) for b in range(3, 7)]


def small(kind):
    torch.manual_seed(0)
    shape = {"kind": kind, "width": 12, "layers": 2, "heads": 3, "teacher_forcing": 1}
    return DualNetwork(DualConfig(network=shape, pieces=40, path_prefixes=(7,))).eval()


@pytest.fixture(params=["t5", "flan", "gru-gru", "trans-trans"])
def network(request, tiny_bases):
    kind = request.param
    return load_network(tiny_bases[kind]) if kind in tiny_bases else small(kind)


def likelihoods(network, source, targets):
    losses = network(pack([Tokens(source, targets)], "cpu"))
    return [-part.sum().item() for part in losses.split(list(map(len, targets)))]


def test_writing_in_a_batch_takes_the_tokens_that_training_finds_likeliest(network):
    written = greedy_search(network, SOURCES, [3, 6, 4])
    goals = [Goal(source, limit, constraint=State()) for source, limit in enumerate([3, 6, 4])]
    searched = beam_search(TorchSteps(network, SOURCES), goals)
    for source, goal, tokens, ((best,), _) in zip(SOURCES, goals, written, searched, strict=True):
        assert len(tokens) == goal.limit or tokens[-1] == 1
        assert tokens == list(best.tokens)
        assert [best.score] == pytest.approx(likelihoods(network, source, [tokens]), abs=1e-3)


@pytest.mark.parametrize("width", [2, 12, 100])
def test_the_search_returns_exactly_the_top_of_the_full_ranking(network, width):
    goals = [Goal(source, 3, width, constraint=Trie(NODES)) for source in range(len(SOURCES))]
    found = beam_search(TorchSteps(network, SOURCES), goals)
    for source, (hypotheses, dropped) in zip(SOURCES, found, strict=True):
        sure = {NODES.index(list(h.tokens)): h.score for h in hypotheses if h.score > dropped}
        full = sorted(enumerate(likelihoods(network, source, NODES)), key=lambda pair: -pair[1])
        assert sure == pytest.approx(dict(full[: len(sure)]), abs=1e-3)
        assert (width == 100) == (len(sure) == len(NODES))
