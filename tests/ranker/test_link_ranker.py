import random
from collections import Counter

import numpy as np
import pytest

from t5bridge.artifacts.ranker_files import RankerFiles
from t5bridge.config.settings import Ranker
from t5bridge.errors import InputError
from t5bridge.ranker.edges import Edges
from t5bridge.ranker.link_ranker import LinkRanker
from t5bridge.training.ranker import learning
from t5bridge.training.ranker.learning import learn_ranker
from t5bridge.training.ranker.rules import learn_rules
from t5bridge.triples.query import Graph, Query
from t5bridge.triples.triple import Triple

SETTINGS = Ranker(encoder="spelling", epochs=2)


def made_up(chance, count):
    return ["".join(chance.choices("bdfgklmnprtvz", k=7)) for _ in range(count)]


@pytest.fixture(scope="module")
def world():
    """People are citizens of their town's land, and their hobby is only told in a sentence."""
    chance = random.Random(0)
    people, towns, lands, hobbies = (made_up(chance, count) for count in (150, 30, 10, 20))
    land_of = {town: lands[at % len(lands)] for at, town in enumerate(towns)}
    triples, sentences = [Triple(town, "in", land) for town, land in land_of.items()], []
    for person in people:
        town, hobby = chance.choice(towns), chance.choice(hobbies)
        facts = {"bornIn": town, "citizenOf": land_of[town], "enjoys": hobby}
        triples += [Triple(person, *fact) for fact in facts.items()]
        sentences.append(f"{person.title()} is fond of {hobby}.")
    missing = [t for t in triples if t.subject in people[:20] and t.predicate != "bornIn"]
    return [t for t in triples if t not in missing], missing, sentences


@pytest.fixture(scope="module")
def ranker(world):
    triples, _, sentences = world
    return learn_ranker(dict.fromkeys(triples, 1.0), sentences, SETTINGS, seed=0)


@pytest.mark.parametrize(("relation", "kind"), [("citizenOf", "path"), ("enjoys", "sentence")])
def test_missing_triples_are_found_with_true_evidence(world, ranker, relation, kind):
    triples, missing, sentences = world
    truths = {Query(s, p, True): [o] for s, p, o in missing if p == relation}
    right = [[next(iter(r.scores))] == truths[r.query] for r in ranker.rank(list(truths))]
    assert sum(right) >= 16  # of 20, where a guess gets one or two
    for (query, node), evidence in ranker.evidence(truths).items():
        assert {t for each in evidence for t in each.triples} <= set(triples)
        (shown,) = (each for each in evidence if each.kind == kind)
        assert shown.triples or shown.text in sentences
        assert query.node in str(shown).lower() and node in str(shown)


def test_neither_known_answers_nor_the_node_itself_are_new():
    triples = [
        Triple(f"{thing} {n}", "usedFor", f"job {n % 3}") for n in range(9) for thing in "ab"
    ]
    triples += [Triple("Job_1", "usedFor", "a 1"), Triple("job 1", "usedFor", "job 2")]
    ranker = learn_ranker(dict.fromkeys(triples, 1.0), [], SETTINGS, seed=0)
    (ranking,) = ranker.rank([Query("job 1", "usedFor", True), Query("job 1", "other", True)])
    assert ranking.known == ["job 2"]
    assert Graph(triples).links.keys() - ranking.scores.keys() == {"job 1", "Job_1", "job 2"}
    assert np.exp(list(ranking.scores.values())).sum() == pytest.approx(1)


def test_a_hidden_triple_leaves_no_trace_in_what_the_scorer_learns_from(world, monkeypatch):
    triples = [*world[0], *(Triple(f"leaf {n}", "in", world[0][0].object) for n in range(40))]
    folds, tuned = [], []
    lessons_from, tune = learning.lessons_from, learning.Tuner.tune

    def watched_lessons(knowledge, hidden, chance):
        folds.append((knowledge, {q.filled(node) for q, own in hidden.items() for node in own}))
        return lessons_from(knowledge, hidden, chance)

    def watched_tune(self, *arguments, **options):
        tuned.append(set(self._edges.graph.triples))
        return tune(self, *arguments, **options)

    monkeypatch.setattr(learning, "lessons_from", watched_lessons)
    monkeypatch.setattr(learning.Tuner, "tune", watched_tune)
    confidences = {t: 1.0 + t.subject.startswith("leaf") for t in triples}
    learn_ranker(confidences, [], SETTINGS.model_copy(update={"stand_ins": 60}), seed=0)
    base, *own, last = tuned
    assert last == set(triples)
    assert sum(t.subject.startswith("leaf") for _, hidden in folds for t in hidden) == 40
    for (knowledge, hidden), seen in zip(folds, own, strict=True):
        assert not hidden & (base | seen | set(knowledge.edges.graph.triples))
        assert knowledge.edges.links.sizes.min() > 0
        assert len(knowledge.nodes.vectors) == len(knowledge.edges.names)


def test_rules_agree_with_counting_by_hand():
    chance = random.Random(1)
    nodes = "abcdefghij"
    pairs = [chance.sample(nodes, 2) for _ in range(40)]
    graph = Graph(Triple(one, chance.choice("rs"), other) for one, other in pairs)
    edges = Edges(graph, np.ones(len(graph.triples), np.float32), ["r", "s"])
    steps = list(zip(edges.sources, edges.roles, edges.targets, strict=True))
    paths = [(a, r, s, d) for a, r, b in steps for c, s, d in steps if b == c and a != d]
    totals = Counter((r, s) for _, r, s, _ in paths)
    hits = Counter((r, s) for a, r, s, d in paths if (a, 0, d) in steps)
    _, long = learn_rules(edges, np.random.default_rng(0)).paths(edges, np.array([0]), 0)
    bodies = list(map(tuple, edges.roles[long.edges]))
    assert long.confidences == pytest.approx([hits[b] / (totals[b] + 5) for b in bodies])
    assert long.confidences.any()


def test_a_saved_ranker_answers_alike_and_only_for_its_graph(world, ranker, tmp_path):
    triples, missing, _ = world
    ranker.save(tmp_path)
    queries = [Query(missing[0].subject, "enjoys", True), Query("new name", "in", False)]
    loaded = LinkRanker.load(RankerFiles(tmp_path), Graph(triples))
    for one, other in zip(ranker.rank(queries), loaded.rank(queries), strict=True):
        assert one.scores == pytest.approx(other.scores, abs=0.5)
    with pytest.raises(InputError, match="another graph"):
        LinkRanker.load(RankerFiles(tmp_path), Graph(triples[1:]))


def test_a_few_triples_give_no_ranker():
    assert learn_ranker({Triple("a", "r", "b"): 1.0}, [], SETTINGS, seed=0) is None
    apart = {Triple(f"a{n}", "r", f"b{n}"): 1.0 for n in range(12)}
    assert learn_ranker(apart, [], SETTINGS, seed=0) is None
