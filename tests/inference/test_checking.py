import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from t5bridge import Triple
from t5bridge.inference.faithfulness.evidence import check_text
from t5bridge.inference.faithfulness.verifier import narrowed
from t5bridge.inference.mentions import MentionMatcher
from t5bridge.inference.parsing.merging import unify_names

BORN, PLACE = Triple("Alan_Bean", "birthDate", "1932-03-15"), Triple("Alan_Bean", "home", "Texas")


@pytest.mark.parametrize(
    ("name", "wording"),
    [
        ("1932-03-15", "March 15th, 1932"),
        ("1932-03-15", "15th of March 1932"),
        ("1932-03-15", "15 марта 1932"),
        ("1932-03-15", "15.03.1932"),
        ("1777539.0", "1,777,539"),
        ("1777539", "1 777 539"),
        ("1.20 (litres)", "1,2"),
        ("United States", "U.S."),
        ("Abel Hernández", "Abel Hernandez"),
        ("English language", "English"),
        ("Aarhus Airport", "Airport of Aarhus"),
        ("Madrid", "Мадриде"),
    ],
)
def test_a_name_is_found_however_it_is_worded(name, wording):
    text = f"so {wording} goes"
    start, end = MentionMatcher(text).span(name, 0)
    assert text[start:end] == wording


@pytest.mark.parametrize(
    ("name", "text"),
    [("1932-03-15", "16 March 1932"), ("15", "150"), ("United States", "tell us"), ("Oslo", "")],
)
def test_other_values_are_not_found(name, text):
    assert MentionMatcher(text).span(name, 0) is None


TEXTS = st.text("aAsU1 0.,-(é東²Я", max_size=30)


@given(TEXTS, TEXTS)
def test_any_text_can_be_searched(text, name):
    start, end = MentionMatcher(text).span(name, 0) or (0, 0)
    assert 0 <= start <= end <= len(text)
    assert all(phrase in text for phrase in check_text([Triple(name, "is", name)], text).invented)


def test_strings_show_what_is_left_out_and_made_up():
    assert not check_text([BORN, PLACE], "Alan Bean, of Texas, was born on 15 March 1932.").faults
    check = check_text([BORN, PLACE], "Alan Bean flew Apollo 12 from New York and lives in Texas.")
    assert check[:3] == ([BORN], ["Apollo 12", "New York"], [])
    assert (check.support, check.score) == ([0, 1], 1 / 3)


@pytest.mark.parametrize(
    ("triples", "text", "kind"),
    [
        ("Freezer B | temperature | -22", "Freezer B is kept at 22.", "missing"),
        ("Freezer B | temperature | 22", "Freezer B is kept at minus 22.", "missing"),
        ("Tablet | dose | 15 mg", "The dose of the tablet is 15 kg.", "missing"),
        ("Tablet | dose | 15 mg", "The dose of the tablet is 15.", "missing"),
        ("Hall | area | 40 (square metres)", "The hall's area is 40 metres.", "missing"),
        ("Firm | staff | 3", "The firm has 3 million staff.", "missing"),
        ("Ida | born | 1961-07", "Ida was born on 1 July 1961.", "invented"),
        ("Ida | born | 1961-07-04", "Ida was born on 7 April 1961.", "missing"),
        ("Graz | country | Austria", "Graz is in Australia.", "missing"),
        ("Ida Lund | mother | Eva Lund", "Ida Lund's mother is Eva.", "missing"),
        ("Paris Holm | home | Paris", "Paris Holm has a home.", "missing"),
        ("Club | league | Serie A", "The club plays in Serie B.", "missing"),
        ("Ida | mail | ida_l@firm.example", "Ida's mail is ida l@firm.example.", "missing"),
        ("Pump | model | XK-20/B", "The pump is an XK 20 B.", "missing"),
        ("Tide | length | 185", "Tide is 185 minutes long.", "invented"),
        ("Ida | home | Oslo", "Ida lives in Oslo, Oslo.", "repeated"),
        ("Ida | home | Oslo;Oslo | size | 9", "Ida lives in Oslo, Oslo of size 9.", "repeated"),
        ("Ida | home | Oslo", "Ida does not live in Oslo.", "unconfirmed"),
        ("Ida | home | Oslo", "Ida may move to Oslo.", "unconfirmed"),
    ],
)
def test_exact_evidence_finds_each_kind_of_fault(triples, text, kind):
    assert getattr(
        check_text([Triple(*t.split(" | ")) for t in triples.split(";")], text, "en"), kind
    )


@pytest.mark.parametrize(
    ("lang", "triples", "text"),
    [
        ("en", "Freezer B | temperature | -22", "Freezer B is kept at 22 below zero."),
        ("en", "Tablet | dose | 15 mg", "The dose of the tablet is 15 milligrams."),
        ("en", "Tide | lengthInMinutes | 185", "Tide is 185 minutes long."),
        ("en", "Firm | staff | 3000000", "The firm has 3 million staff."),
        ("en", "Ida | children | 2", "Ida has two children."),
        ("en", "Ida | nationality | Netherlands", "Ida is Dutch."),
        ("en", "Ida | home | Abilene,_Texas", "Ida lives in the Texas town of Abilene."),
        ("en", "Ida | home | Bergen", "Ida lives in Bergen, not in a village."),
        ("en", "Ida | home | Oslo", "Ida isn't young but lives in Oslo."),
        ("en", "Dogs | notAllowedIn | Oslo", "Dogs are not allowed in Oslo."),
        ("en", "Ida | wrote | Never_Again", "Never Again was written by Ida."),
        ("de", "Ulm | founded | 1181-03-02", "Die Stadt Ulm wurde am 2. März 1181 gegründet."),
    ],
)
def test_a_faithful_paraphrase_passes(lang, triples, text):
    check = check_text([Triple(*triples.split(" | "))], text, lang)
    assert (check.faults, check.score) == (0, 1)


def test_parsing_back_doubts_a_bare_mention(scripted):
    bridge = scripted(lambda task, _: "<S> Alan Bean <P> born <O> 1932-03-15")
    check = bridge.check([BORN, PLACE], "Alan Bean, born on 15 March 1932, saw Texas.")
    assert (check.missing, check.unconfirmed, check.support) == ([], [PLACE], [1, 0.5])


def test_the_command_judges_each_text_of_each_entry(cli, tiny_run, tmp_path):
    texts = ["Alan Bean's home is Texas.", "Alan Bean's home is Ohio."]
    file = tmp_path / "in.jsonl"
    file.write_text(json.dumps({"id": "a", "triples": [PLACE], "text": texts}))
    right, wrong = map(json.loads, cli("check", tiny_run, file, "--format=jsonl").out.splitlines())
    assert (right["id"], right["text"], right["missing"]) == ("a", texts[0], [])
    assert (wrong["support"], wrong["score"], wrong["invented"]) == ([0], 0, ["Ohio"])
    done = cli("check", tiny_run, file)
    assert f"0.00  a: {texts[1]}\n      missing: {PLACE}\n      invented: Ohio" in done.out
    assert "1 of 2 texts" in done.err
    file.write_text(json.dumps({"id": "b", "triples": [PLACE]}))
    assert "entry b has no text" in cli("check", tiny_run, file).err


def test_russian_names_are_judged_only_through_their_translations(scripted):
    graph = [Triple("Moscow", "country", "Russia"), Triple("Moscow", "founded", "1147")]
    assert check_text(graph, "Москва стоит в Польше.") == (
        [graph[1]],
        [],
        [],
        [],
        ["Moscow", "Russia"],
        [1, 0],
    )
    names = {"Moscow": "Москва", "Russia": "Россия"}
    bridge = scripted(lambda task, source: names.get(source, ""))
    assert bridge.check(graph, "Москва стоит в Польше с 1147.")[:2] == ([graph[0]], ["Польше"])
    assert bridge.check(graph, "Москва стоит в России с 1147.")[:2] == ([], [])


def test_the_check_reranks_candidates(scripted):
    texts = ["Alan Bean lives in Ohio.", "Alan Bean saw Texas.", "Alan Bean lives in Texas."]

    def script(task, source):
        parsed = "<S> Alan Bean <P> home <O> Texas" if source == texts[2] else ""
        return parsed if task.job == "parse" else texts

    for text, rerank in zip(texts, ["no", "strings", "parsing"], strict=True):
        assert scripted(script, rerank=rerank).generate([PLACE]) == text
    (record,) = scripted(script, rerank="no").generate_records([[PLACE]], check=True)
    assert (record["missing"], record["invented"]) == ([PLACE], ["Ohio"])


@pytest.mark.parametrize(
    ("value", "right", "wrong"),
    [
        ("5 mg/kg", "5 mg per kg", "5 mg/day"),
        ("50 km/h", "50 km per hour", "50 km/s"),
        ("10.1.12.3", "10.1.12.3", "10.11.2.3"),
        ("1-12", "1–12", "11-2"),
        ("+47 555 01 234", "+47 5550 1234", "+47 555 01 235"),
        ("ann@example.com", "ann@example.com", "jo-ann@example.com"),
        ("www.example.com/a", "www.example.com/a", "www.example.com/a-b"),
        ("XK-20/B", "XK-20/B", "old-XK-20/B"),
        ("1" * 32 + "2", "1" * 32 + "2", "1" * 33),
    ],
)
def test_a_value_that_only_looks_alike_is_missing(value, right, wrong):
    triples = [Triple("Acme", "has", value)]
    assert not check_text(triples, f"Acme has {right}.", "en").missing
    assert check_text(triples, f"Acme has {wrong}.", "en").missing == triples


@pytest.mark.parametrize(
    ("text", "support"),
    [
        ("Bob was not born on July 4, 1961 in Oslo.", 0),
        ("Bob was not born in Rome, Oslo or Bergen.", 0),
        ("Bob was not born in Rome, Oslo, New York, or Bergen.", 0),
        ("Bob was born neither in Rome, nor in Oslo.", 0),
        ("Bob was not born to Prof. Lund in Oslo.", 0),
        ("Bob is not in LA. Bob was born in Oslo.", 1),
        ("Though not born in Rome, Bob was born in Oslo in May or June.", 1),
    ],
)
def test_a_denial_reaches_to_the_end_of_its_clause(text, support):
    assert check_text([Triple("Bob", "born", "Oslo")], text, "en").support == [support]


def test_a_long_text_is_verified_where_it_states_the_triple():
    filler = "Acme is not big. " * 300
    text = MentionMatcher(f"{filler}Acme opened in Oslo. {filler}", "en")
    assert narrowed(text, Triple("Acme", "location", "Oslo")).text == "Acme opened in Oslo."


@pytest.mark.parametrize(
    ("one", "other", "count"), [("The Who", "WHO", 2), ("张伟", "章伟", 2), ("Tromsø", "TROMSO", 1)]
)
def test_only_spellings_of_one_name_are_merged(one, other, count):
    assert len(set(unify_names([Triple(name, "in", "Peru") for name in (one, other)]))) == count
