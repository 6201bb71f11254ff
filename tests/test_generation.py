import itertools

import numpy as np
import pytest
import toy
from hypothesis import given
from hypothesis import strategies as st
from toy import BLACK, BLUE, GRAY, GREEN, RED

import singleout
from singleout.reg.expression import conjoin
from singleout.reg.generation.search import MAX_COST

COLORS = [RED, GREEN, BLUE, BLACK, GRAY, (20, 90, 30), (120, 180, 250)]
things = st.lists(
    st.tuples(
        st.sampled_from(list(toy.CORNERS)),
        st.sampled_from(COLORS),
        st.integers(0, 4).map(lambda column: 60 + 120 * column),
        st.integers(0, 2).map(lambda row: 70 + 130 * row),
        st.sampled_from([20, 30, 45]),
    ),
    min_size=1,
    max_size=8,
    unique_by=lambda thing: thing[2:4],
)


def test_the_noun_alone_is_said_when_it_is_enough():
    scene = toy.scene(("circle", RED, 100, 200), ("square", RED, 300, 200))
    assert [scene.describe(i).text for i in (0, 1)] == ["the circle", "the square"]


def test_colour_comes_before_size_and_size_before_position():
    sizes = toy.scene(("circle", RED, 100, 200, 20), ("circle", RED, 400, 200, 50))
    assert toy.row(RED, BLUE).describe(0).attributes == {"type": "circle", "color": "red"}
    assert set(sizes.describe(0).attributes) == {"type", "size"}
    assert set(toy.row(RED, RED).describe(0).attributes) == {"type", "position"}


def test_a_redundant_colour_is_added_where_it_sets_rivals_aside():
    large = ("circle", RED, 300, 200, 50), ("circle", BLUE, 480, 200, 50)
    scene = toy.scene(("circle", RED, 100, 200, 20), *large)
    assert scene.describe(scene.object_at(100, 200).index).attributes["color"] == "red"


def test_every_dot_of_a_grid_gets_its_own_phrase():
    scene = toy.grid(6)
    assert [scene.resolve(scene.describe(i).text).index for i in range(36)] == list(range(36))


def test_every_block_of_three_towers_gets_its_own_phrase():
    spots = [(x, 88 - 21 * y) for x, tall in ((50, 3), (200, 2), (350, 1)) for y in range(tall)]
    scene = toy.scene(*(("square", BLACK, x, y, 12) for x, y in spots), size=(400, 100))
    assert [scene.resolve(scene.describe(i).text).index for i in range(6)] == list(range(6))


def test_a_landmark_is_used_when_nothing_simpler_will_do():
    dots = [("circle", BLACK, 30 + 60 * i, 200, 15) for i in range(13) if i != 7]
    scene = toy.scene(*dots, ("square", RED, 450, 200, 20), size=(800, 400))
    best = scene.describe(scene.object_at(390, 200).index)
    assert best.text == "the dot directly left of the square"


def test_where_no_phrase_works_the_verdict_says_so_and_names_the_rivals():
    best = toy.row(RED, RED, BLUE).describe(0, avoid=["position"])
    assert (best.text, best.score.verdict, best.score.rivals) == (
        "the red circle",
        "ambiguous",
        [1],
    )


def test_avoided_kinds_of_word_are_not_used_by_any_runner_up():
    scene = toy.scene(("circle", RED, 100, 200, 20), ("circle", BLUE, 500, 200, 50))
    phrases = list(itertools.islice(scene.descriptions(0, avoid=["colour"]), 5))
    assert len({phrase.text for phrase in phrases}) == len(phrases) > 1
    assert all("color" not in phrase.attributes and phrase.score for phrase in phrases)


@given(things)
def test_every_generated_phrase_is_true_works_and_parses_back_to_its_tree(drawn):
    scene = toy.scene(*drawn)
    for target in range(len(scene.objects)):
        for phrase in itertools.islice(scene.descriptions(target), 6):
            found = scene.resolve(phrase.text)
            assert (found.parse.phrase, found.index) == (phrase.expression, target)
            assert min((fits[target] for fits in found.word_degrees.values()), default=1) >= 0.5


def every_loss(speaker, target):
    """The loss of each working phrase, by trying every option of every slot with no bound."""
    middle, closing = speaker.slots(())
    start = speaker.opening(target, middle)
    middle = [slot for slot in middle if slot.floor >= 0]

    def grow(phrase, cost, slots, decisive):
        reading = speaker.evaluator.read(phrase)
        if cost > MAX_COST or not speaker.worth_saying(reading, target, start):
            return
        if decisive and speaker.listener.singles_out(reading, target):
            yield speaker.loss(cost, reading, target)
            return
        for at, slot in enumerate(slots):
            rest = slots[at + 1 :] if slot in middle else []
            paid = cost + speaker.surcharge(slot, reading, target) * slot.is_place
            for part, price, ends in slot.options(reading, target):
                yield from grow(speaker.extend(phrase, part), paid + price, rest, ends)

    return list(grow(start, 0.0, middle + closing, True))


@given(things, st.integers(0, 7))
def test_the_pruned_search_finds_what_brute_force_does(drawn, pick):
    scene = toy.scene(*drawn)
    speaker, target = scene.discourse.speaker, pick % len(scene.objects)
    assert next(speaker.search(target)).loss == pytest.approx(min(every_loss(speaker, target)))


@pytest.mark.parametrize(
    ("phrase", "repair"),
    [
        ("the blue circle on the left", "the red circle on the left"),
        ("the red dot", "the red dot on the left"),
        ("the striped red circle on the left", "the red circle on the left"),
    ],
)
def test_a_repair_keeps_what_was_right(phrase, repair):
    spots = (RED, 80, 100), (BLUE, 80, 300), (RED, 520, 100)
    scene = toy.scene(*(("circle", *spot) for spot in spots))
    assert scene.score(phrase, 0).suggestion == repair
    assert scene.score(repair, 0).suggestion is None


def test_stated_values_may_be_graded():
    scene = singleout.from_attributes(
        [
            {"type": "fan", "colour": {"red": 0.9}},
            {"type": "fan", "colour": {"red": 0.2, "blue": 1}},
        ]
    )
    assert scene.resolve("the red fan").degrees == pytest.approx([0.9, 0.2])
    assert scene.describe(1).attributes == {"type": "fan", "colour": "blue"}
    assert scene.resolve("the green fan").verdict == "no_match"


def test_stated_values_that_differ_only_in_case_or_spacing_are_one():
    scene = singleout.from_attributes(
        [{"Type": "cup", "Colour": "Red "}, {"type": "cup", "color": "red"}]
    )
    assert scene.resolve("the red cup").verdict == "ambiguous"


def test_stated_values_answer_to_synonyms_and_superlatives():
    scene = singleout.from_attributes([{"type": "sofa", "size": s} for s in ("small", "large")])
    assert scene.resolve("the big couch").index == 1
    assert scene.resolve("the smallest sofa").index == 0


stated = st.fixed_dictionaries(
    {
        "type": st.sampled_from(["cube", "ball"]),
        "colour": st.sampled_from(["red", "grey"]),
        "x-dimension": st.sampled_from(["1", "2"]),
        "orientation": st.sampled_from(["left", "front"]),
    }
)


@given(st.lists(stated, min_size=2, max_size=5), st.sampled_from(["on-top-of", "next to", "owns"]))
def test_phrases_for_stated_objects_parse_back_to_their_trees(objects, relation):
    scene = singleout.from_attributes(objects, relations=[(0, relation, 1)])
    for target in range(len(objects)):
        best = scene.describe(target)
        heard = scene.resolve(best.text)
        assert heard.parse.phrase == conjoin(best.expression, scene.vocabulary)
        assert heard.degrees[target] == 1


@pytest.mark.parametrize(("count", "attributes"), [(50, 24), (1000, 20)])
def test_many_stated_attributes_are_described_without_trying_every_subset(count, attributes):
    rows = np.random.default_rng(0).random((count, attributes)) < 0.15
    rows[~rows.any(axis=1), 0] = True
    rows[:2], rows[2], rows[3 : 3 + attributes] = True, False, np.eye(attributes)
    things = [{f"a{n}": "odd" if v else "even" for n, v in enumerate(row)} for row in rows]
    scene = singleout.from_attributes(things)
    assert scene.describe(0).score.rivals == [1]
    assert scene.describe(2).score.resolution.index == 2
