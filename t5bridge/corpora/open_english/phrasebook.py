"""Made-up names, values and facts, drawn from `phrasebook.yaml`."""

import re
from calendar import month_name
from collections.abc import Sequence
from pathlib import Path
from random import Random
from string import ascii_uppercase, digits
from typing import NamedTuple

import yaml

from t5bridge.triples.triple import Triple

_SLOT = re.compile(r"\{(\w+)\}|[#%^]")
_CHARACTERS = {"#": digits, "%": digits[1:], "^": ascii_uppercase}
_ISO = re.compile(r"(\d{4})-(\d\d)(?:-(\d\d))?")
_ARTICLE = re.compile(r"^(?:the|a) ")
_MORE_OBJECTS = (0,) * 14 + (1, 1, 1, 2, 2, 3, 4)


class Fact(NamedTuple):
    """A triple with what is needed to say it. Its names keep their articles."""

    subject: str
    label: str
    object: str
    is_noun: bool  # whether "the LABEL of SUBJECT" is English
    phrases: Sequence[str]
    subject_kind: str
    object_kind: str
    more_objects: tuple[str, ...] = ()  # listed after the first

    @property
    def triples(self) -> tuple[Triple, ...]:
        subject, *objects = (
            _ARTICLE.sub("", name) for name in (self.subject, self.object, *self.more_objects)
        )
        return tuple(Triple(subject, self.label, object_) for object_ in objects)


def spellings(name: str) -> list[str]:
    """How a text may write a name: an ISO date has several ways, and all else one."""
    if not (date := _ISO.fullmatch(name)) or not 1 <= int(date[2]) <= 12:
        return [name]
    year, month = date[1], month_name[int(date[2])]
    if not date[3]:
        return [f"{month} {year}", name]
    day = int(date[3])
    nth = f"{day}{'th' if 4 <= day <= 20 else {1: 'st', 2: 'nd', 3: 'rd'}.get(day % 10, 'th')}"
    return [
        *(f"{day} {month} {year}", f"{month} {day}, {year}", name, f"{month} {nth}, {year}"),
        *(f"{nth} {month} {year}", f"{nth} of {month} {year}", f"{nth} of {month}, {year}"),
        f"{month} {nth} {year}",
    ]


class Phrasebook:
    """Draws from the phrasebook. New words are spliced from `words`."""

    def __init__(self, words: Sequence[str], random: Random) -> None:
        book = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_bytes())
        self._fillers, self._relations = book["fillers"], book["relations"]
        self._openings, self._listed = book["openings"], set(book["listed"])
        self._nouns, self._attributes = book["nouns"], book["attributes"]
        self._words, self.random = words, random

    def fill(self, kind: str) -> str:
        random = self.random
        if kind == "word":
            one, other = random.choices(self._words, k=2)
            return random.choice([one, one[: len(one) // 2 + 1] + other[len(other) // 2 :]])
        if kind == "stem":
            return self.fill("word")[:5].lower()
        if kind in ("year", "month", "date"):
            date = f"{random.randint(1850, 2030)}-{random.randint(1, 12):02}-"
            return f"{date}{random.randint(1, 28):02}"[: {"year": 4, "month": 7, "date": 10}[kind]]
        return _SLOT.sub(
            lambda slot: self.fill(slot[1]) if slot[1] else random.choice(_CHARACTERS[slot[0]]),
            random.choice(self._fillers[kind]),
        )

    def facts(self, count: int, kind: str = "", subject: str = "") -> list[Fact]:
        """Up to `count` facts of one subject, each of another relation."""
        kinds = list(self._relations)
        kind = kind or self.random.choices(kinds, [len(self._relations[k]) for k in kinds])[0]
        subject = subject or self.fill(kind)
        lines = list(self._relations.get(kind, {}))
        chosen = self.random.sample(lines, min(count, len(lines)))
        facts = (self._fact(subject, kind, line) for line in chosen)
        return [fact for fact in facts if fact.object != subject]

    def graph(self, size: int) -> list[Fact]:
        """Facts of one subject and, at times, of one of its objects."""
        facts = self.facts(self.random.randint((size + 1) // 2, size))
        for link in self.random.sample(facts, len(facts)):
            facts += self.facts(size - len(facts), link.object_kind, link.object)
        return facts

    def rivals(self, fact: Fact, stated: Sequence[Fact]) -> list[Fact]:
        """`fact` under each relation of its subject that `stated` lacks, the nearest first."""
        lines = self._relations[fact.subject_kind]
        labels = {each.label for each in stated}
        free = [line for line in lines if labels.isdisjoint(line.replace("~", "").split(", "))]
        self.random.shuffle(free)
        free.sort(key=lambda line: lines[line][0] != fact.object_kind)
        rivals = (self._fact(fact.subject, fact.subject_kind, line) for line in free)
        return [rival._replace(object=fact.object, more_objects=()) for rival in rivals]

    def noun(self, kind: str) -> str | None:
        """What a text calls a thing of this kind in place of its name."""
        return self.random.choice(self._nouns.get(kind, [None]))

    def attribute(self, kind: str) -> str | None:
        """Words that may stand before such a name, and are no part of it."""
        return self.random.choice(self._attributes.get(kind, [None]))

    def opening(self) -> str:
        return self.random.choice(self._openings)

    def _fact(self, subject: str, kind: str, line: str) -> Fact:
        object_kind, *phrases = self._relations[kind][line]
        label = self.random.choice(line.split(", "))
        more = self.random.choice(_MORE_OBJECTS) if object_kind in self._listed else 0
        object_, *others = dict.fromkeys(self.fill(object_kind) for _ in range(1 + more))
        is_noun, listed = label[0] != "~", tuple(each for each in others if each != subject)
        return Fact(
            subject, label.lstrip("~"), object_, is_noun, phrases, kind, object_kind, listed
        )
