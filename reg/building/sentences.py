"""Sentences that lead to one referent, and perhaps to a place for it to go."""

from dataclasses import dataclass, field, replace

from singleout.reg import expression as x
from singleout.reg.building import nouns, phrases, screens
from singleout.reg.building.context import Context, Draft, Role
from singleout.reg.parsing.chart import Node

_BESIDE_THE_OBJECT = ("fronted", "destination", "delivery", "distance", "typed")
# Before a bare noun, these verbs may as well describe it: "open box on the left".
_ALSO_LOOKS = ("open", "clear", "close")
_COMMANDS = ("acting", "moving", "entering", "bidden", "doing_to", "choosing")


@dataclass
class Talk:
    """What has been said so far. `focus` is the latest thing named; an order fixes it."""

    context: Context
    focus: Draft | None = None
    is_ordered: bool = False
    fronted: Node | None = None
    destination: Node | None = None
    forbidden: list[tuple[Node, x.Phrase]] = field(default_factory=list)

    def referent(self, utterance: Node) -> x.Phrase:
        if "VIEW" in utterance:
            self.context.stated_stand = self.context.stand_of(utterance, "VIEW")
        for sentence in utterance.children:
            if sentence.rule == "fronted":
                self.fronted = sentence
            else:
                self._sentence(sentence, sentence is utterance.children[-1])
        focus = self.focus or Draft(Role.REFERENT)
        for sentence, phrase in self.forbidden:
            if self.focus is None:  # a prohibition asks for nothing, though it still ranks the rest
                self.context.report(next(self.context.edges(sentence, "NOT", "SHUN")))
            phrases.deny(self.context, phrase, focus)
        return phrases.close(self.context, focus)

    def _sentence(self, sentence: Node, is_last: bool) -> None:
        context = self.context
        context.referred = False
        draft = self._draft(sentence)
        if sentence.rule == "forbidding":
            context.antecedent = phrases.close(context, draft)
            # One that is named in full is found in the whole scene, not among those that are left.
            in_full = (x.Joined((context.antecedent,)),)
            self.forbidden.append((sentence, context.antecedent if draft.head is None else in_full))
            return
        if draft.other is not None and context.antecedent is not None:
            draft = Draft(Role.REFERENT, list(phrases.close(context, draft)), draft.head, "the")
        if self.focus is None:
            self.focus = draft
        else:
            self._follow(sentence, self.focus, draft)
        self.is_ordered |= sentence.rule in _COMMANDS
        for goal in sentence.all("destination", "delivery"):
            self.destination = goal.child("landmark") or self.destination
        if not is_last or self.destination is not None:
            context.antecedent = phrases.close(context, self.focus)

    def _draft(self, sentence: Node) -> Draft:
        context, draft = self.context, Draft(Role.REFERENT)
        fronted, self.fronted = self.fronted or sentence.child("fronted"), None
        for child in sentence.children:
            if child.rule not in _BESIDE_THE_OBJECT:
                context.build(child, draft)
        screens.preferred(context, context.value(sentence, "ACT", "MOVE", "ENTER"), draft)
        if _describes(context, sentence):
            nouns.unknown(context, next(context.edges(sentence, "ACT")), draft)
        if _needs_a_control(context, sentence, draft):
            context.report(next(context.edges(sentence, "ACT", "PUT")))
        if sentence.rule == "bidden" and context.domain.is_screen:
            context.report(next(context.edges(sentence, "WORD", "DOING", "NOUN", "DIMENSION")))
        for delivery in sentence.all("delivery"):
            if draft.nearest and "VIEWER" in delivery:  # "the closest block to you"
                context.stated_stand = context.stand_of(delivery, "VIEWER")
        if fronted is not None:
            context.build(fronted, draft)
        if "VIEW" in sentence:
            context.stated_stand = context.stand_of(sentence, "VIEW")
        if sentence.rule == "entering" and not draft.nouns and context.domain.is_screen:
            draft.parts.append(x.Noun("field"))
        return draft

    def _follow(self, sentence: Node, focus: Draft, draft: Draft) -> None:
        """Decide how the thing now named stands to the one named before."""
        context = self.context
        earlier = phrases.close(context, focus)
        differs = phrases.names_another(context, focus, draft) or _other_shape(focus, draft)
        if sentence.rule == "correction":
            draft.parts += [] if draft.nouns or draft.head is not None else focus.nouns
            self.focus = draft
        elif draft.pronoun is not None or (sentence.rule == "saying" and not context.referred):
            draft.pronoun = None
            phrases.merge(focus, draft)
        elif self.is_ordered and (sentence.rule in _COMMANDS or differs or context.referred):
            context.report(sentence)  # two orders have two referents
        elif (
            context.referred
            and sentence.rule not in _COMMANDS
            and (more := _beside(context, draft, earlier))
        ):
            focus.parts += more
        elif context.referred:
            self.focus = draft
        elif focus.count and not differs:
            draft.parts.append(x.Among(earlier))
            self.focus = draft
        elif not differs and (sentence.rule == "mention" or focus.article != "the"):
            phrases.merge(focus, draft)
        elif sentence.rule in _COMMANDS:
            draft.parts.append(x.Given(earlier))
            self.focus = draft
        elif not differs:
            phrases.merge(focus, draft)
        else:
            context.report(sentence)


def _needs_a_control(context: Context, sentence: Node, draft: Draft) -> bool:
    """ "Delete Lamp" on a screen does not point at Lamp, though "delete the red circle" does."""
    verb, domain = context.value(sentence, "ACT", "PUT"), context.domain
    if verb is None or not domain.is_screen or sentence.rule != "acting":
        return False
    if "ACT" in sentence and screens.only_points(verb, domain):
        return False
    nouns = (domain.graded_classes(part.name) for part in draft.parts if isinstance(part, x.Noun))
    return not any(name in domain.vocabulary.shapes for names in nouns for name in names)


def _describes(context: Context, sentence: Node) -> bool:
    if context.domain.is_screen or context.value(sentence, "ACT") not in _ALSO_LOOKS:
        return False
    thing = sentence.child("object")
    return thing is not None and not (thing.child("determiner") or thing.child("pronoun"))


def _beside(context: Context, draft: Draft, earlier: x.Phrase) -> list[x.Expression]:
    """ "...and there is a smaller one below it" goes on describing the first thing."""
    links = [p for p in draft.parts if isinstance(p, x.Relation) and p.landmark == earlier]
    if draft.article != "a" or not links:
        return []
    rest = [part for part in draft.parts if part not in links]
    neighbor = phrases.close(context, replace(draft, role=Role.LANDMARK, parts=rest))
    return [x.Relation(link.name, neighbor, not link.inverse) for link in links]


def _other_shape(one: Draft, other: Draft) -> bool:
    return bool(one.nouns and other.nouns) and one.nouns != other.nouns
