from t5bridge.triples.ordering import in_order_of
from t5bridge.triples.triple import Triple


def test_triples_follow_the_text():
    born = Triple("Alan_Bean", "birthPlace", "Wheeler,_Texas")
    flew = Triple("Alan_Bean", "mission", "Apollo_12")
    ran = Triple("Apollo_12", "operator", "NASA")
    text = "Alan Bean flew on Apollo 12, which NASA ran. He was born in Wheeler."
    assert in_order_of(text, [born, ran, flew]) == (flew, ran, born)
    assert in_order_of("", [born, ran]) == (born, ran)
