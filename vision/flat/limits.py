"""What is too small, too faint or too many to be reported."""

from singleout.vision.region import MAX_OBJECTS

SMALLEST_AREA_PX = 20  # a triangle 8 px wide has 28
SMALLEST_SIDE_PX = 6  # along an object's longer side
PANEL_SPAN = 0.8  # of the picture's width or height: a box this long may be a panel
FAINTEST = 8  # levels out of 255: a weaker edge is banding or compression


def check_count(count: int) -> None:
    if count > MAX_OBJECTS:
        raise ValueError(
            f"the picture has more than {MAX_OBJECTS:,} objects; crop it to the part that matters"
        )
