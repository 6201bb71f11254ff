"""Made-up screens, for what the written ones have too little of."""

import calendar
import random
import string
from collections import defaultdict

from generated import CELLS, CONTROLS, MARKS, POINTING, ROLE_NAMES, STATE_NAMES, WORDS
from screens import Screen

from singleout.vision.page.element import Element
from singleout.vision.roles import CHART_MARKS

MONTHS = [*calendar.month_name[1:], *calendar.day_name]
CHARTING = "the {0} for {1}|the {0} for {1}|the {1} {0}|the {0} of {1}|{1}'s {0}"
# Verbs for one act. No act here does for another.
ACTS = (
    "Add|Create|Make, Delete|Remove|Erase, Edit|Change|Modify|Update, Show|View|See|Display|Open, "
    "Hide, Close|Dismiss, Save|Keep, Share|Send, Export|Download, Import|Upload, Accept|Approve, "
    "Decline|Reject|Refuse, Start|Begin, Stop|End, Pause, Switch|Swap, Copy|Duplicate, Print, "
    "Lock, Unlock, Join, Leave|Quit, Follow, Block, Restore|Recover, Move, Reset, Search|Find"
)
UNITS = (
    "${} per month|{} GB storage|{} TB storage|{} users|{} days|{} kg|{}% off|{} items|€{} a year"
)
REVERSIBLE = (
    "pin mute lock follow hide install subscribe star archive link group assign publish block"
)
DENIALS = "Don't|Do not|Never|Don't"


def plain_screen(captions, chance: random.Random):
    """A few controls, letters or shapes, whose words mean nothing together."""
    makers = [
        lambda: chance.choice(captions),
        lambda: chance.choice([str.lower, str.title, str.upper])(chance.choice(captions[:12])),
        lambda: f"{chance.choice(['Item', 'Size', 'Plan', 'Level'])} {chance.choice(MARKS)}",
        lambda: "".join(
            chance.choices(string.ascii_letters + string.digits, k=chance.randint(2, 7))
        ),
        lambda: chance.choice(WORDS),
        lambda: chance.choice(string.ascii_letters + string.digits),
        lambda: str(chance.randint(1, 31)),
        lambda: None,
    ]
    make = chance.choice(makers[:1] + makers)
    roles = chance.sample([*CONTROLS, "button", "button", "text", "badge", "event", "picture"], 3)
    if make is makers[5]:
        roles = ["letter"]
    elif make is makers[7]:
        roles = ["shape"]
    roles, columns, things = roles[: chance.randint(1, 3)], chance.randint(1, 4), []
    for at in range(chance.choice([1, 2, 2, 3, 5, 8, 14])):
        x, y, text, role = 140 * (at % columns), 40 * (at // columns), make(), chance.choice(roles)
        role = "digit" if role == "letter" and text.isdigit() else role
        things.append(Element((x, y, x + 100, y + 20), role, text))
    if roles == ["letter"]:
        things += [Element((0, 900, 20, 920), "shape")] * chance.randint(0, 3)
    return Screen("plain", False, things)


def chart_screen(screen, captions, chance: random.Random):
    """The screen with a chart under it. A mark has no caption: its values name it."""
    things, said = list(screen.elements), []
    chart, top = len(things), max(each.box[3] for each in things)
    things.append(Element((0, top, 900, top + 300), "chart"))
    role, is_dated = chance.choice(CHART_MARKS), chance.random() < 0.4
    absent, *names = chance.sample(MONTHS if is_dated else sorted({*captions}), 7)
    series = chance.sample(captions, chance.choice([0, 0, 2]))
    cut = 3 if is_dated and chance.random() < 0.7 else None
    marks = defaultdict(list)
    for column, name in enumerate(names):
        x = 140 * column
        for own in series or [None]:
            marks[name, own].append(len(things))
            values = tuple(filter(None, [name[:cut], own]))
            things.append(Element((x, top, x + 40, top + 200), role, None, values, parent=chart))
        things.append(Element((x, top + 205, x + 90, top + 219), "text", name[:cut], parent=chart))
    things.append(Element((0, top + 250, 900, top + 270), "legend", parent=chart))
    legend = len(things) - 1
    for column, name in enumerate(series):
        said.append((f"{name} in the legend", [len(things)]))
        box = 140 * column, top + 252, 140 * column + 90, top + 266
        things.append(Element(box, "text", name, parent=legend))
    word = chance.choice([role] * 3 + list(ROLE_NAMES.get(role, ())))
    whole = chance.choice(["chart", "graph", "plot", "pie" if role == "slice" else "chart"])
    for ending in "", f" {chance.choice(['of', 'in', 'on'])} the {whole}":
        said.append((f"the {word}{ending}", [at for each in marks.values() for at in each]))
    for name in (absent, *names[:3]):
        own = chance.choice([None, *series])
        meant = [marks[name, each] for each in ([own] if own else series or [None])]
        form = f"the {own} {{0}} for {{1}}" if own else chance.choice(CHARTING.split("|"))
        said.append((form.format(word, name), [at for each in meant for at in each]))
    verbs = POINTING.split("|")
    said = [(f"{chance.choice(verbs)} {text}".strip(), meant) for text, meant in said]
    return Screen("chart", False, things, said)


def act_screen(captions, chance: random.Random):
    """A few acts on things. Another act on the same thing, or its denial, is not that act."""
    acts = [each.split("|") for each in chance.sample(ACTS.split(", "), 3)]
    if chance.random() < 0.3:
        verb = chance.choice(REVERSIBLE.split())
        acts[:2] = [verb], [f"un{verb}"]
    lasts = (each.split()[-1].lower() for each in captions if " " in each)
    nouns = chance.sample([word for word in lasts if word.isalpha() and len(word) > 3], 2)
    role = chance.choice(["button", "button", "button", "checkbox", "menu item", "link"])
    kinds = [(a, n, d) for a in range(3) for n in (*nouns, "") for d in (False, False, True)]
    shown = list(dict.fromkeys(chance.sample(kinds, chance.choice([1, 1, 1, 2, 2, 3, 5]))))

    def worded(act, noun, is_denied, links=""):
        link = chance.choice(links.split("|")) if noun else ""
        denial = chance.choice(DENIALS.split("|")) * is_denied
        return " ".join(f"{denial} {chance.choice(acts[act])} {link} {noun}".split()).capitalize()

    things = [
        Element((0, 40 * at, 160, 40 * at + 24), role, worded(*each, "||||my|to"))
        for at, each in enumerate(shown)
    ]
    said = []
    for act, noun, is_denied in shown * 2:
        for kind in (act, noun, is_denied), (act, noun, not is_denied), (act - 1, noun, False):
            kind = kind[0] % 3, *kind[1:]
            meant = [at for at, each in enumerate(shown) if each == kind]
            # A bare verb may do for any of its nouns, and the reverse.
            if not meant and any(e[::2] == kind[::2] and "" in (e[1], kind[1]) for e in shown):
                continue
            name = things[meant[0]].text if meant else worded(*kind)
            verb = chance.choice(["Tick", "Check"] if role == "checkbox" else POINTING.split("|"))
            forms = f"{verb} {name}", f"{verb} the {name} {role}", f'{verb} "{name}"'
            goal = worded(*kind, "||the|a|my")
            said.append((chance.choice([*forms, goal, goal]).strip(), meant))
    return Screen("acts", False, things, said[:20])


def sheet_screen(captions, chance: random.Random):
    """A spreadsheet, whose cells have their addresses as values."""
    letters, count = string.ascii_uppercase[: chance.randint(3, 6)], chance.randint(3, 8)
    things, places = [Element((0, 0, 700, 24 * count + 24), "table")], {}
    for row in range(count + 1):
        line = len(things)
        things.append(Element((0, 24 * row, 700, 24 * row + 24), "row", parent=0))
        for column, letter in enumerate(" " + letters):
            box = 100 * column, 24 * row, 100 * column + 100, 24 * row + 24
            word = chance.choice(captions if 1 in (row, column) else [None, *MARKS[:9]])
            if row and column:
                places[letter, row] = [len(things)]
                things.append(Element(box, "text", word, (f"{letter}{row}",), parent=line))
            elif row or column:
                name = str(row) if row else letter
                things.append(Element(box, "text", name, states=("heading",), parent=line))
    forms = "cell {0}{1}|cell {0}{1}|{0}{1}|the cell {0}{1}|the cell in column {0}, row {1}"
    said = []
    for _ in range(10):
        place = chance.choice(letters + "M"), chance.randint(1, count + 1)
        name = chance.choice(forms.split("|")).format(*place)
        said.append((f"{chance.choice(POINTING.split('|'))} {name}".strip(), places.get(place, [])))
    for _ in range(6):
        letter, row = chance.choice(letters[1:]), chance.randint(2, count)
        owner, head = (things[places[each][0]].text for each in (("A", row), (letter, 1)))
        said.append((chance.choice(CELLS.split("|")).format(owner, head), places[letter, row]))
    return Screen("sheet", False, things, said)


def month_screen(_, chance: random.Random):
    """A date picker. A day is that of the month shown, and not the greyed one of its neighbour."""
    year, month = chance.randint(2015, 2030), chance.randint(1, 12)
    title = f"{calendar.month_name[month]} {year}"
    things = [Element((80, 0, 200, 20), "text", title, states=("heading",))]
    places, role = {}, chance.choice(["menu item", "menu item", "button", "text"])
    for at, day in enumerate(calendar.Calendar().itermonthdates(year, month)):
        x, y, states = 40 * (at % 7), 40 + 40 * (at // 7), ("disabled",) * (day.month != month)
        places[day.month, day.day] = [len(things)]
        things.append(Element((x, y, x + 16, y + 12), role, str(day.day), states=states))
    said = []
    for day in chance.choices([1, 2, 3, 26, 27, 28, *range(1, 29)], k=10):
        form = chance.choice(["{0}", "{0} {1}", "{1} {0}", "day {0}", "{0} {1} {2}"])
        named = month if "{1}" not in form or chance.random() < 0.8 else (month + 4) % 12 + 1
        name = form.format(day, calendar.month_name[named], year)
        verb = chance.choice(["Pick", *POINTING.split("|")])
        said.append((f"{verb} {name}".strip(), places.get((named, day), [])))
    for (named, day), meant in places.items():
        if named != month and chance.random() < 0.4:
            said.append((f"the {chance.choice(STATE_NAMES['disabled'].split('|'))} {day}", meant))
    return Screen("month", False, things, said)


def offer_screen(captions, chance: random.Random):
    """Cards with figures. A number with another unit is another figure."""
    units, verb = chance.sample(UNITS.split("|"), 3), chance.choice(["Choose", "Select", "Buy"])
    numbers = chance.sample([1, 2, 3, 5, 10, 12, 20, 25, 30, 50, 100, 200, 500], 5)
    things, buttons = [], defaultdict(list)
    for x in range(0, 250 * chance.randint(2, 3), 250):
        card, figures = len(things), [(unit, chance.choice(numbers)) for unit in units[:2]]
        things.append(Element((x, 0, x + 230, 200), "card"))
        texts = chance.choice(captions), *(unit.format(number) for unit, number in figures), verb
        for line, (role, text) in enumerate(zip(["text"] * 3 + ["button"], texts, strict=True)):
            box = x + 15, 15 + 45 * line, x + 150, 35 + 45 * line
            things.append(Element(box, role, text, parent=card))
        for figure in figures:
            buttons[figure].append(len(things) - 1)
    said = []
    for unit, number in [*buttons, *((chance.choice(units), each) for each in numbers)]:
        name = " ".join(unit.format(number).split()[: 1 if unit[0] != "{" else 2])
        text = f"{verb} the {name} {chance.choice(['plan', 'one', 'option', 'offer'])}"
        said.append((chance.choice([text, text.lower()]), buttons.get((unit, number), [])))
    return Screen("offers", False, things, said)


def board_screen(_, chance: random.Random):
    """Lone characters among shapes. A small letter is not its capital."""
    signs = chance.sample(string.ascii_letters + string.digits, 9)
    shown = chance.choices([*signs[:7], None, None], k=chance.randint(3, 16))
    things = []
    for sign in shown:
        x, y = chance.randrange(400), chance.randrange(400)
        role = "shape" if sign is None else "digit" if sign.isdigit() else "letter"
        things.append(Element((x, y, x + 20, y + 24), role, sign))
    said = []
    for sign in signs:
        kind = "digit" if sign.isdigit() else "letter"
        name = chance.choice([f"a {sign}", f"a {sign}", f"the {sign}", f"the {kind} {sign}"])
        verb = chance.choice(["Click on", *POINTING.split("|")])
        said.append((f"{verb} {name}".strip(), [at for at, e in enumerate(shown) if e == sign]))
    return Screen("board", False, things, said)
