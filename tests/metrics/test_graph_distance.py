import json
import operator
import random

import networkx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from t5bridge.evaluation.graph_scoring import score_graph
from t5bridge.metrics import graph_distance
from t5bridge.metrics.graph_distance import edit_distance
from t5bridge.triples.triple import Triple

OAK, CAR = Triple("oak", "IsA", "tree"), Triple("car", "HasA", "wheel")


def same(ours, theirs):
    return np.equal.outer(ours, theirs)


def tree(seed, size=20):
    rng = random.Random(seed)
    names = rng.sample(range(30), size)
    return [
        Triple(str(rng.choice(names[:n])), rng.choice("rs"), str(names[n])) for n in range(1, size)
    ]


def test_labels_and_direction_count():
    assert edit_distance([OAK], [CAR], same) == (3, 3)
    assert edit_distance([OAK, OAK], [OAK], same) == (0, 0)
    assert edit_distance([OAK], [Triple("tree", "IsA", "oak")], same) == (2, 2)
    assert edit_distance([], [OAK], same) == (3, 3)


def test_parallel_edges_and_loops():
    twice, loop = [OAK, OAK._replace(predicate="PartOf")], [Triple("oak", "IsA", "oak")]
    assert edit_distance(twice, [OAK], same) == (1, 1)
    assert edit_distance(loop, [OAK], same) == (3, 3)


NODES = st.sampled_from("abcde")
GRAPHS = st.lists(
    st.builds(Triple, NODES, st.sampled_from("rs"), NODES).filter(lambda t: t[0] != t[2]),
    min_size=1,
    max_size=4,
    unique_by=lambda triple: triple[::2],
)


@settings(max_examples=40)
@given(GRAPHS, GRAPHS)
def test_networkx_agrees(ours, theirs):
    graphs = [networkx.DiGraph([(s, o, {"r": p}) for s, p, o in g]) for g in (ours, theirs)]
    for graph in graphs:
        networkx.set_node_attributes(graph, {node: node for node in graph}, "name")
    expected = networkx.graph_edit_distance(*graphs, operator.eq, operator.eq)
    assert edit_distance(ours, theirs, same) == (expected, expected)


def test_trees_of_twenty_nodes_are_solved_or_said_to_be_bounded(monkeypatch, caplog):
    lower, upper = edit_distance(tree(1), tree(2), same)
    monkeypatch.setattr(graph_distance, "_MOST_EDGE_PAIRS", 0)
    scores = score_graph([tree(1)], [tree(2)], "none", size=20)
    assert scores["ged_lower_bound"] < lower <= upper <= scores["ged"]
    assert scores["signatures"]["ged"].startswith("upper-bound")
    assert "only an upper bound" in caplog.text


def test_subgraphs_are_local_and_averaged():
    stars = [[Triple(hub, "HasA", f"{hub} {n}")] for n in range(10) for hub in ("oak", "car")]
    outputs = [[] if graph[0].subject == "car" else graph for graph in stars]
    scores = score_graph(outputs, stars, "none")
    assert (scores["ged"], scores["subgraphs"]) == (21 / 2, 2)


def test_the_command_takes_any_two_files(cli, tmp_path, tiny_bert):
    (tmp_path / "out.txt").write_text("Car | has a | wheels\noak | IsA | tree\n")
    (tmp_path / "test.txt").write_text(
        "IsA\toak\ttree\t1\nIsA\toak\tspoon\t0\nHasA\tcar\twheel\t1\n"
    )

    def ged(*options):
        files = tmp_path / "out.txt", "--refs", tmp_path / "test.txt"
        return json.loads(cli("score", "graph", *files, "--json", *options).out)["ged"]

    assert ged("--encoder=none") == ged("--encoder", tiny_bert, "--threshold=0.001") == 1
    assert ged("--encoder", tiny_bert, "--threshold=2") == pytest.approx(0)
