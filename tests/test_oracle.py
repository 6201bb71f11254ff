"""Phrases built from the grammar, on crisp scenes, against a brute-force reading of their logic."""

from dataclasses import dataclass

import toy
from hypothesis import given, settings
from hypothesis import strategies as st

COLORS = {"red": toy.RED, "green": toy.GREEN, "blue": toy.BLUE}
NUMBERS = {2: "two", 3: "three", 4: "four"}
ORDINALS = {1: "first", 2: "second", 3: "third"}


@dataclass(frozen=True)
class Thing:
    color: str
    shape: str
    place: int


@dataclass(frozen=True)
class Kind:
    """A colour, a shape, both or neither."""

    color: str | None
    shape: str | None

    def words(self, plural=False):
        return " ".join(filter(None, [self.color, (self.shape or "object") + "s" * plural]))

    def of(self, things):
        return [
            t for t in things if self.color in (None, t.color) and self.shape in (None, t.shape)
        ]


looks = st.tuples(st.sampled_from(list(COLORS)), st.sampled_from(list(toy.CORNERS)))
rows = st.lists(looks, min_size=2, max_size=6).map(
    lambda pairs: [Thing(*pair, place) for place, pair in enumerate(pairs)]
)
kinds = st.builds(Kind, st.sampled_from([None, *COLORS]), st.sampled_from([None, *toy.CORNERS]))
frames = st.sampled_from(
    ["{}", "Pick up {}.", "could you pass me {} please", "No, it's {}", "ok, now tap {} right now"]
)


@st.composite
def conditions(draw, things):
    """Words to follow a noun, with the test that they put to an object."""
    other, color = draw(kinds), draw(st.sampled_from(list(COLORS)))
    side, sign = draw(st.sampled_from([("left", -1), ("right", 1)]))
    marks = other.of(things)
    choices = [
        ("", lambda t: True),
        (f" that is not {color}", lambda t: t.color != color),
        (f" other than the {color} one", lambda t: t.color != color),
    ]
    if len(marks) == 1:
        mark, named = marks[0], f"the {other.words()}"
        choices += [
            (f" to the {side} of {named}", lambda t: sign * (t.place - mark.place) > 0),
            (f" that is the same colour as {named}", lambda t: t != mark and t.color == mark.color),
        ]
    if len(marks) > 1 and other.shape:
        choices.append(
            (
                f" {side} of all the {other.words(plural=True)}",
                lambda t: all(sign * (t.place - mark.place) > 0 for mark in marks if mark != t),
            )
        )
    return draw(st.sampled_from(choices))


def outcome(fitting, wanted):
    """The verdict and objects when `wanted` of those fitting are asked for; None means all."""
    if len(fitting) < (wanted or 2):
        return "no_match", ()
    if len(fitting) > (wanted or len(fitting)):
        return "ambiguous", ()
    return "unique" if wanted == 1 else "group", tuple(thing.place for thing in fitting)


@st.composite
def cases(draw):
    things, kind = draw(rows), draw(kinds)
    more, holds = draw(conditions(things))
    own = kind.of(things)
    fitting, number = [t for t in own if holds(t)], draw(st.sampled_from(list(NUMBERS)))
    rank = draw(st.sampled_from(list(ORDINALS)))
    ways = [(f"the {kind.words()}{more}", outcome(fitting, 1))]
    if "all" not in more and " is " not in more:
        ways.append((f"all the {kind.words(plural=True)}{more}", outcome(fitting, None)))
        ways.append((f"the {NUMBERS[number]} {kind.words(True)}{more}", outcome(fitting, number)))
    nth = f"the {ORDINALS[rank]} {kind.words()} from the left"
    ways.append((nth, outcome(own[rank - 1 : rank], 1)))
    if len(own) <= number:
        last = own[-1:] * (len(own) == number)
        ways.append(
            (f"the rightmost of the {NUMBERS[number]} {kind.words(True)}", outcome(last, 1))
        )
    phrase, expected = draw(st.sampled_from(ways))
    return things, draw(frames).format(phrase), expected


@settings(max_examples=300)
@given(cases())
def test_the_verdict_is_the_one_that_logic_gives(case):
    things, phrase, expected = case
    drawn = [(t.shape, COLORS[t.color], 60 + 95 * t.place, 200) for t in things]
    scene = toy.scene(*drawn)
    found = scene.resolve(phrase)
    places = tuple(sorted(round((scene.objects[i].centroid[0] - 60) / 95) for i in found.indices))
    assert (found.verdict, places) == expected, phrase
