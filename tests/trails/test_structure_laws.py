"""The laws of topic structures: docs/method.md#topic-forest."""

from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from sitegrove.analysis.topics.repair import Structure, repair

QUICK = settings(derandomize=True, deadline=None, max_examples=100)
paths = st.lists(st.lists(st.sampled_from("abcdefg"), min_size=1, max_size=5, unique=True))


@st.composite
def forests(draw):
    """Parents by topic."""
    names = draw(st.permutations("abcdefghij"))
    above = [draw(st.integers(-1, number - 1)) for number in range(len(names))]
    return {name: names[n] if n >= 0 else None for name, n in zip(names, above, strict=True)}


def path_to(topic, forest):
    return [*path_to(forest[topic], forest), topic] if topic else []


def structure_of(paths):
    structure = Structure()
    for path in paths:
        structure.add_path(path)
    return structure


def is_consistent(pairs):
    if any(count > 1 for count in Counter(child for _, child in pairs).values()):
        return False
    left = {child: parent for parent, child in pairs}
    while tops := [child for child, parent in left.items() if parent not in left]:
        for child in tops:
            del left[child]
    return not left


def kept(structure):
    return {(parent, child) for child, parent in repair(structure).parents.items()}


@QUICK
@given(forests())
def test_the_paths_of_a_forest_induce_that_forest(forest):
    repaired = repair(structure_of(path_to(topic, forest) for topic in forest))
    assert repaired.parents == {child: parent for child, parent in forest.items() if parent}
    assert not repaired.overruled


@QUICK
@given(forests(), st.lists(st.tuples(st.sampled_from("abcdefghij"), st.integers(0, 3)), min_size=1))
def test_sums_of_parts_of_a_forest_are_consistent(forest, cuts):
    total = structure_of(path_to(topic, forest)[start:] for topic, start in cuts)
    assert is_consistent(total.pairs)
    assert kept(total) == set(total.pairs)


@QUICK
@given(paths)
def test_repair_is_consistent_and_drops_only_what_it_must(paths):
    structure = structure_of(paths)
    pairs, lost = kept(structure), set(repair(structure).overruled)
    assert is_consistent(pairs)
    assert pairs | lost == set(structure.pairs)
    assert not any(pair in pairs or is_consistent({*pairs, pair}) for pair in lost)


@QUICK
@given(paths.flatmap(lambda paths: st.tuples(st.just(paths), st.permutations(paths))))
def test_the_order_of_paths_never_matters(orders):
    assert repair(structure_of(orders[0])) == repair(structure_of(orders[1]))


def test_the_weightier_pair_wins():
    repaired = repair(structure_of(["bc", "bc", "ac", "cb"]))
    assert repaired.parents == {"c": "b"}
    assert repaired.overruled == {("a", "c"): "outweighed", ("c", "b"): "cycle"}


def test_a_chain_ten_thousand_deep_needs_no_recursion():
    chain = [f"{number:05}" for number in range(10_000)]
    repaired = repair(structure_of([chain, chain, [chain[-1], chain[0]]]))
    assert repaired.overruled == {("09999", "00000"): "cycle"}
