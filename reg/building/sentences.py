"""Sentences that lead to one referent, and perhaps to a place for it to go."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from singleout.reg import expression as x
from singleout.reg.building import nouns, phrases
from singleout.reg.building.closing import close
from singleout.reg.building.context import Context, Draft, Role
from singleout.reg.building.frames import COMMANDS, OBJECTS
from singleout.reg.parsing.chart import Node

_BESIDE_THE_OBJECT = ("fronted", "destination", "delivery", "distance", "typed")
# Before a bare noun, these verbs may as well describe it: "open box on the left".
_ALSO_LOOKS = ("open", "clear", "close")
_VERBS = ("ACT", "PUT", "MOVE", "ENTER")
# The rules that may say what a thing is to become: "red", "bigger", "a square", "left".
_RESULTS = {
    *("quality", "either", "compared", "comparison", "ranked", "ratio", "alike", "again"),
    *("likeness", "sided", "wearing", "tint", "empty", "arranged", "doing", "toward"),
}
# So may whatever starts with one of these, or it may say what the act is done with.
_OPENERS = (
    "with",
    "toward",
    "towards",
    "into",
    "onto",
    "against",
    "closer",
    "nearer",
    "farther",
    "further",
)
# A condition with one of these is about the scene, and not about the listener's being ready.
_OF_THE_SCENE = {"THE", "NOUN", "NOUNS", "THING", "THINGS", "COLOR", "QUALITY", "NOT", "NO"}


@dataclass
class Sentences:
    """What has been said so far. `focus` is the latest thing named; an order fixes it."""

    context: Context
    focus: Draft | None = None
    is_ordered: bool = False
    fronted: Node | None = None
    destination: Node | None = None
    forbidden: list[tuple[Node, x.Phrase]] = field(default_factory=list)

    def referent(self, utterance: Node) -> x.Phrase:
        self.context.note_view(utterance)
        for sentence in utterance.children:
            if sentence.rule == "fronted":
                self.fronted = sentence
            elif sentence.rule == "condition":
                _condition(self.context, sentence)
            else:
                self._sentence(sentence, sentence is utterance.children[-1])
        for edge in self.context.edges(utterance, "NO", "CORRECTING"):
            if self.context.span(edge)[0] >= utterance.children[0].end:
                self.context.report(edge)  # it takes something back, and puts nothing in its place
        focus = self.focus or Draft(Role.REFERENT)
        for sentence, phrase in self.forbidden:
            if self.focus is None:  # a prohibition asks for nothing, though it still ranks the rest
                self.context.report(next(self.context.edges(sentence, "NOT", "SHUN")))
            phrases.deny(self.context, phrase, focus)
        return close(self.context, focus)

    def _sentence(self, sentence: Node, is_last: bool) -> None:
        context = self.context
        context.referred = False
        draft = self._draft(sentence)
        if sentence.rule == "forbidding":
            context.antecedent = close(context, draft)
            # One that is named in full is found in the whole scene, not among those that are left.
            in_full = (x.Joined((context.antecedent,)),)
            self.forbidden.append((sentence, context.antecedent if draft.head is None else in_full))
            return
        if draft.other is not None and context.antecedent is not None:
            draft = Draft(Role.REFERENT, list(close(context, draft)), draft.head, "the")
        if self.focus is None:
            self.focus = draft
        else:
            self._follow(sentence, self.focus, draft)
        self.is_ordered |= sentence.rule in COMMANDS
        for goal in sentence.all("destination", "delivery"):
            self.destination = goal.child("landmark") or self.destination
        if not is_last or self.destination is not None:
            context.antecedent = close(context, self.focus)

    def _draft(self, sentence: Node) -> Draft:
        context, draft = self.context, Draft(Role.REFERENT)
        fronted, self.fronted = self.fronted or sentence.child("fronted"), None
        for child in sentence.children:
            if child.rule not in _BESIDE_THE_OBJECT:
                context.build(child, draft)
        for thing in sentence.all(*OBJECTS):
            if _alters(context, sentence):
                context.outcomes += _outcomes(context, thing)
            if _says_there_is_none(context, sentence, thing):
                context.report(thing.children[0])
        if _describes(context, sentence):
            nouns.unknown(context, next(context.edges(sentence, "ACT")), draft)
        if _may_name_a_control(context, sentence, draft):
            context.report(sentence.tokens[0][1])
        for delivery in sentence.all("delivery"):
            if draft.nearest and "VIEWER" in delivery:  # "the closest block to you"
                context.stated_stand = context.stand_of(delivery, "VIEWER")
        if fronted is not None:
            context.build(fronted, draft)
        context.note_view(sentence)
        return draft

    def _follow(self, sentence: Node, focus: Draft, draft: Draft) -> None:
        """Decide how the thing now named stands to the one named before."""
        context, is_order = self.context, sentence.rule in COMMANDS
        earlier = close(context, focus)
        differs = _differ(context, focus, draft)
        if sentence.rule == "correction":
            draft.parts += [] if draft.has_head else focus.nouns
            self.focus = draft
        elif draft.pronoun is not None or (sentence.rule == "saying" and not context.referred):
            draft.pronoun = None
            _add_sentence(context, focus, draft)
        elif self.is_ordered and (is_order or differs or context.referred):
            context.report(sentence)  # two orders have two referents
        elif context.referred:
            more = [] if is_order else _beside(context, draft, earlier)
            focus.parts += more
            self.focus = focus if more else draft
        elif focus.count and not differs:
            draft.parts.append(x.Among(earlier))
            self.focus = draft
        elif is_order and (differs or focus.article == "the"):
            draft.parts.append(x.Given(earlier))
            self.focus = draft
        elif differs:
            context.report(sentence)
        else:
            _add_sentence(context, focus, draft)


def _add_sentence(context: Context, focus: Draft, draft: Draft) -> None:
    """Add a later sentence about the same thing."""
    if phrases.is_ranked(focus):
        draft.parts = phrases.remarks(context, draft.parts)
    phrases.merge(focus, draft)


def _condition(context: Context, node: Node) -> None:
    """ "When you have finished" is passed over. Any other condition may be false."""
    kinds = {edge.kind for edge in context.lattice.edges if node.start <= edge.start < node.end}
    if kinds & _OF_THE_SCENE or not context.lattice.words[node.start + 1].startswith("you"):
        context.unknown.append((node.start, node.end - 1))


def _says_there_is_none(context: Context, sentence: Node, thing: Node) -> bool:
    """ "No red circle" and "there is not a red circle" do not ask for some other thing."""
    denial = thing.child("negation")
    if denial is None or denial is not thing.children[0] or "THEM" in thing or "ALL" in thing:
        return False
    is_question = (context.value(sentence, "SEEK") or "what").startswith("wh")
    return "NO" in denial or not is_question


def _alters(context: Context, sentence: Node) -> bool:
    """Whether the verb may do more to its object than pick it out."""
    if sentence.rule in ("requesting", "commanding"):
        return True
    verb = context.value(sentence, *_VERBS) or ""
    return not context.lexicon.kinds(verb).isdisjoint(("ALTER", "PUT", "MOVE"))


def _outcomes(context: Context, thing: Node) -> Iterator[int]:
    """Where the words after the noun may turn to the act: "red", "to the left", "with a star"."""
    if thing.rule != "object":  # they follow the last of a list
        thing = thing.children[-1]
    named = thing.all("head", "heads", "pronoun", "collective")
    noun_end = min((each.end for each in named), default=thing.start + 2)
    for joint, child in phrases.joints(thing):
        is_relative = joint - {"COMMA"} or (joint and child.rule == "again")
        if is_relative or child.start < noun_end:
            continue
        opener = context.lattice.words[child.start]
        is_motion = child.rule == "place" and child.kinds.isdisjoint(("AT", "IN", "NEAR"))
        if is_motion or child.rule in _RESULTS or opener in _OPENERS:
            yield child.start


def _may_name_a_control(context: Context, sentence: Node, draft: Draft) -> bool:
    """ "Delete the row" does not point at the row, though "delete the red circle" does."""
    domain = context.domain
    if not domain.roles or sentence.rule not in COMMANDS:
        return False
    verb = context.lexicon.kinds(context.lattice.senses[sentence.tokens[0][1]].value)
    is_shape = x.head_of(tuple(draft.parts)) in domain.vocabulary.shapes
    return not is_shape and verb.isdisjoint(("POINT", "DRAG"))


def _describes(context: Context, sentence: Node) -> bool:
    if context.value(sentence, "ACT") not in _ALSO_LOOKS:
        return False
    thing = sentence.child("object")
    return thing is not None and not (thing.child("determiner") or thing.child("pronoun"))


def _beside(context: Context, draft: Draft, earlier: x.Phrase) -> list[x.Expression]:
    """ "...and there is a smaller one below it" goes on describing the first thing."""
    links = [p for p in draft.parts if isinstance(p, x.Relation) and p.landmark == earlier]
    if draft.article != "a" or not links:
        return []
    rest = [part for part in draft.parts if part not in links]
    neighbor = close(context, replace(draft, role=Role.LANDMARK, parts=rest))
    return [x.Relation(link.name, neighbor, not link.inverse) for link in links]


def _differ(context: Context, one: Draft, other: Draft) -> bool:
    has_other_noun = bool(one.nouns and other.nouns) and one.nouns != other.nouns
    return has_other_noun or phrases.names_another(context, one, other)
