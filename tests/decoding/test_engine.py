import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from t5bridge import Bridge, InputError, finetune, load
from t5bridge.artifacts.records import Records
from t5bridge.artifacts.run_folder import RunFolder
from t5bridge.decoding.engine import SearchRequest
from t5bridge.decoding.onnx import preparation
from t5bridge.decoding.onnx.network import OnnxT5
from t5bridge.decoding.shortlist import SourcePieces
from t5bridge.models.int8 import quantise
from t5bridge.models.vocabulary.tokenizer import load_tokenizer

LIDA = [("Lida", "country", "Belarus")]
SOURCE = "<S> Lida <P> country <O> Belarus <S> Lida <P> river <O> the river of the city"


def asking(task, sources):
    return [SearchRequest(task, source) for source in sources]


def preparations(run):
    return sorted(path.name for path in (run / "cache").glob("*prepared-*"))


def retrain(model):
    weights = load_file(model / "model.safetensors")
    save_file({name: 1.01 * each for name, each in weights.items()}, model / "model.safetensors")


@pytest.fixture(scope="module", params=["t5", "flan", "mt5"])
def untrained(request, tiny_bases, tiny_settings, tmp_path_factory):
    settings = {key: value for key, value in tiny_settings.items() if key != "scratch"}
    out = tmp_path_factory.mktemp("untrained") / "run"
    finetune("monolingual", base=tiny_bases[request.param], examples=8, settings=settings, out=out)
    return out


@pytest.mark.parametrize(("precision", "tolerance"), [("float32", 1e-3), ("int8", 0.15)])
def test_the_steps_have_the_probabilities_of_transformers(untrained, precision, tolerance):
    bridge = load(untrained, precision=precision, shortlist=False, beams=3, margin=50)
    task = bridge.bundle.task("generate")
    tokenizer = AutoTokenizer.from_pretrained(bridge.bundle.model)
    model = AutoModelForSeq2SeqLM.from_pretrained(bridge.bundle.model)
    long = "Lida is a city in Belarus. " * 10  # beyond the last bucket of positions
    requests = [
        SearchRequest(task, SOURCE, 12),
        SearchRequest(task, "river", 5),
        SearchRequest(task, long, choices=("the river", "a city"), start=long),
    ]
    for request, candidates in zip(requests, bridge.engine.search(requests), strict=True):
        assert len(candidates) == (len(request.choices) or 3)
        source, start = tokenizer.encode(request.prompt), tokenizer.encode(request.start)[:-1]
        for candidate in candidates:
            target = torch.tensor([start + tokenizer.convert_tokens_to_ids(list(candidate.pieces))])
            scores = model(torch.tensor([source]), labels=target).logits[0].log_softmax(-1)
            expected = scores.gather(1, target.T).flatten().tolist()[len(start) :]
            assert candidate.token_log_probabilities == pytest.approx(expected, abs=tolerance)


def test_int8_sums_cannot_saturate_on_a_processor_without_vnni():
    weights = np.random.default_rng(0).choice([-1.0, 0.997, 1.0, 0.31], (200, 64)).astype("f")
    integers, units = quantise(weights)
    assert np.abs(255 * integers.astype(int).reshape(200, -1, 2).sum(-1)).max() < 2**15
    assert np.abs(integers * units[:, None] - weights).max() < 0.008


def test_an_output_is_the_same_to_the_last_bit_in_any_batch_and_any_thread(run_copy, monkeypatch):
    monkeypatch.setattr("t5bridge.decoding.shortlist._COMMON", 0)  # so that sources add pieces
    bridge = load(run_copy, beams=4, margin=3, threads=1)
    sources = [f"<S> Ward {n} <P> city <O> {'Lida Tórshavn ' * (n * n % 23)}" for n in range(14)]
    requests = asking(bridge.bundle.task("generate"), sources)
    requests += [requests[3]._replace(start="Ward 3", beams=9), requests[3]._replace(beams=1)]
    requests += asking(bridge.bundle.task("translate"), ["The river.", "Lida"])
    alone = [bridge.engine.search([request])[0] for request in requests]
    assert bridge.engine.search(requests) == alone
    assert (
        load(run_copy, beams=4, margin=3, threads=3, batch_size=1).engine.search(requests) == alone
    )
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(bridge.engine.search, [requests] * 3)) == [alone] * 3


def test_requests_with_one_source_are_encoded_once(tiny_run, monkeypatch):
    def encode(network, sources, space):
        encoded.extend(sources)
        return original(network, sources, space)

    encoded, original, bridge = [], OnnxT5.encode, load(tiny_run)
    monkeypatch.setattr(OnnxT5, "encode", encode)
    task = bridge.bundle.task("generate")
    bridge.engine.search([SearchRequest(task, SOURCE, start=word) for word in ("The", "A city")])
    assert len(encoded) == 1


def test_a_gpu_that_is_absent_is_named(tiny_run, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(InputError, match="finds no GPU"):
        load(tiny_run, device="cuda").generate(LIDA)


def test_an_untrained_model_stops_at_a_length_that_its_own_source_sets(untrained):
    bridge = load(untrained, max_tokens=384, max_ratio=0.5, beams=1)
    task = bridge.bundle.task("generate")
    together = bridge.engine.search(asking(task, ["river", "river " * 80]))
    assert together[0][0].text == bridge.engine.search(asking(task, ["river"]))[0][0].text
    assert together[0][0].tokens <= 16 + 0.5 * 32


def test_a_request_may_set_its_own_limit(untrained):
    bridge = load(untrained, beams=1)
    task = bridge.bundle.task("generate")
    found = bridge.engine.search([SearchRequest(task, SOURCE, limit) for limit in (5, 2)])
    assert [own[0].tokens for own in found] == [5, 2]


def test_the_runs_beam_and_lengths_apply_and_hitting_the_limit_is_reported(tiny_run, caplog):
    task = RunFolder(tiny_run).bundle.task("generate")
    assert len(load(tiny_run, beams=3, margin=50).engine.search(asking(task, [SOURCE]))[0]) == 3
    sources = [" ".join([SOURCE] * 2), SOURCE]
    found = load(tiny_run, beams=8, length_penalty=5, margin=50).engine.search(
        asking(task, sources)
    )
    assert 20 < max(each.tokens for own in found for each in own) <= 40
    load(tiny_run, max_tokens=2).generate([LIDA, LIDA])
    assert "outputs stopped at the length limit" in caplog.text
    assert caplog.text.strip().endswith(": 2")


@pytest.mark.parametrize("written", ["Synthetic oil", "pneumonia", "Pneumonia (Tórshavn)", "東京"])
def test_the_shortlist_lets_any_word_of_the_source_be_written(tiny_run, written):
    tokenizer = load_tokenizer(tiny_run / "model")
    source = "A synthetic-oil 'PNEUMONIA', in Tórshavn/東京 (tórshavn)."
    own = SourcePieces(tokenizer).beyond(frozenset({1, tokenizer.token_to_id(")")}), source)
    assert set(tokenizer.encode(written).ids) <= {1, tokenizer.token_to_id(")"), *own}


def test_the_shortlist_narrows_the_output_and_its_absence_is_an_error(run_copy, monkeypatch):
    monkeypatch.setattr("t5bridge.decoding.shortlist._COMMON", 0)
    run, task = Records(run_copy), RunFolder(run_copy).bundle.task("generate")
    run.write("pieces", run.read("pieces") | {"targets": {task.name: "▁"}})
    narrow, whole = (
        load(run_copy, shortlist=shortlist).engine.search(asking(task, ["7"]))[0][0].text
        for shortlist in (True, False)
    )
    assert set(narrow.lower()) <= set("(7 <extra_id_0> <s> <p> <o>")
    assert narrow != whole
    with pytest.raises(InputError, match="has no shortlist"):
        load(run_copy, shortlist=True).generate(LIDA, "ru")


def test_the_longest_input_fits_and_the_next_does_not(tiny_run):
    bridge = load(tiny_run)
    task, tokenizer = (
        bridge.bundle.task("parse"),
        AutoTokenizer.from_pretrained(bridge.bundle.model),
    )
    room = 512 - len(tokenizer.encode(task.prompt("東")))
    assert bridge.engine.fits(SearchRequest(task, "東" + "\x01" * room))
    assert not bridge.engine.fits(SearchRequest(task, "東" + "\x01" * (room + 1)))


def test_graphs_are_prepared_once_follow_their_weights_and_replace_stale_ones(run_copy):
    load(run_copy)
    assert not preparations(run_copy)
    with ThreadPoolExecutor(3) as pool:
        assert len(set(pool.map(lambda _: load(run_copy).generate(LIDA), range(3)))) == 1
    (first,) = preparations(run_copy)

    candidate = shutil.copytree(run_copy / "model", run_copy / "cache/candidate")
    retrain(candidate)
    Bridge.open(replace(RunFolder(run_copy).bundle, model=candidate)).generate(LIDA)
    both = preparations(run_copy)
    assert len(both) == 2
    (candidate / "model.safetensors").replace(run_copy / "model/model.safetensors")
    load(run_copy).generate(LIDA)
    assert preparations(run_copy) == both

    retrain(run_copy / "model")
    load(run_copy).generate(LIDA)
    (last,) = preparations(run_copy)
    assert last != first and last not in both


def test_a_read_only_run_is_prepared_in_the_users_cache(run_copy, tmp_path, monkeypatch):
    def refuse(path):  # permissions would not bind a test that runs as root
        raise PermissionError(path)

    monkeypatch.setattr(preparation, "FileLock", refuse)
    monkeypatch.setenv("T5BRIDGE_CACHE", str(tmp_path / "own"))
    load(run_copy).generate(LIDA)
    assert not preparations(run_copy)
    assert list(tmp_path.glob("own/prepared-*/decoder.onnx"))


def test_damaged_weights_are_named(run_copy):
    (run_copy / "model/model.safetensors").write_bytes(b"half")
    with pytest.raises(InputError, match="model"):
        load(run_copy).generate(LIDA)
