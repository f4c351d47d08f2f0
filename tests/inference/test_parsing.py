import math

import pytest

from t5bridge import InputError, Triple
from t5bridge.inference.engine import Candidate
from t5bridge.inference.lexicon import Lexicon
from t5bridge.inference.roles import Roles, roles_of
from t5bridge.models.run_folder import RunFolder
from t5bridge.triples.linear import linearise
from t5bridge.triples.names import NameBook

TRAINING = [
    Triple("Alan_Bean", "birthPlace", "Wheeler,_Texas"),
    Triple("Alan_Bean", "status", '"Retired"'),
    Triple("Andra_(singer)", "notableWork", "Niciodată"),
]


def said(*lines):
    return linearise(Triple(*line.split(" | ")) for line in lines)


@pytest.fixture
def parser(scripted, run_copy):
    """A scripted run that was trained on `TRAINING`."""
    book, run = NameBook.of(TRAINING), RunFolder(run_copy)
    run.write("names", {name: getattr(book, name) for name in book.__slots__})
    run.write("roles", roles_of(TRAINING))
    return lambda script, **decoding: scripted(script, run=run_copy, **decoding)


@pytest.mark.parametrize(
    ("text", "written", "expected"),
    [
        ("", "Andra | notable works | Niciodata", "Andra_(singer) | notableWork | Niciodată"),
        ("", "Wheeler Texas | birth place | Ada", "Ada | birthPlace | Wheeler,_Texas"),
        ("", "1815-12-10 | birth date | Ada", "Ada | birthDate | 1815-12-10"),
        ("on 30th May 1996", "Ada | birth date | 1996-03-30", "Ada | birthDate | 1996-05-30"),
        ("Ada King in Kent", "Kent | home | Kent", "Ada_King | home | Kent"),
        ("Łódź and 東京", "Lodz | twin | Dongjing", "Łódź | twin | 東京"),
    ],
)
def test_slips_are_mended(parser, text, written, expected):
    assert list(map(str, parser(said(written)).parse(f"We read of {text}."))) == [expected]


def test_repeats_go_and_malformed_triples_are_counted(parser, caplog):
    output = said("Oslo | country | Norway", "Oslo | country | Norway", "Oslo | is | Oslo")
    output += " <S> Oslo <P> country <S> Oslo <P> motto <O> old <O> new"
    assert parser(output).parse("Oslo is in Norway.") == [("Oslo", "country", "Norway")]
    assert "malformed triples left out: 2" in caplog.text
    assert "their subject is their object: 1" in caplog.text


def test_the_last_triple_of_a_cut_output_is_not_trusted(parser, caplog):
    cut = Candidate(said("Oslo | founded | 1048", "Oslo | country | Nor"), 0, finished=False)
    assert parser(cut).parse("Oslo, 1048, Norway.") == [("Oslo", "founded", "1048")]
    assert "length limit" in caplog.text


def test_the_candidate_that_explains_the_text_wins_with_confidences_and_spans(parser):
    first, second = "Oslo | country | Norway", "Oslo | founded | 1048"
    script = [
        Candidate(said(first), math.log(0.36)),
        Candidate(said(first, second), math.log(0.24)),
    ]
    (record,) = parser(script).parse_records("Oslo, in Norway, dates from 1048.")
    assert list(map(str, record["triples"])) == [first, second]
    assert record["confidences"] == [0.7, 0.28]  # votes of 1 and 0.4, times 0.24 ** (1 / 4)
    assert record["spans"] == [((0, 4), (9, 15)), ((0, 4), (28, 32))]
    assert len(parser(script).parse("Oslo, in Norway, dates from 1048.", min_confidence=0.5)) == 1


def test_a_long_document_is_parsed_in_pieces_and_merged(parser):
    def script(task, source):
        return said("Oslo | country | Norway", *["Bergen | rain | Heavy"] * ("Bergen" in source))

    text = "Oslo is in Norway. " * 60 + "It rains in Bergen."
    (record,) = parser(script).parse_records([text])
    assert [triple.subject for triple in record["triples"]] == ["Oslo", "Bergen"]
    (start, end), no_span = record["spans"][1]
    assert (text[start:end], no_span) == ("Bergen", None)


def test_output_is_held_to_a_schema_in_its_own_spelling(parser, tmp_path, caplog):
    bridge = parser(
        said("Ada | birth place | London", "Ada | born | 1815", "Ada | spouse | William")
    )
    relations = tmp_path / "relations.txt"
    relations.write_bytes(b"\xef\xbb\xbfBORN_IN | birth place\r\n\r\nborn\r\n")
    assert bridge.parse("Ada.", relations=relations) == [
        ("Ada", "BORN_IN", "London"),
        ("Ada", "born", "1815"),
    ]
    assert bridge.parse("Ada.", entities=["Q7259 | Ada", "william"]) == [
        ("Q7259", "born", "1815"),
        ("Q7259", "spouse", "william"),
    ]
    assert caplog.text.count("outside the given relations or entities: 1") == 2
    with pytest.raises(InputError, match="holds no names"):
        bridge.parse("Ada.", relations=[" "])


def test_literals_keep_their_quotes_except_in_scores(parser):
    output = said("Alan Bean | status | Retired")
    assert parser(output).parse("He retired.")[0].object == '"Retired"'
    for quotes, spelt in ((False, "Retired"), (True, '"Retired"')):
        bridge = parser(output, quotes=quotes)
        assert bridge.answer(bridge.run.task("parse"), ["He retired."])[0][0].object == spelt


@pytest.mark.parametrize(
    ("known", "name", "found"),
    [
        ("A.C. Milan", "AC Milan", True),
        ("Coritiba Foot Ball Club", "the Coritiba Football Club", True),
        ("Massachusetts Institute", "Massachusets Institute", True),
        ("Campeonato Brasileiro Série C", "Campeonato Brasileiro Série B", False),
        ("Henry VII of England", "Henry VIII of England", False),
        ("Apollo 11 lunar mission", "Apollo 12 lunar mission", False),
        ("23 (kilograms)", "23", False),
        ("C", "C++", False),
    ],
)
def test_near_misses_find_known_names_but_other_names_do_not(known, name, found):
    assert Lexicon({known: "known"}).find(name) == ("known" if found else None)


def test_a_name_that_the_text_spells_out_is_not_taken_for_a_slip(parser):
    output = said("Alan Beant | born | 1932")
    assert parser(output).parse("Alan Beant, 1932.")[0].subject == "Alan_Beant"
    assert parser(output).parse("Alan Bean, 1932.")[0].subject == "Alan_Bean"


def test_a_name_seen_on_both_sides_is_not_turned():
    roles = Roles(roles_of([Triple("A", "part", "B"), Triple("B", "part", "C")]))
    assert roles.oriented(Triple("B", "part", "X")) == ("B", "part", "X")
    assert roles.oriented(Triple("C", "part", "X")) == ("X", "part", "C")
