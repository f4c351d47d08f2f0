from types import SimpleNamespace

from t5bridge import Triple, load
from t5bridge.unpaired.pairs import BackTranslator

MAKER = Triple("Pump_7", "maker", "Norvik")
POWER = Triple("Pump_7", "power", "40 kW")


def translator(run, monkeypatch, job, answers):
    """The real check, on outputs of our choosing."""
    bridge = load(run)
    monkeypatch.setattr(bridge, job, answers)
    return BackTranslator(bridge, "en", [MAKER, POWER])


def test_only_written_texts_that_pass_are_kept_and_they_teach_parsing(tiny_run, monkeypatch):
    texts = [
        "Norvik makes Pump 7, which draws 40 kW.",
        "Norvik makes Pump 7.",
        "Norvik makes Pump 7, which draws 45 kW.",
        "Norvik of Bergen makes Pump 7, which draws 40 kW.",
        "Norvik does not make Pump 7, which draws 40 kW.",
    ]
    generator = SimpleNamespace(answer=lambda task, graphs: texts, as_scored=str)
    (pair,) = translator(tiny_run, monkeypatch, "generator", generator).written(
        [(MAKER, POWER)] * 5
    )
    assert (pair.triples, pair.texts) == ((MAKER, POWER), (texts[0],))
    assert pair.teaches("parse")
    assert not pair.teaches("generate")


def test_only_parses_that_explain_their_text_are_kept_and_they_teach_generation(
    tiny_run, monkeypatch
):
    parses = {
        "Norvik makes Pump 7.": [MAKER, POWER],
        "Norvik makes Pump 7 in Bergen.": [MAKER],
        "Norvik makes Pump 7, a quiet unit that lasts for decades.": [MAKER],
        "Norvik makes Pump 8.": [MAKER],
        "It rained.": [],
    }
    parser = SimpleNamespace(
        answer=lambda task, texts, schema: [
            SimpleNamespace(text=text, triples=parses[text]) for text in texts
        ]
    )
    (pair,) = translator(tiny_run, monkeypatch, "parser", parser).parsed(parses)
    assert (pair.triples, pair.texts) == ((MAKER,), ("Norvik makes Pump 7.",))
    assert pair.only_for == ("generate",)


def test_a_model_that_verifies_has_the_last_word(tiny_run, monkeypatch):
    def verify(lang, claims, checks):
        return [
            check._replace(unconfirmed=[] if "makes" in text else list(triples))
            for (triples, text), check in zip(claims, checks, strict=True)
        ]

    texts = ["Norvik bought Pump 7.", "Norvik makes Pump 7."]
    bridge = load(tiny_run)
    bridge.generator = SimpleNamespace(answer=lambda task, graphs: texts, as_scored=str)
    monkeypatch.setattr(bridge.checker, "verify", verify)
    pairs = BackTranslator(bridge, "en", [MAKER]).written([(MAKER,)] * 2)
    assert [pair.texts for pair in pairs] == [("Norvik makes Pump 7.",)]
