import pytest
import torch
from torch.nn.functional import normalize, one_hot

from t5bridge.config.settings import Network
from t5bridge.errors import InputError
from t5bridge.models.bert import load_bert, load_bert_tokenizer
from t5bridge.models.dualtkb.initialisation import write_dual_network
from t5bridge.models.dualtkb.layers import lower_frozen_bert
from t5bridge.models.dualtkb.network import DualConfig, DualNetwork, Narrowed
from t5bridge.models.dualtkb.writing import Targets, partly_forced
from t5bridge.models.loading import load_network
from t5bridge.models.packing import Tokens, pack
from t5bridge.models.precision import has_fast_int8
from t5bridge.models.t5.packed import Shortlist
from t5bridge.models.vocabulary.tokenizer import load_tokenizer
from t5bridge.tasks.registry import Registry


def small(kind, teacher_forcing=1.0):
    torch.manual_seed(0)
    shape = {"kind": kind, "width": 12, "layers": 2, "heads": 3, "teacher_forcing": teacher_forcing}
    sizes = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 2, "vocab_size": 40}
    bert = sizes | {"num_hidden_layers": 1} if kind == "bert-gru" else {}
    return DualNetwork(DualConfig(network=shape, pieces=40, path_prefixes=(7,), bert=bert)).eval()


def started(folder, bert, **shape):
    tasks = [Registry().tasks[name] for name in ("path-to-text", "text-to-path")]
    write_dual_network(folder / "start", Network(bert=str(bert), **shape), tasks, seed=0)
    return load_network(folder / "start"), load_tokenizer(folder / "start")


@pytest.mark.parametrize("kind", ["gru-gru", "bert-gru", "trans-trans"])
def test_full_teacher_forcing_at_once_learns_what_it_does_in_steps(kind):
    torch.manual_seed(1)

    def words():
        return [*torch.randint(9, 30, (int(torch.randint(1, 25, ())),)).tolist(), 1]

    examples = [
        Tokens([7 + n % 2, *words()], [words() for _ in range(1 + n % 3)]) for n in range(60)
    ]
    shortlist = Shortlist(torch.arange(1, 35), torch.rand(34))
    found = []
    for network in small(kind), small(kind, 1 - 1e-12):
        losses = network(pack(examples, "cpu"), shortlist)
        losses.mean().backward()
        found.append([losses, *(weight.grad for weight in network.parameters())])
    torch.testing.assert_close(*found, rtol=1e-3, atol=1e-5)


def test_each_prefix_trains_its_own_decoder_alone():
    network = small("gru-gru")
    network(pack([Tokens([7, 9, 1], [[4, 1]])], "cpu")).sum().backward()
    assert network.paths.bias.grad.any()
    assert not any(weight.grad.any() for weight in network.sentences.parameters())


@pytest.mark.parametrize(
    ("anchors", "expected"),
    [
        ("", "<S> cat <P> is <O> pet"),
        ("<S> <P> <O> </s>", "<S> cat dog <P> is <O>"),
    ],
)
def test_a_decoders_own_node_of_another_length_does_not_shift_the_marks(anchors, expected):
    truth, own = (
        ["<S>", "big", "dog", "<P>", "is", "<O>", "</s>"],
        ["<S>", "cat", "<P>", "is", "<O>", "pet", "</s>"],
    )
    pieces, fed = sorted({*truth, *own}), []

    class Writer:
        def advance(self, parents, tokens):
            fed.append(pieces[tokens.item()])
            return one_hot(torch.tensor([pieces.index(own[len(fed) - 1])]), len(pieces))

    targets = Targets(*torch.tensor([[0], [0], [len(truth)]]))
    labels = torch.tensor(list(map(pieces.index, truth)))
    is_anchor = torch.tensor([piece in anchors.split() for piece in pieces])
    list(partly_forced(Writer(), targets, labels, 0.0, is_anchor))
    assert " ".join(fed[1:]) == expected


def test_a_new_network_anchors_the_marks_and_the_end(tiny_bert, tmp_path):
    network, tokenizer = started(tmp_path, tiny_bert, kind="gru-gru")
    assert set(network.blueprint.anchors) == set(tokenizer.encode("<S> <P> <O>").ids)


def test_pieces_start_as_alike_as_they_are_in_bert(tiny_bert, tmp_path):
    network, tokenizer = started(tmp_path, tiny_bert, kind="trans-trans", width=16)
    pieces = load_bert_tokenizer(str(tiny_bert)).get_vocab()
    theirs = load_bert(str(tiny_bert)).get_input_embeddings().weight[list(pieces.values())]
    theirs = normalize(theirs - theirs.mean(0))
    ours = network.table[list(map(tokenizer.token_to_id, pieces))]
    torch.testing.assert_close(ours @ ours.T, theirs @ theirs.T, rtol=0, atol=1e-4)


def test_a_frozen_bert_learns_nothing_and_drops_nothing(tiny_bert, tmp_path):
    network, _ = started(tmp_path, tiny_bert, kind="bert-gru", freeze_bert=True, teacher_forcing=1)
    batch = pack([Tokens([7, 20, 21, 1], [[22, 1]])], "cpu")
    losses = network.train()(batch)
    losses.sum().backward()
    assert torch.equal(losses, network(batch))
    assert all(weight.grad is None for weight in network.encoder.pretrained.parameters())
    assert network.encoder.narrow.weight.grad.any()


@pytest.mark.skipif(not has_fast_int8(), reason="needs an x86 processor")
def test_a_frozen_bert_in_int8_gives_nearly_its_states_and_saves_its_weights(tiny_bert, tmp_path):
    network, _ = started(tmp_path, tiny_bert, kind="bert-gru", freeze_bert=True)
    tokens = torch.tensor([[0, 20, 21, 1]])
    states, weights = network.encoder(tokens, tokens < 0), network.state_dict()
    lower_frozen_bert(network, torch.int8)
    assert 0 < (network.encoder(tokens, tokens < 0) - states).abs().max() < 0.02
    torch.testing.assert_close(network.state_dict(), weights, rtol=0, atol=0)


def test_a_narrowed_network_scores_its_pieces_as_the_whole_one_does():
    network, pieces, row = small("gru-gru"), [0, 1, 9, 20, 33], torch.tensor([0])
    whole, narrowed = (each.begin([[7, 20, 1]]) for each in (network, Narrowed(network, pieces)))
    for place in 0, 3, 2:
        expected = whole.advance(row, torch.tensor([pieces[place]]))[:, pieces]
        torch.testing.assert_close(narrowed.advance(row, torch.tensor([place])), expected)


def test_bert_cannot_keep_more_layers_than_it_has(tiny_bert, tmp_path):
    with pytest.raises(InputError, match="has only 1"):
        started(tmp_path, tiny_bert, kind="bert-gru", bert_layers=2)
