"""Where people stand, and what their left, right, front and back are in the picture."""

from dataclasses import dataclass

# A stand's own directions, as the camera sees them. Whoever stands at the left faces right.
TURNS: dict[str, dict[str, str]] = {
    "camera": {},
    "across": {"left": "right", "right": "left", "front": "back", "back": "front"},
    "left": {"left": "back", "right": "front", "front": "left", "back": "right"},
    "right": {"left": "front", "right": "back", "front": "right", "back": "left"},
}
# The relation that goes with each direction.
RELATIONS = {
    "top": "above",
    "bottom": "below",
    "left": "left of",
    "right": "right of",
    "front": "in front of",
    "back": "behind",
}
OPPOSITES = {"top": "bottom", "bottom": "top", **TURNS["across"]}
# Each term that names a side of the picture, with the plain directions that it is made of.
SIDES = {
    **{name: (name,) for name in (*RELATIONS, "middle")},
    **{f"far {side}": (side,) for side in ("left", "right")},
    **{f"{up} {side}": (up, side) for up in ("top", "bottom") for side in ("left", "right")},
}


@dataclass(frozen=True)
class Viewpoints:
    """Each is a key of TURNS. `speaker` is None where the speaker's place is unknown."""

    listener: str = "camera"
    speaker: str | None = "camera"

    def __post_init__(self) -> None:
        for who, stand in ("listener", self.listener), ("speaker", self.speaker or "camera"):
            if stand not in TURNS:
                raise ValueError(f"{who} must be one of {', '.join(TURNS)}, got {stand!r}")

    @property
    def possible(self) -> list[str]:
        """The stands from which a bare "left" may be meant, the likelier first.

        People who instruct someone mostly take that person's view.
        """
        return list(dict.fromkeys([self.listener, self.speaker or "camera"]))

    def stand_of(self, word: str) -> str | None:
        """Where the person stands whom a word such as "my" or "you" names."""
        named = set(word.split())
        if named & {"me", "my", "i", "im"}:
            return self.speaker
        if named & {"you", "your", "youre", "u", "yourself", "robot"}:
            return self.listener
        return "camera"


def turned(direction: str, stand: str) -> str:
    """
    >>> turned("left", "across"), turned("top", "across")
    ('right', 'top')
    """
    return TURNS[stand].get(direction, direction)
