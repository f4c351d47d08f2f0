from itertools import chain

import networkx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from t5bridge.errors import InputError
from t5bridge.triples.grouping import group_paragraphs, group_triples
from t5bridge.triples.triple import Triple

nodes = st.sampled_from("abcdefghij")
graphs = st.lists(st.builds(Triple, nodes, st.sampled_from("pq"), nodes), max_size=40)


def graph(text):
    return [Triple(*word) for word in text.split()]


@given(graphs, st.integers(1, 7))
def test_each_triple_is_in_one_small_connected_group(triples, size):
    groups = group_triples(triples, size)
    assert sorted(chain(*groups)) == sorted(triples)
    assert all(1 <= len(group) <= size for group in groups)
    if len(triples) > size:
        assert all(networkx.is_connected(networkx.Graph([t[::2] for t in g])) for g in groups)


def test_an_input_that_fits_stays_whole_and_in_order():
    triples = graph("bpc xpy apb bqd")
    assert group_triples(triples, 4) == [triples]


def test_what_is_said_of_an_object_follows_its_mention():
    groups = group_triples(graph("apb xpy aqc bpd ape"), 4)
    assert groups == [graph("apb ape aqc bpd"), graph("xpy")]


def test_a_subject_is_split_evenly_and_keeps_one_paragraph():
    groups = group_triples(graph("ap1 ap2 xpy ap3 ap4"), 3)
    assert group_paragraphs(groups) == [[graph("ap1 ap2"), graph("ap3 ap4")], [graph("xpy")]]


def test_a_hub_and_a_long_chain_fill_their_groups():
    hub = [Triple("hub", "p", str(n)) for n in range(70_000)]
    path = [Triple(str(n), "p", str(n + 1)) for n in range(7_000)]
    assert [len(group_triples(hub)), len(group_triples(path))] == [10_000, 1_000]


def test_a_group_needs_room():
    with pytest.raises(InputError, match="at least one"):
        group_triples(graph("apb"), 0)
