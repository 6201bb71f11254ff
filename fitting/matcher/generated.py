"""Instructions made from templates, for what needs exactness more than imagination.

They name a caption, an icon, a role, a row or a container. About a third are near misses.
"""

import random
import re
from collections import defaultdict

from screens import ICONS, Screen, slipped

from singleout.fuzzy import load_vocabulary
from singleout.judges.spelling import outline, words_of
from singleout.reg.parsing.spelling import english_words
from singleout.vision.roles import CHART_MARKS, CONTAINERS, ENTRIES, TOGGLES

ROLE_NAMES = load_vocabulary().roles
WORDS = sorted(w for w in english_words() if 2 <= len(w) <= 9 and w.isalpha())
PRESSED = ("button", "link", "tab", "menu item")
CONTROLS = (*PRESSED, *TOGGLES, *ENTRIES, "slider")
DRAWN = ("shape", "letter", "digit", "picture", *CHART_MARKS)
# The roles that people call by each other's names.
PASSES_FOR = {
    **dict.fromkeys(PRESSED, PRESSED),
    "field": ENTRIES,
    "text area": ENTRIES[:2],
    "switch": TOGGLES[::2],
    "badge": ("button",),
}
POINTING = (
    "Click|Click|Click on|Tap|Tap|tap|click|Press|Select|Choose|Hit|Tap on|Please click|Find|"
    "Now tap|Go ahead and press|Can you click|You need to tap|Point at|Hover over|Double-click|"
    "Then click|Use|Show me|Give me|Hand me|Grab|Get|Pick|Locate|Touch|Look for|Go for||||"
)
VERBS = {
    **dict.fromkeys(("link", "tab", "menu item"), "Open|Go to|Switch to|View|Show|Navigate to"),
    **dict.fromkeys(("checkbox", "radio"), "Tick|Check|Untick|Select|Enable|Include|Toggle|Pick"),
    "switch": "Turn on|Turn off|Toggle|Enable|Disable|Switch on|Flip",
    **dict.fromkeys(ENTRIES[:2], "Fill in|Type in|Focus|Clear|Click into|Enter your|Edit|Enter"),
    "dropdown": "Open|Expand|Change|Choose|Set",
    "slider": "Drag|Adjust|Move|Slide",
}
FORBIDDING = "Don't click|Do not tap|Never press|Do not select|Avoid"
ENDINGS = "|||||||||||.|.| please| to continue| when you are done| now| to carry on"
TYPING = (
    "Type {value} in the {name} field|Enter {value} as the {name}|Set {name} to {value}|"
    'Enter "{value}" in {name}|Change the {name} to {value}|Fill in {name} with {value}|'
    "Put {value} into the {name} box|type {value} into {name}"
)
OWNING = (
    '{thing} in the {owner} row|{thing} in the "{owner}" row|{thing} for {owner}|'
    "{thing} next to {owner}|{thing} in {owner}'s row|{thing} in the same row as {owner}|"
    "{thing} in the row for {owner}|{thing} beside {owner}|{thing} on the {owner} line"
)
HOLDING = (
    "{thing} in the {owner}|{thing} in the {owner}|{thing} from the {owner}|{thing} on the {owner}"
)
CELLS = (
    "{0}'s {1}|the {1} of {0}|the {1} for {0}|the {1} cell in the {0} row|"
    "the cell in the {0} row and the {1} column|the text in the {0} row, in the {1} column"
)
STATE_NAMES = {
    "selected": "selected|highlighted|current|active|currently selected",
    "checked": "checked|ticked",
    "disabled": "disabled|greyed-out|greyed out|grayed-out|dimmed",
}
REVERSING = "un", "dis"
SORTS = "item|entry|row|product|order|user|file|record|message|task|one"
TURNS = "Don't|Do not|Never|Stop|Undo|Cancel|Remove|Hide|Delete|Edit|New|No"
MARKS = "123456789AB+-+-<>"
RANKS = "highest|lowest|greatest|latest|earliest|best|worst|cheapest|oldest"
ONLY_TYPING = 'Type {value}|Type {value} to continue|Type in "{value}"|type {value} and press enter'
TAILS = "all|as|later|now|draft|copy|2|history|settings|anyway"


def key(text):
    return outline("".join(words_of(text or "")))


def stems(text):
    return {outline(word) for word in words_of(text or "")}


def reversed_verb(word):
    """The word with or without a prefix that reverses it, if that is English too."""
    word = word.lower()
    forms = (each for p in REVERSING for each in (p + word, word.removeprefix(p)))
    return next(
        (f.title() for f in forms if f != word and len(f) > 2 and f in english_words()), None
    )


class Writer:
    """Each way of writing gives a phrase and the elements that it means, or None."""

    def __init__(self, screen: Screen, captions: list[str], chance: random.Random):
        self.things, self.captions, self.chance = screen.elements, captions, chance
        self.by_text, self.inside = defaultdict(list), defaultdict(list)
        for at, each in enumerate(self.things):
            if each.text and each.role not in CONTAINERS:
                self.by_text[key(each.text)].append(at)
            while each.parent is not None:
                self.inside[each.parent].append(at)
                each = self.things[each.parent]
        texts = (t for each in self.things for t in (each.text, each.name, *each.other_texts))
        icons = (name for each in self.things for name in ICONS.get(each.icon, [each.icon]))
        self.written = [stems(text) for text in (*texts, *icons) if text]

    def write(self, count):
        ways = {
            self.by_caption: 5,
            self.by_icon: 2,
            self.by_role: 1.5,
            self.typing: 1.5,
            self.only_typing: 0.4,
            self.by_row: 3,
            self.by_container: 2,
            self.elsewhere: 2.5,
            self.container: 2,
            self.by_column: 1,
            self.by_state: 1.5,
            self.absent: 2,
            self.altered: 3,
        }
        tried = (way() for way in self.chance.choices([*ways], [*ways.values()], k=3 * count))
        said = [(" ".join(text.split()), meant) for text, meant in filter(None, tried)]
        return [(self.maybe(0.12, str.lower, text), meant) for text, meant in said[:count]]

    def by_caption(self):
        if (at := self.some(self.is_named)) is None:
            return None
        name, meant = self.naming(at)
        if self.chance.random() < 0.02:
            return f"{self.pick(FORBIDDING)} {name}", []
        return self.order(name, at), meant

    def by_icon(self):
        if (at := self.some(lambda each: each.icon in ICONS and not each.text)) is None:
            return None
        name, meant = self.naming(at)
        return self.order(name, at), meant

    def by_role(self):
        role = self.chance.choice([*CONTROLS, "icon", "picture", "row", "card", "one"])
        if self.chance.random() < 0.7 and (at := self.some(lambda e: e.role != "text")) is not None:
            role = self.things[at].role
        role = self.maybe(0.15, lambda _: "one", role)
        word = self.role_word(role) if role != "one" else self.pick("one|item|thing|element")
        meant = [at for at, each in enumerate(self.things) if self.answers_to(each, word)]
        verbs = VERBS[role] if role in VERBS and self.chance.random() < 0.4 else POINTING
        return f"{self.pick(verbs)} {self.pick('the|the|the|a')} {word}", meant

    def only_typing(self):
        at = self.some(self.is_named)
        value = self.maybe(0.4, str.upper, self.word() if at is None else self.things[at].text)
        meant = [at for at, each in enumerate(self.things) if each.role in ENTRIES[:2]]
        is_unclear = any(self.things[each].text for each in meant) and len(meant) > 1
        return None if is_unclear else (self.pick(ONLY_TYPING).format(value=value), meant)

    def typing(self):
        if (at := self.some(lambda each: each.role in ENTRIES and self.is_named(each))) is None:
            return None
        others = [each.text for each in self.things if self.is_named(each)] + self.captions[:50]
        shown = [text for e in self.things if e.role in ENTRIES for text in e.other_texts] or others
        value = self.chance.choice(
            [*map(self.chance.choice, (others, shown)), self.word().title(), self.number()]
        )
        name = self.maybe(0.25, self.missing, self.things[at].text)
        meant = [i for i in self.by_text.get(key(name), []) if self.things[i].role in ENTRIES]
        name = self.maybe(0.5, str.lower, name)
        return self.pick(TYPING).format(name=name, value=value), meant

    def by_row(self):
        row = self.some(lambda each: each.role == "row" and "heading" not in each.states)
        members = self.inside.get(row, [])
        owners = [at for at in members if self.is_named(self.things[at])]
        controls = [at for at in members if self.things[at].role in CONTROLS]
        if not (owners and controls):
            return None
        at, owner = self.chance.choice(controls), self.chance.choice(owners[:2])
        if at == owner:
            return None
        name, meant = self.naming(at)
        said = self.maybe(0.3, self.missing, self.things[owner].text)
        holders = {self.things[each].parent for each in self.by_text.get(key(said), [])}
        within = [each for each in meant if self.things[each].parent in holders]
        thing = self.things[at]
        verb = thing.text or (ICONS[thing.icon][-1] if thing.icon in ICONS else "")
        if verb.lower() in english_words():
            sort = self.pick(SORTS)
            short = {f"{verb} {said}": within, f"{verb} the {said} {sort}": within}
            short[f"{verb} the {sort}"] = meant
            if thing.role == "button" and self.chance.random() < 0.4:
                return self.chance.choice([*short.items()])
        return self.order(self.pick(OWNING).format(thing=name, owner=said), at), within

    def by_container(self):
        holder = self.some(lambda each: each.role in CONTAINERS and each.role != "row")
        members = [at for at in self.inside.get(holder, []) if self.things[at].role in CONTROLS]
        if not members:
            return None
        at = self.chance.choice(members)
        if self.chance.random() < 0.2:  # something that is elsewhere
            at = self.some(lambda each: each.role in CONTROLS)
        return self.held(at, *self.naming(at), *self.container_name(holder))

    def elsewhere(self):
        """A control that is there, in a kind of container that it is most often not in."""
        if (at := self.some(lambda each: each.role in CONTROLS)) is None:
            return None
        name, meant = self.naming(at)
        role = self.pick("dialog|dialog|sidebar|table|footer|banner")
        return self.held(at, name, meant, *self.kind_name(role))

    def held(self, at, name, meant, owner, holders):
        within = [each for each in meant if any(each in self.inside[h] for h in holders)]
        return self.order(self.pick(HOLDING).format(thing=name, owner=owner), at), within

    def kind_name(self, role):
        holders = [i for i, each in enumerate(self.things) if each.role == role]
        return self.maybe(0.3, self.role_word, role), holders

    def container(self):
        if (at := self.some(lambda each: each.role in CONTAINERS)) is None:
            return None
        name, holders = self.container_name(at)
        return f"{self.pick('Click|Find|Select|Look at||')} the {name}", holders

    def by_column(self):
        table = self.some(lambda each: each.role == "table")
        rows = [at for at in self.inside.get(table, []) if self.things[at].role == "row"]
        if len(rows) < 2 or not (cells := self.inside[self.chance.choice(rows[1:])])[1:]:
            return None
        at = self.chance.choice(cells[1:])
        owner = next((each for each in cells if self.is_named(self.things[each])), at)
        x0, _, x1, _ = self.things[at].box
        heads = [self.things[each] for each in self.inside[rows[0]]]
        head = next((h for h in heads if h.text and h.box[0] < x1 and x0 < h.box[2]), None)
        if head is None or owner == at or len(self.by_text[key(self.things[owner].text)]) > 1:
            return None
        if self.chance.random() < 0.2:  # values are not compared, so any in the column may be meant
            cells = (each for row in rows[1:] for each in self.inside[row])
            column = [i for i in cells if self.things[i].box[0] < x1 and x0 < self.things[i].box[2]]
            return self.order(f"the {self.pick(RANKS)} {head.text.lower()}"), column
        said = self.maybe(0.25, self.missing, self.things[owner].text)
        name = self.pick(CELLS).format(said, head.text)
        return self.order(name, at), [at] * (said == self.things[owner].text)

    def by_state(self):
        """The state of a thing that is named by its caption, or by a word for its sort."""
        state = self.chance.choice([*STATE_NAMES])
        at = self.some(lambda each: state in each.states and each.role not in CONTAINERS)
        if at is None or self.chance.random() < 0.15:
            at = self.some(self.is_named)
        if at is None:
            return None
        having = [i for i, each in enumerate(self.things) if state in each.states]
        name = self.pick(SORTS + "|option|page|section|category|folder")
        if self.is_named(self.things[at]) and self.chance.random() < 0.5:
            name = self.things[at].text
            having = [i for i in self.by_text[key(name)] if i in having]
        return self.order(f"the {self.pick(STATE_NAMES[state])} {name}"), having

    def absent(self):
        role = self.chance.choice(CONTROLS)
        if self.chance.random() < 0.3:
            names = ICONS[self.chance.choice([*ICONS])]
            if any(stems(name) in self.written for name in names):
                return None
            return self.order(f"the {names[0]} {self.pick('icon|icon|button|')}"), []
        return self.order(self.phrased(self.missing(""), role)), []

    def altered(self):
        """A caption with a word or a number changed or added, so that it says another thing."""
        if (at := self.some(self.is_named)) is None:
            return None
        words = self.things[at].text.split()
        changed = [f"{self.pick(TURNS)} {' '.join(words)}", f"{' '.join(words)} {self.pick(TAILS)}"]
        if re.search(r"\d", text := " ".join(words)):
            changed = [re.sub(r"\d+", self.number(), text, count=1)]
        elif len(words) > 1 and len(words[-1]) == 1:
            changed = [" ".join([*words[:-1], self.chance.choice(MARKS)])]
        elif len(words) > 1:
            place, other = self.chance.randrange(len(words)), self.missing("").split()[0]
            changed += [" ".join([*words[:place], other, *words[place + 1 :]])] * 3
        if (reverse := reversed_verb(words[0])) and self.chance.random() < 0.7:
            changed = [" ".join([reverse, *words[1:]])]
        name = self.chance.choice(changed)
        if any(stems(name) <= each for each in self.written):
            return None
        return self.order(self.phrased(name, self.things[at].role, quoting=0.6), at), []

    def naming(self, at):
        """A name for an element, with all the elements that it is a name for."""
        thing = self.things[at]
        word = self.role_word(self.maybe(0.2, self.passing, thing.role))
        if not self.is_named(thing) and thing.icon in ICONS:
            name = self.chance.choice(ICONS[thing.icon][:3] * 2 + ICONS[thing.icon])
            meant = [i for i, e in enumerate(self.things) if name in ICONS.get(e.icon, ())]
            if key(name) in self.by_text:
                return f"the {name} icon", [i for i in meant if not self.things[i].text]
            return f"the {name} {self.pick('icon|icon|button|')}", meant
        if not self.is_named(thing):
            word = self.role_word(thing.role)
            return f"the {word}", [i for i, e in enumerate(self.things) if self.answers_to(e, word)]
        alike = self.by_text[key(thing.text)]
        name = self.phrased(thing.text, word, is_word=True)
        tests = [lambda each: each.text == thing.text or thing.text not in name]
        if re.search(rf"\b{word}\b", name.replace(thing.text, "")):
            tests.insert(0, lambda each: self.answers_to(each, word))
        for test in (*tests, lambda each: each.role in CONTROLS):
            alike = [i for i in alike if test(self.things[i])] or alike
        return name, alike

    def phrased(self, caption, role, *, is_word=False, quoting=0.3):
        word = role if is_word else self.role_word(role)
        if self.chance.random() < quoting:
            caption = self.pick('"{}"|"{}"|\'{}\'').format(caption)
        else:
            caption = self.maybe(0.04, lambda text: slipped(text, self.chance), caption)
        forms = "{0}|{0}|{0}|the {0} {1}|the {0} {1}|the {0} {1}|the {1} that says {0}|the {1} {0}"
        return self.pick(forms + "|the {1} labelled {0}|{1} {0}|{0} {1}").format(caption, word)

    def container_name(self, at):
        thing = self.things[at]
        role = thing.role
        texts = (
            self.things[each].text for each in self.inside[at] if self.is_named(self.things[each])
        )
        title = thing.text or next(iter(thing.other_texts), None) or next(texts, None)
        if self.chance.random() < 0.2 and role != "row":
            role = self.pick("dialog|sidebar|table|footer|banner")
        if role not in ("card", "row", "dialog") or not title or self.chance.random() < 0.1:
            return self.kind_name(role)
        title = self.maybe(0.2, self.missing, title)

        def has_it(holder):
            own = self.things[holder]
            texts = own.text, *own.other_texts, *(self.things[i].text for i in self.inside[holder])
            return key(title) in map(key, texts)

        quoted = self.maybe(0.3, '"{}"'.format, title)
        kind, holders = self.kind_name(role)
        return f"{quoted} {kind}", list(filter(has_it, holders))

    def order(self, name, at=None):
        own = at is not None and self.chance.random() < 0.3 and VERBS.get(self.things[at].role)
        verb = self.pick(own or POINTING)
        return f"{verb} {name}{self.pick(ENDINGS) if verb else ''}"

    def missing(self, like):
        """A text that is not on the screen, and is rather like this one."""
        for _ in range(20):
            words = like.split()
            if re.search(r"\d", like):
                text = re.sub(r"\d+", self.number(), like, count=1)
            elif len(words) > 1 and self.chance.random() < 0.4:
                text = " ".join([*words[:-1], self.word().title()])
            else:
                text = self.chance.choice([self.word().title(), *[self.caption()] * 3])
            if not any(
                stems(text) <= each or each <= stems(text) - stems(like) for each in self.written
            ):
                break
        return text

    def answers_to(self, thing, word):
        if word in ("one", "item", "thing", "element"):
            return thing.role in (*CONTROLS, *DRAWN)
        is_icon = thing.icon is not None and not thing.text
        roles = (thing.role, "icon") if is_icon else (thing.role,)
        return any(word in (role, *ROLE_NAMES.get(role, ())) for role in roles)

    def role_word(self, role):
        return self.chance.choice([role] * 4 + list(ROLE_NAMES.get(role, ())))

    def passing(self, role):
        return self.chance.choice(PASSES_FOR.get(role, (role,)))

    def is_named(self, thing):
        short = thing.text and len(thing.text) <= 40 and key(thing.text)
        return bool(short) and thing.role not in CONTAINERS

    def some(self, test):
        places = [at for at, each in enumerate(self.things) if test(each)]
        return self.chance.choice(places) if places else None

    def caption(self):
        return self.chance.choice(self.captions)

    def word(self):
        return self.chance.choice(WORDS)

    def number(self):
        return str(self.chance.randrange(10 ** self.chance.randint(1, 4)))

    def pick(self, choices):
        return self.chance.choice(choices.split("|"))

    def maybe(self, share, change, value):
        return change(value) if self.chance.random() < share else value
