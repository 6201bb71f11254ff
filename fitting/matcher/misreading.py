"""A screen as the finder of pixels might give it: with no hidden names, and with mistakes.

Roles, icons' names and stray objects are drawn from what it made of the walked screens.
"""

from collections import defaultdict

from msgspec.structs import replace
from screens import ICONS, TYPE_PX, Seen, View, as_found, slipped, without

from singleout.vision.roles import CONTAINERS, CONTROLS, ENTRIES, TOGGLES
from singleout.vision.screen.assembly import role_degrees
from singleout.vision.screen.elements import only
from singleout.vision.screen.layers import OWNERS
from singleout.vision.screen.widgets import SURE

# How often a screen's things are misread. The finder's own rate is about the mean of these.
RATES = 0.02, 0.08, 0.15, 0.25
# How often each mistake is made, in those rates.
ROLE, ICON, RARE_ICON, SLIP, SPLIT, UNLABELLED, LOST_CONTAINER = 1.5, 0.8, 2, 0.3, 0.5, 1.2, 3.5
SCRAWL, STRAY = 0.5, 0.8
LOST_STATES = defaultdict(lambda: 1.5, selected=4)
# An icon or a role with this degree is plainly what it is called.
PLAIN = 0.6


class Misreader:
    def __init__(self, screens):
        self.roles, self.icons = defaultdict(list), defaultdict(list)
        self.scrawls, self.strays = [], []
        for screen in screens:
            if screen.pixels:
                self._note(screen.elements, screen.pixels.detections, screen.pixels.standing_for)

    def _note(self, elements, found, standing_for):
        for element, own in zip(elements, standing_for, strict=True):
            if len(own) == 1 and not {"letter", "digit"} & {*(roles := found.roles[own[0]])}:
                is_right = roles.get(element.role, 0) >= PLAIN
                self.roles[element.role, bool(element.text), is_right].append(roles)
        for texts, roles, icons in zip(found.texts, found.roles, found.icons, strict=True):
            if icons and len(texts[0] or "") <= 2:
                name = max(icons, key=icons.get)
                is_plain = icons[name] >= PLAIN and name != "unnamed"
                self.icons[name if is_plain else None].append(icons)
                self.icons["any"].append(icons)
                self.scrawls += filter(None, texts[:1])
                self.strays += [(texts[:1], roles, icons)] * (not is_plain)

    def view(self, screen, chance):
        """A made-up screen has few things and no clutter, so only a written one comes apart."""
        rate, seen, standing_for, places = chance.choice(RATES), [], [], {None: -1}
        breakage = 0 if screen.is_made_up else rate
        for at, element in enumerate(screen.elements):
            places[at] = len(seen)
            thing = self._seen(element, places.get(element.parent, -1), rate, chance)
            own, others = self._pieces(element, thing, breakage, chance)
            standing_for.append(list(range(len(seen), len(seen) + len(own))))
            seen += own + others
            if element.role not in CONTAINERS and chance.random() < STRAY * breakage:
                seen.append(self._stray(thing, chance))
        lost = {role for role in CONTAINERS if chance.random() < LOST_CONTAINER * rate}
        gone = {places[at] for at, each in enumerate(screen.elements) if each.role in lost}
        return without(View(as_found(seen), standing_for), gone)

    def _seen(self, element, parent, rate, chance):
        text = element.text
        if text and chance.random() < SLIP * rate:
            text = slipped(text, chance)
        elif not text and element.icon is not None and chance.random() < SCRAWL * rate:
            text = chance.choice(self.scrawls)
        states = {s: 1.0 for s in element.states if chance.random() > LOST_STATES[s] * rate}
        roles = self._roles(element.role, bool(element.text), rate, chance)
        icons = {} if element.icon is None else self._icons(element.icon, rate, chance)
        return Seen(element.box, [text, *element.other_texts], roles, states, icons, parent)

    def _roles(self, role, has_text, rate, chance):
        if role in ("letter", "digit"):
            return role_degrees(only("text")) | {role: 1.0}
        known = self.roles[role, has_text, chance.random() > ROLE * rate]
        if known and role in (*CONTROLS, "text", "badge", "picture"):
            return chance.choice(known)
        return role_degrees(only(role)) if role in OWNERS else {role: SURE}

    def _icons(self, name, rate, chance):
        if not name or chance.random() < rate * (ICON if name in ICONS else RARE_ICON):
            return chance.choice(self.icons[None])
        if self.icons[name] and chance.random() < 0.5:
            return chance.choice(self.icons[name])
        others = dict(chance.choice(self.icons["any"]))
        return {name: others.pop(max(others, key=others.get))} | others

    def _pieces(self, element, thing, rate, chance):
        """The objects that a click on would do, and those that it would not."""
        (x0, y0, x1, y1), (text, *values) = thing.box, thing.texts
        if element.role in CONTAINERS or not element.text:
            return [thing], []
        middle, drop = (x0 + x1) / 2, y1 - y0 + 3
        first, second = chance.choice(
            [
                ((x0, y0, middle - 2, y1), (middle + 2, y0, x1, y1)),
                ((x0, y0 - drop / 2, x1, y1 - drop / 2), (x0, y0 + drop / 2, x1, y1 + drop / 2)),
            ]
        )
        plain = replace(thing, roles=self._roles("text", True, rate, chance), states={}, icons={})
        if element.role in (*TOGGLES, *ENTRIES, "slider"):
            if chance.random() >= UNLABELLED * rate:
                return [thing], []
            if element.role in ("checkbox", "radio"):
                box = replace(thing, box=(x0, y0, x0 + TYPE_PX, y1), texts=[None])
                return [box, replace(plain, box=(x0 + 1.5 * TYPE_PX, y0, x1, y1))], []
            control = replace(thing, box=second, texts=values or [None])
            return [control], [replace(plain, box=first, texts=[text])]
        if thing.icons and chance.random() < UNLABELLED * rate:
            roles = self._roles("icon", False, rate, chance)
            icon = replace(thing, box=first, texts=[None], roles=roles)
            return [icon, replace(chance.choice([plain, thing]), box=second, icons={})], []
        if len(words := text.split()) > 1 and chance.random() < SPLIT * rate:
            cut = chance.randrange(1, len(words))
            start = replace(thing, box=first, texts=[" ".join(words[:cut])])
            rest = chance.choice([plain, thing])
            return [start, replace(rest, box=second, texts=[" ".join(words[cut:])], icons={})], []
        return [thing], []

    def _stray(self, beside, chance):
        texts, roles, icons = chance.choice(self.strays)
        x, y = beside.box[2] + chance.randrange(80), beside.box[1] + chance.randrange(-10, 10)
        return Seen((x, y, x + TYPE_PX, y + TYPE_PX), texts, roles, {}, icons, beside.parent)
