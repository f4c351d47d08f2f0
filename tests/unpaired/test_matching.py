import pytest

from t5bridge import Triple
from t5bridge.tasks.registry import Registry
from t5bridge.unpaired.matching import FactFinder
from t5bridge.unpaired.pairs import matched

BORN = Triple("Ida_Holm", "birthPlace", "Tromsø")
DIED = Triple("Ida_Holm", "deathPlace", "Tromsø")
DATE = Triple("Ida_Holm", "birthDate", "1931-04-09")
NATION = Triple("Ida_Holm", "nationality", "Norway")
COUNTRY = Triple("Tromsø", "country", "Norway")
CITY = Triple("Reed_Mill", "city", "Salem,_Oregon")
STATE = Triple("Salem,_Oregon", "state", "Oregon")
FINDER = FactFinder([BORN, DIED, DATE, NATION, COUNTRY, CITY, STATE], "en")


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("Ida Holm was born on 9 April 1931.", {DATE}),
        ("Ida Holm was born on 10 April 1931.", set()),
        ("Ida Holm is Norwegian.", {NATION}),
        ("Ida Berg is Norwegian.", set()),
        ("Ida Holm is not Norwegian.", set()),
        ("The place of birth of Ida Holm is Tromso.", {BORN}),
        ("The death of Ida Holm came in Tromsø, in the country of Norway.", {DIED, COUNTRY}),
        ("Reed Mill stands in Salem, Oregon.", {CITY}),
        ("Salem lies in the state of Oregon.", {STATE}),
        ("", set()),
    ],
)
def test_a_text_gets_the_facts_that_join_its_names(text, facts):
    assert set(FINDER.find(text)) == facts


@pytest.mark.parametrize(
    ("text", "task", "uses"),
    [
        ("Ida Holm is Norwegian.", "parse-en", [("generate", "parse", "relations")]),
        (
            "Ida Holm is a widely admired Norwegian painter of stormy seas.",
            "parse-en",
            [("parse", "relations")],
        ),
        ("Ida Holm is Norwegian, and married Per Lund.", "parse-en", []),
        ("Ida Holm is Norwegian, and married Per Lund.", "extract", [("relations",)]),
    ],
)
def test_a_text_that_says_more_than_its_facts_is_never_a_target(text, task, uses):
    assert [pair.only_for for pair in matched([text], FINDER, Registry().tasks[task])] == uses
