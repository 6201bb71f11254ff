"""How often a follower searches a frame afresh, and how far it trusts what it follows."""

from dataclasses import dataclass

PLAIN_BODY = 0.85  # with this much of its body in sight, an object is plainly there


@dataclass(frozen=True)
class Pace:
    """How far a follower leans on its finder. The defaults suit one that can look at any frame."""

    look_every: int = 5  # frames, while anything moves
    rest: int = 1  # the fewest frames between looks, whatever happens
    news: float = 0.0  # a change in less of the picture calls for no look
    # How far from where it is expected an object is sought, in sides. Too far, and it leaps onto a
    # lookalike that passes in front.
    reach: float = 0.12
    # With less of its body or of its edge in sight an object is lost, which calls for a look.
    lost_body: float = 0.6
    lost_edge: float = 0.25
    covered_body: float = 0.0  # with less in sight, an object would get a worse second opinion
    patience: int = 8  # looks that an object outlasts when they miss it, merge it or see part of it
    probation: int = 5  # looks running that must find what was passed over before
    unseen: float = 0.0  # if the camera may move, the share of new view that calls for a look
    nests: bool = False  # whether finds lie within each other, as a handle's box does in a cup's
    keeps_labels: bool = False  # whether an object keeps the first label that it was given


QUICK = Pace()
# For a finder that takes seconds. Its rest leaves it about as long as the frames take.
SLOW = Pace(
    look_every=60,
    rest=30,
    news=0.002,
    reach=0.3,
    lost_body=0.35,
    lost_edge=0.0,
    covered_body=PLAIN_BODY,
    patience=3,
    probation=1,
    unseen=0.15,
    nests=True,
    keeps_labels=True,
)
