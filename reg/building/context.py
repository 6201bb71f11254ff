"""What the functions that build an expression share: the tokens, the scene, and what went wrong."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from singleout.reg import expression as x
from singleout.reg.domain import Domain
from singleout.reg.parsing.chart import Node
from singleout.reg.parsing.lexicon import Lexicon, Sense, normal
from singleout.reg.parsing.tokens import Lattice
from singleout.reg.viewpoint import OPPOSITES


class Role(Enum):
    """What a noun phrase is for."""

    REFERENT = auto()
    LANDMARK = auto()
    MEMBER = auto()  # of a group that has just been named


@dataclass(slots=True)
class Draft:
    """A noun phrase being built. Some words wait for one that may come later.

    `ranks` wait for a side to count from, `nearest` (a rank, and whether it is the farthest) for
    what to measure from, `comparatives` for a standard, and `looks` for the `head` noun.
    In a photograph, `name` is that noun with the words before it, and `hues` its colours.
    """

    role: Role
    parts: list[x.Expression] = field(default_factory=list)
    head: str | None = None
    article: str | None = None
    count: x.Count | None = None
    other: Node | None = None
    pronoun: Node | None = None
    ranks: list[int] = field(default_factory=list)
    nearest: tuple[int, bool] | None = None
    comparatives: list[tuple[str, int]] = field(default_factory=list)
    looks: list[str] = field(default_factory=list)
    name: str | None = None
    hues: list[str] = field(default_factory=list)

    @property
    def nouns(self) -> list[x.Expression]:
        return [part for part in self.parts if x.is_noun(part)]

    @property
    def has_head(self) -> bool:
        """If not, it is of the kind last named, as "the blue one" is."""
        return bool(self.nouns) or self.head is not None


Rule = Callable[["Context", Node, Draft], object]


@dataclass(slots=True)
class Context:
    """One reading of one text. A bare "left" is taken from `stand`, and `turns` records that.

    If it is `overhead`, the "top" is the far side of the table for someone across it.
    The words from `outcome` on tell of the act, and `outcomes` are the places where such may start.
    `antecedent` is what an earlier sentence named, and `referred` says that "it" has stood for it.
    """

    lattice: Lattice
    lexicon: Lexicon
    domain: Domain
    rules: Mapping[str, Rule]
    close: Callable[["Context", Draft], x.Phrase]
    stand: str
    overhead: bool = False
    outcome: int | None = None
    outcomes: list[int] = field(default_factory=list)
    turns: bool = False
    stated_stand: str | None = None
    antecedent: x.Phrase | None = None
    referred: bool = False
    unknown: list[tuple[int, int]] = field(default_factory=list)
    needs: set[str] = field(default_factory=set)
    typed: dict[str, str] = field(default_factory=dict)

    def build(self, node: Node, draft: Draft) -> Draft:
        self.rules[node.rule](self, node, draft)
        return draft

    def build_children(self, node: Node, draft: Draft) -> Draft:
        for child in node.children:
            self.rules[child.rule](self, child, draft)
        return draft

    def phrase(self, node: Node, role: Role = Role.LANDMARK) -> x.Phrase:
        """The finished phrase for a noun phrase within another."""
        return self.close(self, self.build(node, Draft(role)))

    def senses(self, node: Node, *kinds: str) -> list[Sense]:
        """Those of the node's own tokens that are of these kinds, in order."""
        senses = self.lattice.senses
        return [senses[edge] for kind, edge in node.tokens if kind in kinds]

    def edges(self, node: Node, *kinds: str) -> Iterator[int]:
        return (edge for kind, edge in node.tokens if kind in kinds)

    def value(self, node: Node, *kinds: str) -> str | None:
        edge = next(self.edges(node, *kinds), None)
        return None if edge is None else self.lattice.senses[edge].value

    def last_value(self, node: Node, kind: str) -> str | None:
        return self.senses(node, kind)[-1].value if kind in node else None

    def span(self, where: Node | int) -> tuple[int, int]:
        place = where if isinstance(where, Node) else self.lattice.edges[where]
        return place.start, place.end

    def text(self, where: Node | int) -> str:
        return self.lattice.text(*self.span(where))

    def said(self, start: int, end: int) -> str:
        """Those words as they were typed, but for typos."""
        lattice = self.lattice
        text = lattice.text(start, end) if start < end else ""
        for piece in lattice.pieces[start:end]:
            text = text.replace(piece[0], lattice.corrections.get(piece.start(), piece[0]))
        return " ".join(text.split())

    def report(self, where: Node | int, need: str | None = None) -> None:
        """Note words that are not understood, and what would make them so."""
        self.unknown.append(self.span(where))
        if need:
            self.needs.add(need)

    def checks(self, name: str, where: Node | int) -> bool:
        """Whether the scene can check a term; if not, its words are reported."""
        if self.domain.can_check(name) or name in self.domain.links:
            if self.domain.holes is not None:
                self.typed[name] = self.text(where)
            return True
        term = self.domain.vocabulary.terms.get(name)
        need = None if term is None else "text" if term.kind == "state" else "pixels"
        self.report(where, need)
        return False

    def make_plural(self, noun: Node, draft: Draft) -> None:
        is_some = draft.article == "any" or "some" in self.lattice.words[: noun.start]
        draft.count = draft.count or x.Count(some=is_some)

    def stated(self, attribute: str, names: list[str]) -> x.Attribute | None:
        """A word as a value of a stated attribute, which perhaps no object has."""
        values = {v: name for name, v in self.domain.attributes if normal(name) == attribute}
        if not values:
            return None
        value = next((name for name in names if name in values), names[0])
        return x.Attribute(next(iter(values.values())), value)

    def upright(self, direction: str) -> str:
        """ "Top" or "bottom" as the picture has it. Any other direction stays as it is."""
        if direction not in ("top", "bottom"):
            return direction
        self.turns = True
        return OPPOSITES[direction] if self.overhead else direction

    def note_view(self, node: Node) -> None:
        """Words such as "as you see it" settle the view for the whole text."""
        if "VIEW" in node:
            self.stated_stand = self.stand_of(node, "VIEW")

    def stand_of(self, node: Node, kind: str) -> str:
        """Whose view the node takes: that of the person it names, or else the reading's own."""
        edge = next(self.edges(node, kind), None)
        if edge is None:
            self.turns = True
            return self.stand
        stand = self.domain.viewpoints.stand_of(self.lattice.senses[edge].value)
        if stand is None:
            self.report(edge, "speaker")
        return stand or "camera"
