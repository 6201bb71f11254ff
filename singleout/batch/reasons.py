"""Why a row did not pass, in one plain sentence."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from singleout.batch.old_marks import marks_of
from singleout.batch.results import Candidate, Destination, Marks, Result
from singleout.files.messages import listed
from singleout.reg.verdict import GOOD_FIT, SURE

MAX_NAMED = 6
# Among a candidate's words, how sure the finder is of it.
PRESENCE = "(is an object)"
# How a note starts if there is no object at the target.
TARGET_MISSING = "no object was found at"
EXPECTED = {
    "unique": "one object was expected",
    "group": "a group was expected",
    "ambiguous": "it was expected to be ambiguous",
    "no_match": "it was expected to fit nothing",
}


def reason(result: Result) -> str | None:
    """Which word fits what, and what else fits. None for a row that passed."""
    if result.passed or result.error:
        return result.error
    candidates = [_in_order_said(each, result.phrase) for each in result.candidates]
    clause = _clause(replace(result, candidates=candidates), marks_of(result))
    return f"{clause[0].upper()}{clause[1:]}."


def _in_order_said(candidate: Candidate, phrase: str) -> Candidate:
    said = phrase.lower()
    words = sorted(candidate.words, key=lambda word: len(said.partition(word.lower())[0]))
    return replace(candidate, words={word: candidate.words[word] for word in words})


def _clause(result: Result, marks: Marks) -> str:
    if result.verdict == "not_understood":
        words = _quoted((result.unknown_words or result.phrase).split(", "))
        return f"{words} could not be understood, or checked in this picture"
    if result.verdict == "unsure":
        best = result.candidates[:1]
        guess = "".join(f"; its best guess is object {each.object}" for each in best)
        return f"the phrase may be fine, but singleout saw too little to tell{guess}"
    if result.verdict == result.expect or (result.verdict in SURE and marks.confused):
        return _other_fault(result, marks)
    expected = EXPECTED.get(result.expect, f"{result.expect} was expected")
    if result.verdict in SURE:
        return f"the phrase singles out {_objects(marks.picked)}, but {expected}"
    clause = _with_target(result, marks) if marks.targets else _without_target(result, marks)
    if TARGET_MISSING in (result.notes or ""):
        clause = f"nothing was found at the target, and {clause}"
    return clause if result.expect in SURE else f"{clause}; {expected}"


def _other_fault(result: Result, marks: Marks) -> str:
    """For a phrase with the right verdict."""
    picked = _objects(marks.picked)
    if marks.confused:
        alike = sorted({index for rivals in marks.confused.values() for index in rivals})
        viewers = listed(list(marks.confused), "or")
        is_goal = "the destination" in (result.findings or "")
        if is_goal and marks.destination is not None:
            picked = f"the destination ({_objects(marks.destination.fitting)})"
        return f"with {viewers}, {picked} cannot be told from {_objects(alike, marks.partial)}"
    if marks.destination is not None:
        return f"the phrase singles out {picked}, but {_destination_fault(marks.destination)}"
    return result.fault or "it did not pass"


def _destination_fault(destination: Destination) -> str:
    where = f"its destination, “{destination.phrase}”,"
    if destination.verdict == "not_understood":
        return f"{where} could not be understood"
    if destination.verdict == "unsure":
        return f"singleout saw too little to tell {where.removesuffix(',')}"
    return f"{where} fits {_objects(destination.fitting)}"


def _with_target(result: Result, marks: Marks) -> str:
    members = [each for each in result.candidates if each.object in marks.targets]
    rivals = [index for index in marks.fitting if index not in marks.targets]
    target = f"the target ({_objects(marks.targets)})"
    if result.verdict == "ambiguous" and {*marks.targets} <= {*marks.fitting}:
        if not rivals:
            return f"the phrase could mean more than one choice among {_objects(marks.targets)}"
        fits = _fit(_shared_words(members))
        return f"{fits} {target}, but the phrase could also mean {_objects(rivals, marks.partial)}"
    misfit = _misfit(members, target)
    if result.verdict == "wrong_object":
        return f"{misfit}, and the phrase singles out {_objects(marks.picked)} instead"
    if not rivals:
        return f"{misfit}, and nothing else fits the whole phrase"
    return f"{misfit}, and the phrase fits {_objects(rivals, marks.partial)} instead"


def _misfit(members: list[Candidate], target: str) -> str:
    """What keeps the phrase from its target."""
    for member in members:
        who = target if len(members) == 1 else f"object {member.object} of the target"
        if weak := _weak_words(member):
            return f"{_do_not(weak)} fit {who}"
        if member.words.get(PRESENCE, 1) < GOOD_FIT:
            return f"{who} was found too faintly to count"
    return f"the words together do not pick {target}"


def _without_target(result: Result, marks: Marks) -> str:
    if result.verdict == "wrong_object":
        return f"the phrase singles out {_objects(marks.picked)}"
    if result.verdict == "ambiguous":
        words = _shared_words([each for each in result.candidates if each.fits])
        return f"{_fit(words)} {_objects(marks.fitting, marks.partial)}, and no word settles which"
    if not result.candidates:
        return "no objects were found in the picture"
    nearest = result.candidates[0]
    strong, weak = _shared_words([nearest]), _weak_words(nearest)
    if strong and weak:
        fits = f"{_fit(strong)} object {nearest.object}"
        return f"{fits} but {_do_not(weak)}, and nothing fits better"
    if weak:
        return f"nothing in the picture fits {_quoted(weak)}{' together' * (len(weak) > 1)}"
    alike = sorted(each.object for each in result.candidates if not _weak_words(each))
    named = _objects(alike, len(alike) == len(result.candidates) < (result.objects or 0))
    return f"{_fit(strong)} {named}, but nothing fits the phrase as a whole"


def _weak_words(candidate: Candidate) -> list[str]:
    return [word for word, fit in candidate.words.items() if fit < GOOD_FIT and word != PRESENCE]


def _shared_words(candidates: list[Candidate]) -> list[str]:
    """The words that fit all of `candidates`."""
    unfit = {PRESENCE, *(word for each in candidates for word in _weak_words(each))}
    return [word for each in candidates[:1] for word in each.words if word not in unfit]


def _fit(words: list[str]) -> str:
    if not words:
        return "the phrase fits"
    return f"{_quoted(words)} {'fits' if len(words) == 1 else 'fit'}"


def _do_not(words: list[str]) -> str:
    return f"{_quoted(words)} {'does' if len(words) == 1 else 'do'} not"


def _quoted(words: Iterable[str]) -> str:
    return listed([f"“{word}”" for word in words])


def _objects(indices: Sequence[int], perhaps_more: bool = False) -> str:
    """Some objects by number.

    >>> _objects([3]), _objects(range(9)), _objects([1, 2], perhaps_more=True)
    ('object 3', 'objects 0, 1, 2, 3, 4, 5 and 3 more', 'objects 1, 2 and perhaps more')
    """
    if not indices:
        return "no object"
    names = [str(index) for index in indices[:MAX_NAMED]]
    if len(indices) > MAX_NAMED:
        names.append(f"{'at least ' * perhaps_more}{len(indices) - MAX_NAMED:,} more")
    elif perhaps_more:
        names.append("perhaps more")
    return f"{'object' if len(names) == 1 else 'objects'} {listed(names)}"
