from hypothesis import given, settings
from hypothesis import strategies as st

from sitegrove_loaders.capture.spool import Spool


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from("aé港"), st.sampled_from([0, 1, 400_000])), max_size=8))
def test_texts_come_back_in_turn_and_by_number(repeats):
    texts = [letter * times for letter, times in repeats]
    spool = Spool(texts)
    assert list(spool) == spool[:] == texts


def test_texts_may_be_added_after_a_read():
    spool = Spool(["tea", "jam"])
    assert spool[0] == "tea"
    spool.append("rye")
    assert list(spool) == ["tea", "jam", "rye"]
