"""Words about the act or the talk, and other words that must not narrow to a wrong object."""

from functools import cache

import numpy as np
import pytest
import toy

import singleout

COLORS = {"red": toy.RED, "green": toy.GREEN, "blue": toy.BLUE, "yellow": toy.YELLOW}
IN_A_ROW = ["red circle", "blue square", "green triangle", "blue circle", "yellow square"]
IN_A_GRID = [
    *("red circle", "blue square", "green triangle"),
    *("yellow triangle", "green circle", "red square"),
    *("green square", "red triangle", "blue circle"),
]
# Each object's name, x, y and radius.
SCENES = {
    "row": [(name, 80 + 120 * at, 200, 45) for at, name in enumerate(IN_A_ROW)],
    "grid": [(n, 120 + 200 * (at % 3), 80 + 120 * (at // 3), 40) for at, n in enumerate(IN_A_GRID)],
    "sizes": [
        ("red circle", 100, 200, 80),
        ("blue square", 260, 200, 60),
        ("green circle", 370, 200, 38),
        ("yellow square", 450, 200, 20),
        ("blue triangle", 555, 200, 90),
    ],
    "nest": [
        ("blue square", 130, 200, 125),
        ("red circle", 130, 200, 35),
        ("green square", 360, 200, 125),
        ("yellow circle", 560, 200, 35),
    ],
}
# A phrase and what it means, or "-" if no sure answer is right.
ROW = """
paint the circle, red | -
paint the triangle and the circle red | -
paint the circle blue | -
paint the triangle red | green triangle
paint the red circle blue | red circle
Please paint the square yellow | -
dye the circle red | -
make the square bigger | -
make the square yellow | -
make the triangle bigger | green triangle
make the red circle blue | red circle
make the circle a square | -
make the circle the same color as the blue square | -
colour the circle blue | -
colour the triangle blue | green triangle
colour it blue | -
Find the triangle. Colour it blue. | green triangle
Take the red circle and make it blue | red circle
Take the red circle, make it blue | red circle
Take the circle and paint it red | -
Take the circle. Turn it left. | -
the red circle, no, make it the blue one | blue circle
turn the circle right | -
turn the circle red | -
turn the circle to the left | -
turn the triangle left | green triangle
turn the circle on the left | red circle
rotate the square to the right | -
rotate the square next to the triangle | blue square
flip the circle left | -
tilt the square right | -
spin the circle to the left | -
mark the circle red | -
highlight the square in yellow | -
highlight the square left of the triangle | blue square
shade the circle blue | -
paint the circle that is red | red circle
paint the circles red | blue circle + red circle
paint the second shape yellow | blue square
replace the circle with the yellow square | -
replace the triangle with the yellow square | green triangle
combine the square with the triangle | -
compare the square with the red circle | -
compare the square to the red circle | -
cover the circle with the yellow square | -
swap the circle with the square on the right | -
swap the red circle with the yellow square | red circle
exchange the circle for the yellow square | -
hit the square with the red circle | -
match the square with the red circle | -
line up the square with the red circle | -
align the square with the triangle | -
push the square with the red circle | -
connect the square to the red circle | -
bring the circle closer to the yellow square | -
bring the circle next to the yellow square | -
carry the circle to the left | -
bring the circle on the left | red circle
bring me the circle next to the yellow square | blue circle
lift the circle closest to the yellow square | blue circle
pick up the square with a triangle to its right | blue square
keep the circle red | -
I want the circle painted red | -
the circle should turn red | -
the circle goes left | -
set the circle to red | -
change the circle to red | -
change the circle to blue | -
fill the circle with red | -
fill the circle red | -
leave the circle red | -
Second, pick up the circle | -
Second, pick up the red circle | red circle
Last, take the square | -
Last, take the triangle | green triangle
Third, tap the shape | -
First, the circle | -
First: the triangle | green triangle
OK, first, grab the circle | -
First, paint the circle | -
First, please pick up the circle | -
First. Pick up the circle. | -
First of all, take the triangle | green triangle
Finally, take the triangle | green triangle
Next, take the triangle | green triangle
First, take the second circle | blue circle
First, find the triangle. Second, take the square next to it. | blue square
take the circle first | -
take the circle last | -
take the circle second | -
take the last circle | blue circle
Right, the circle | -
Right, take the circle | -
OK, right, the square | -
the square, right? | -
the triangle, right? | green triangle
You want the circle. Right? | -
the circle on the right? | blue circle
the circle on the left, right? | red circle
take the circle right away | -
take the circle right there | -
take the circle right here | -
put the circle back | -
Is it the red circle? Nope. | -
Take the triangle. No, wait. | -
Take the triangle. Actually, no. | -
Take the triangle. Never mind. | -
Take the triangle. Actually, don't. | -
Take the triangle. Scratch that. | -
Take the triangle. Wait, no | -
the triangle? no | -
The triangle? No, not that one. | -
Take the triangle. No, not the triangle. | -
Take the triangle. No, thanks. | -
Is it the triangle? No, the red circle. | red circle
Is it the red circle? No, it's the blue one. | blue circle
Is it the triangle? Yes. | green triangle
No, the triangle | green triangle
there is no blue square | -
I see no red circle | -
no red circle | -
there are no blue circles | -
there isn't a red circle | -
there is not a red circle | -
I don't see a red circle | -
if the triangle is red, take the yellow square | -
take the yellow square if the triangle is red | -
take the yellow square when the triangle is red | -
take the yellow square unless the triangle is green | -
take the triangle if it is red | -
take the triangle once it is red | -
once the circle turns green, take the triangle | -
when it is red, take the triangle | -
when you see a star, take the triangle | -
when you have finished, take the triangle | green triangle
when you get a chance, take the triangle | green triangle
everything except the triangle and the red circle | blue circle + blue square + yellow square
all but the triangle, the red circle and the yellow square | blue circle + blue square
everything but the circles and the triangle | blue square + yellow square
all the shapes except red and blue | green triangle + yellow square
any shape but red, blue or green | yellow square
any circle but red | blue circle
all but one | -
all but two of the shapes | -
all the shapes except two | -
all but one of the circles | -
all except one circle | -
all the shapes but the first one | blue circle + blue square + green triangle + yellow square
all but the two circles | blue square + green triangle + yellow square
some of the shapes | -
some of the blue shapes | -
several shapes | -
several of the shapes | -
a few shapes | -
most of the shapes | -
half of the shapes | -
a couple of the shapes | -
almost all the shapes | -
nearly all of the shapes | -
not all the shapes | -
the red and blue circles | blue circle + red circle
the blue, yellow and red squares | -
the red, blue and green shapes | blue circle + blue square + green triangle + red circle
the blue and purple shapes | -
the circles and the stars | -
the red circle, the triangle and the green square | -
the circles, squares and stars | -
Not the red circle. The other one. | blue circle
Not the blue square. Take the other square. | yellow square
It's not the red circle. It's the other circle. | blue circle
Take the leftmost circle. It's blue. | -
Take the leftmost circle. It's red. | red circle
Take the second shape. It's a circle. | -
the first square, which is yellow | -
the first square that is yellow | yellow square
the shapes on either side of the triangle | blue circle + blue square
the shapes on either side of the red circle | -
"""
SIZES = """
Take the largest circle. It's red. | red circle
Take the largest circle, it is green | -
the largest circle, which is green | -
the largest circle, the green one | -
the largest circle is green | -
Take the largest shape. It's a square. | -
Take the smaller square. It's blue. | -
Take the biggest square. It is the yellow one. | -
Find the smallest circle. It is red. Take it. | -
the largest circle that is green | green circle
Take the circle. It's green. | green circle
Take the circle closest to the triangle. It's red. | -
make the square smaller | -
make the circle small | -
make the circle larger than the blue square | -
make the circle twice as big as the blue square | -
the largest shape except the red circle and the triangle | blue square
"""
NEST = """
the square with a red circle | blue square
the square with a circle | blue square
the green square with a yellow circle | -
the square that has a yellow circle | -
the square with a yellow circle next to it | green square
the square without a circle | green square
fill the square with a red circle | -
make the square empty | -
"""
GRID = """
any circle except the red one and the blue one | green circle
any circle but the red one or the blue one | green circle
any circle but red and blue | green circle
the circle other than the red one and the green one | blue circle
the circle, not the red one and not the blue one | green circle
not the red circle and the blue circle | -
the red, green and yellow circles | -
the two shapes on either side of the green circle | red square + yellow triangle
the shapes flanking the blue square | green triangle + red circle
lift the circle higher | -
raise the square to the top | -
the highest circle | red circle
"""
ACROSS = """
the top circle | -
the lowest square | -
the circle at the bottom | -
the shape below the green circle | -
the circle in the top row | -
the circle in the first row | -
the uppermost triangle | -
the shape under the green circle | -
the circle at the top, as you see it | -
the top circle, as the camera sees it | red circle
the circle in the middle | green circle
the green circle | green circle
"""


@cache
def drawn(name, listener="camera"):
    things = [(n.split()[1], COLORS[n.split()[0]], *place) for n, *place in SCENES[name]]
    return toy.scene(*things, size=(640, 400), listener=listener)


def meant(scene, phrase):
    objects = (scene.objects[index] for index in scene.resolve(phrase).indices)
    return " + ".join(sorted(f"{each.color} {each.shape}" for each in objects)) or "-"


def cases(table):
    return [line.split(" | ") for line in table.strip().splitlines()]


@pytest.mark.parametrize(
    ("name", "phrase", "wanted"),
    [
        (name, *case)
        for name, table in {"row": ROW, "sizes": SIZES, "nest": NEST, "grid": GRID}.items()
        for case in cases(table)
    ],
)
def test_a_phrase_is_sure_only_of_what_every_reading_means(name, phrase, wanted):
    assert meant(drawn(name), phrase) == wanted


@pytest.mark.parametrize(("phrase", "wanted"), cases(ACROSS))
def test_from_across_a_table_the_top_may_be_either_end(phrase, wanted):
    assert meant(drawn("grid", "across"), phrase) == wanted


@pytest.mark.parametrize("who", ["listener", "speaker"])
def test_a_description_says_whose_top_it_means(who):
    boxes = [(x, y, x + 20, y + 20) for y in (10, 90, 170) for x in (10, 90, 170)]
    scene = singleout.from_boxes(boxes, size=(200, 200), **{who: "across"})
    assert [scene.resolve(scene.describe(at).text).index for at in range(9)] == list(range(9))


@pytest.mark.parametrize("noun", ["box", "square"])
def test_a_loose_word_fits_every_shape_that_it_can_stand_for(noun):
    fits = dict(zip(["cube", "square", "circle"], np.eye(4), strict=False))
    boxes = [(10 * at, 0, 10 * at + 8, 8) for at in range(4)]
    seen = singleout.Detections(boxes, labels=[None, None, None, "block"], shapes=fits)
    found = singleout.from_boxes(seen, size=(40, 8)).resolve(f"the {noun}")
    assert found.degrees.tolist() == [1, 1, 0, 1]
