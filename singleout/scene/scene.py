"""A scene: objects, and the questions that can be asked about them."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any, Self, TypeVar

from singleout.fuzzy import Measure
from singleout.fuzzy.specificity import as_measure
from singleout.reg.generation import english
from singleout.scene.growth import Growth
from singleout.scene.objects import Contents
from singleout.scene.resolution import Resolution
from singleout.scene.score import Description, Score
from singleout.scene.table import table_of

Said = TypeVar("Said", bound=Description[Any])
# So many phrases in a row may fail when they are read back, before the search is given up.
PATIENCE = 6


@dataclass(frozen=True, eq=False, repr=False)
class Scene(Contents):
    """The objects of one picture, and the questions that can be asked about them.

    It is made by `analyze`, `from_boxes`, `from_attributes` or `track`. It can be pickled and
    shared between threads, and it shows itself in Jupyter.

    Attributes:
        image: The upright sRGB picture, H x W x 3, or None if the scene has no pixels.
        objects: Each `SceneObject`, by number.

    >>> import singleout
    >>> scene = singleout.from_attributes([{"color": "red"}, {"color": "blue"}])
    >>> scene.resolve("the blue one").index, scene.describe(0).text
    (1, 'the red one')
    """

    def __repr__(self) -> str:
        return f"<Scene of {len(self.objects)} objects>"

    def _repr_png_(self) -> bytes | None:
        from singleout.scene.drawing import scene_png

        return None if self.measurements is None else scene_png(self)

    def resolve(self, phrase: str) -> Resolution[Self]:
        """Say which object a phrase means.

        Args:
            phrase: English, of up to 1,000 characters.

        Returns:
            The `Resolution`. An ambiguous phrase or an unknown word is an answer, not an error.

        >>> import singleout
        >>> scene = singleout.from_boxes([(0, 0, 9, 9), (90, 0, 99, 9)], size=(99, 9))
        >>> scene.resolve("the one on the right").index, scene.resolve("the object").verdict
        (1, 'ambiguous')
        """
        return Resolution.of(self, phrase)

    def score(
        self,
        phrase: str,
        target: int | Iterable[int],
        *,
        measure: str | Measure = "m2",
        avoid: Collection[str] = (),
    ) -> Score[Self]:
        """Judge how well a phrase works for the object that its speaker meant.

        Args:
            phrase: English, as for `resolve`.
            target: The number of the object that was meant, or a list of them for a group.
            measure: The specificity measure behind `success`: "m1" to "m8", or your own function
                of the degrees.
            avoid: Kinds of word to keep out of the suggestion, as for `describe`.

        Returns:
            The `Score`, which is true only if the phrase singles out the target.

        >>> import singleout
        >>> scene = singleout.from_boxes([(0, 0, 9, 9), (90, 0, 99, 9)], size=(99, 9))
        >>> score = scene.score("the object", 0)
        >>> score.rivals, score.suggestion
        ([1], 'the one on the left')
        """
        as_measure(measure)
        kinds = (avoid,) if isinstance(avoid, str) else tuple(avoid)
        return Score(self.resolve(phrase), self.target_of(target), measure, kinds)

    def descriptions(
        self,
        target: int | Iterable[int],
        *,
        avoid: Collection[str] = (),
        algorithm: str = "search",
        measure: str | Measure = "m2",
        threshold: float | None = None,
        costs: Mapping[str, float] | None = None,
    ) -> Iterator[Description[Self]]:
        """Write phrases for an object, best first. The arguments are those of `describe`.

        Yields:
            Each `Description` that works or, if none does, the one nearest miss.
        """
        target = self.target_of(target)
        discourse = self.discourse_about(target if isinstance(target, tuple) else [target])
        domain = discourse.domain
        if isinstance(target, tuple):
            if (algorithm, threshold, costs) != ("search", None, None):
                raise ValueError("algorithm, threshold and costs are for one object, not a group")
            best = discourse.group_phrase(target, avoid=avoid)
            return iter([Description(english.say(best, domain), target, best, self, measure)])
        if algorithm == "specificity":
            return iter(self.expressions(target, measure=measure, avoid=avoid))
        phrases = discourse.phrases(
            target,
            avoid=avoid,
            algorithm=algorithm,
            measure=as_measure(measure),
            threshold=threshold,
            costs=costs,
        )
        said = (Description(english.say(p, domain), target, p, self, measure) for p in phrases)
        return _borne_out(said) if domain.is_open and threshold is None else said

    def expressions(
        self, target: int, *, measure: str | Measure = "m2", avoid: Collection[str] = ()
    ) -> list[Description[Self]]:
        """List every candidate phrase for an object, those that fail too.

        A candidate has the noun and up to three properties of the object. A rank or a landmark
        counts as two.

        Args:
            target: The number of the object.
            measure: The specificity measure that ranks them, as for `score`.
            avoid: Kinds of word to leave out, as for `describe`.

        Returns:
            Each `Description`, with its `degrees` and `specificity`. The most specific is first,
            and of equals the shortest.

        >>> import singleout
        >>> scene = singleout.from_attributes([{"color": "red"}, {"color": "blue"}])
        >>> [(each.text, each.specificity["m2"]) for each in scene.expressions(0)]
        [('the red one', 1.0), ('the object', 0.0)]
        """
        target, rank_by = self.checked_index(target), as_measure(measure)
        discourse = self.discourse_about([target])
        phrases = {
            english.say(p, discourse.domain): p for p in discourse.candidates(target, avoid=avoid)
        }
        said = [Description(text, target, p, self, measure) for text, p in phrases.items()]
        return sorted(said, key=lambda d: (-d.score.specificity_by(rank_by), len(d.text.split())))

    def table(self, terms: Iterable[str] | None = None) -> list[dict[str, Any]]:
        """Give what was measured of each object, and each term's degree for it.

        Args:
            terms: The terms and shapes to list. By default, all that the scene can check.

        Returns:
            A dict for each object, as `pandas.DataFrame` and `csv.DictWriter` take them. It has the
            `object`'s number, its `hue` in degrees, its `saturation` and `brightness` from 0 to 1,
            its `area` and its centroid's `x` and `y` in pixels, its `label`, `caption` and `role`,
            and then the degrees. What was not measured is None.

        >>> import singleout
        >>> scene = singleout.from_boxes([(0, 0, 10, 10), (90, 0, 100, 10)], size=(100, 10))
        >>> [(row["x"], round(row["left"])) for row in scene.table()]
        [(5.0, 1), (95.0, 0)]
        """
        return table_of(self, terms)

    def describe(
        self,
        target: int | Iterable[int],
        *,
        avoid: Collection[str] = (),
        algorithm: str = "search",
        measure: str | Measure = "m2",
        threshold: float | None = None,
        costs: Mapping[str, float] | None = None,
    ) -> Description[Self]:
        """Write the phrase that best singles out an object.

        Args:
            target: The number of the object, or a list of them for a group.
            avoid: Kinds of word to leave out: "color", "size", "position", "relation", "type",
                "text", "look", a stated attribute or a kind that the vocabulary adds.
            algorithm: "search", "full_brevity", "greedy" or "incremental"; or "specificity", for
                the first of `expressions`.
            measure: The specificity measure, as for `score`.
            threshold: If given, a phrase is enough once `measure` reaches this, unique or not.
            costs: How unwilling the speaker is to use each kind of word.

        Returns:
            The `Description`. Where no phrase works it is the nearest miss, and its `score` says
            so.

        >>> import singleout
        >>> scene = singleout.from_boxes([(0, 0, 9, 9), (90, 0, 99, 9)], size=(99, 9))
        >>> scene.describe(1).text
        'the one on the right'
        """
        best_first = self.descriptions(
            target,
            avoid=avoid,
            algorithm=algorithm,
            measure=measure,
            threshold=threshold,
            costs=costs,
        )
        return next(best_first)

    def seen_with(self, deficiency: str) -> "Scene":
        """The same objects in the colours seen with protanopia, deuteranopia or tritanopia."""
        from singleout.vision.cvd import simulate

        if self.measurements is None or self.measurements.rgb is None:
            raise ValueError("this scene has no colours to simulate")
        rgb = simulate(self.measurements.rgb, deficiency)
        growth = replace(self.growth, cvd=deficiency) if isinstance(self.growth, Growth) else None
        return replace(self, measurements=replace(self.measurements, rgb=rgb), growth=growth)


def _borne_out(descriptions: Iterator[Said]) -> Iterator[Said]:
    """A judge hears a whole phrase otherwise than its parts, so each is read back."""
    tried = [next(descriptions)]
    rest = chain(tried, descriptions)
    has_worked = False
    while working := next((each for each in islice(rest, PATIENCE) if each.score), None):
        has_worked = True
        yield working
    if not has_worked:
        yield tried[0]
