from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import LCSseq

from t5bridge.metrics.subsequences import Endings

LENGTHS = st.sampled_from([0, 1, 5, 16, 17, 32, 33, 64, 65])
TEXTS = LENGTHS.flatmap(lambda size: st.text("ab cя😀", min_size=size, max_size=size))


@given(st.lists(TEXTS, min_size=1, max_size=6), st.lists(st.tuples(TEXTS, TEXTS), max_size=4))
def test_lengths_are_those_of_the_whole_texts(words, pairs):
    assert [row.tolist() for row in Endings(words).common_lengths(pairs)] == [
        [LCSseq.similarity(text, beginning + word) for word in words] for text, beginning in pairs
    ]
