"""Sentences assembled from the phrasebook. Unlike found text, all their facts are known."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from t5bridge.corpora.entry import Entry
from t5bridge.corpora.open_english.phrasebook import Fact, Phrasebook, spellings
from t5bridge.corpora.open_english.written import in_words_of
from t5bridge.languages.denial import deny, small_talk
from t5bridge.triples.triple import Triple

_VERB = re.compile(r"^(\w+)/(\w+)")
_MEASURE = re.compile(r"([-−]?[\d.,]+) (?!million)\D+")
_DOUBTS = ("may", "might", "could", "is rumoured to", "was expected to", "will never", "failed to")
_PARTICIPLE = re.compile(r"^(?:is|was) (?=(?:\w+ed|built|made|written|born|led|run|sent) )")
_SIZES = (1, 1, 1, 2, 2, 2, 3, 3, 4)
_DENYING = 0.25  # the share of texts in which one fact is denied or only possible
_UNNAMED = 0.15  # in which the subject is only "the company", or the like
_DEFINING = 0.35  # and which begin by saying what their subject is
_ROUNDABOUT = 0.15  # the chance of each turn of phrase that adds no fact


def assembled_entries(count: int, book: Phrasebook) -> Iterator[Entry]:
    random = book.random
    for _ in range(count):
        if not (facts := book.graph(random.choice(_SIZES))):
            continue
        denied = random.choice(facts) if random.random() < _DENYING else None
        noun = book.noun(facts[0].subject_kind)
        uses: tuple[str, ...] = ("parse", "relations")
        misses = [random.choice(denied.triples)] if denied else []
        if noun and not denied and random.random() < _DEFINING:
            # A whole parse would have to say what the subject is, too.
            text, uses = _definition(facts, noun, book), ("relations",)
        elif noun and not denied and random.random() < _UNNAMED / (1 - _DEFINING):
            named = facts[0].subject
            facts = [f._replace(subject=f"the {noun}") if f.subject == named else f for f in facts]
            text, misses = " ".join(_sentences(facts, None, book)), _misplaced(facts)
        else:
            text = " ".join(_sentences(facts, denied, book))
            graph = _triples(facts)
            if not denied and len(graph) <= 2 and all(re.search(r"^\W?\d", t[2]) for t in graph):
                yield Entry(graph, (text,), category="assembled", only_for=("generate",))
        if random.random() < _ROUNDABOUT:
            text = f"{book.opening()} {re.sub('^The ', 'the ', text)}"
        if random.random() < _ROUNDABOUT:
            text = f"{text} {small_talk(random)}"

        stated = [fact for fact in facts if fact != denied]
        for fact in stated[:2]:
            misses += _triples(book.rivals(fact, facts)[:1])
        spans = [in_words_of(text, triple) for triple in _triples(stated)]
        if all(spans):
            for triples, own_uses in (
                (tuple(filter(None, spans)), uses),
                (tuple(_as_in_a_graph(each, random) for each in _triples(stated)), ("verify",)),
            ):
                yield Entry(
                    triples,
                    (text,),
                    category="assembled",
                    unstated=tuple(misses),
                    only_for=own_uses,
                )


def _triples(facts: Sequence[Fact]) -> tuple[Triple, ...]:
    return tuple(triple for fact in facts for triple in fact.triples)


def _misplaced(facts: Sequence[Fact]) -> list[Triple]:
    """The first fact, said of another name in the text: a parser's guess at an unnamed subject."""
    first, *rest = _triples(facts)
    return [first._replace(subject=each.object) for each in rest if each.object[0].isupper()][-1:]


def _as_in_a_graph(triple: Triple, random: Random) -> Triple:
    """A graph may leave out a unit, or have a date in words."""
    if (measure := _MEASURE.fullmatch(triple.object)) and random.random() < 0.4:
        return triple._replace(object=measure[1].replace(",", "") + random.choice(["", "", ".0"]))
    return triple._replace(object=random.choice([triple.object, spellings(triple.object)[0]]))


def _sentences(facts: Sequence[Fact], denied: Fact | None, book: Phrasebook) -> Iterator[str]:
    left, previous, random = list(facts), "", book.random
    while left:
        first = left[0]
        group = [fact for fact in left if fact.subject == first.subject][: random.randint(1, 3)]
        left = [fact for fact in left if fact not in group]
        is_person = first.subject_kind in ("person", "patient")
        subject = first.subject
        if subject == previous and random.random() < 0.7:
            subject = ("He", "She")[len(subject) % 2] if is_person else "It"
        previous = first.subject
        said = [_phrase(fact, fact == denied, book) for fact in group]
        is_simple = group == [first] != [denied] and not first.more_objects
        if group == [denied] and random.random() < 0.4:
            plain = f"{subject} {_phrase(first, False, book)}."
            sentence = deny(plain, random)
        elif is_simple and first.is_noun and random.random() < 0.4:
            sentence = _with_noun(first, random)
        elif len(said) > 1 and subject == first.subject and random.random() < 0.4:
            which = "who" if is_person else "which"
            sentence = f"{subject}, {which} {said[0]}, {' and '.join(said[1:])}."
        else:
            last = "but" if denied in group and random.random() < 0.5 else "and"
            sentence = f"{subject} {_listed(said, last, random)}."
        yield sentence[0].upper() + sentence[1:]


def _definition(facts: Sequence[Fact], noun: str, book: Phrasebook) -> str:
    """As an encyclopaedia begins: `X (or Y) is a firm founded by A and based in B`."""
    subject, random = facts[0].subject, book.random
    own = [_phrase(fact, False, book) for fact in facts if fact.subject == subject]
    participles = [_PARTICIPLE.sub("", each) for each in own if _PARTICIPLE.match(each)]
    clauses = [each for each in own if not _PARTICIPLE.match(each)]
    other = book.fill("word")
    aside = random.choice(
        ["", "", f" ({other})", f" (also known as {other})", f", formerly {other},"]
    )
    adjective = random.choice(["", "", "small ", "little-known ", "modern ", "former ", "major "])
    article = "an" if (adjective + noun)[0] in "aeio" else "a"
    parts = [f"{subject}{aside} is {article} {adjective}{noun}"]
    if participles:
        parts.append(_listed(participles, "and", random) + ("," if clauses else ""))
    if clauses:
        parts += ["who" if facts[0].subject_kind == "person" else "which"]
        parts.append(_listed(clauses, "and", random))
    first = " ".join(parts)
    rest = _sentences([fact for fact in facts if fact.subject != subject], None, book)
    return " ".join([f"{first[0].upper()}{first[1:]}.", *rest])


def _listed(items: Sequence[str], last: str, random: Random) -> str:
    *rest, final = items
    comma = "," if len(rest) > 1 and random.random() < 0.5 else ""
    return f"{', '.join(rest)}{comma} {last} {final}" if rest else final


def _with_noun(fact: Fact, random: Random) -> str:
    subject, label, object_ = fact.subject, fact.label, random.choice(spellings(fact.object)[:3])
    return random.choice(
        [
            f"The {label} of {subject} is {object_}.",
            f"{subject}'s {label} is {object_}.",
            f"{object_} is the {label} of {subject}.",
            f"{subject} ({label}: {object_})",
        ]
    )


def _phrase(fact: Fact, denied: bool, book: Phrasebook) -> str:
    random = book.random
    phrase = random.choice(fact.phrases)
    if fact.object_kind == "when" and len(fact.object) < len("2000-01-01"):
        phrase = phrase.replace("on @", "in @")
    if verb := _VERB.match(phrase):
        word, infinitive, rest = verb[1], verb[2], phrase[verb.end() :]
        denials = [f"{'does' if word.endswith('s') else 'did'} not {infinitive}", f"never {word}"]
    else:
        word, rest = phrase.split()[0], phrase[phrase.index(" ") :]
        infinitive = {"is": "be", "was": "be", "has": "have", "had": "have"}.get(word, "")
        denials = [f"{word} {no}" for no in ("not", "never", "no longer", "possibly")]
        if infinitive == "have":
            denials = ["does not have"]
    if denied:
        doubts = [f"{doubt} {infinitive}" for doubt in _DOUBTS] if infinitive else denials
        word = random.choice(random.choice([denials, denials, doubts]))
    objects = [random.choice(spellings(each)[:4]) for each in (fact.object, *fact.more_objects)]
    attribute = book.attribute(fact.object_kind)
    if attribute and objects[0][:4] != "the " and random.random() < _ROUNDABOUT:
        objects[0] = f"{attribute} {objects[0]}"
    last = "or" if denied else random.choice(["and"] * 5 + ["as well as", "and later"])
    return word + rest.replace("@", _listed(objects, last, random))
