"""Made-up screens, for what the written ones have too little of."""

import calendar
import random
import string
from collections import defaultdict

from generated import CONTROLS, MARKS, POINTING, ROLE_NAMES, WORDS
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
    said.append((f"the {word}", [at for each in marks.values() for at in each]))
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
