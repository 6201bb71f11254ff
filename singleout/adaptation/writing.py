"""A vocabulary as a file that holds only what differs from the one that it extends."""

from typing import Any

import msgspec

from singleout.files.records import rounded
from singleout.fuzzy import Term, Vocabulary
from singleout.fuzzy.vocabulary import VERSION

# How such a file begins.
OPENING = "# Written by singleout fit"
PLACES = 5


def differences(vocabulary: Vocabulary, base: Vocabulary) -> dict[str, Any]:
    """The tables, each with the entries that have changed."""
    tables = {
        "terms": {n: _stated(t) for n, t in vocabulary.terms.items() if t != base.terms[n]},
        "hedges": {n: h for n, h in vocabulary.hedges.items() if h != base.hedges[n]},
        "tuning": _changed(*map(msgspec.structs.asdict, (vocabulary.tuning, base.tuning))),
        "thing_costs": _changed(vocabulary.thing_costs, base.thing_costs),
    }
    if vocabulary.salience is not None and vocabulary.salience != base.salience:
        tables["salience"] = _stated(vocabulary.salience)
    return {name: rounded(msgspec.to_builtins(t), PLACES) for name, t in tables.items() if t}


def as_toml(tables: dict[str, Any], extends: str) -> bytes:
    body = msgspec.toml.encode({"version": VERSION, "extends": extends, **tables})
    return f"{OPENING}. Every other word is as in the vocabulary that it extends.\n".encode() + body


def _changed(new: dict[str, Any], old: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in new.items() if value != old.get(name)}


def _stated(term: Term) -> dict[str, Any]:
    """Its fields, but for those that have their defaults."""
    values = ((each, getattr(term, each.name)) for each in msgspec.structs.fields(term))
    return {each.name: value for each, value in values if value not in (each.default, {})}
