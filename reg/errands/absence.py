"""When an errand that fits nothing has been understood all the same."""

import numpy as np

from singleout.reg import expression as x
from singleout.reg.building.errands import Errand
from singleout.reg.domain import Domain
from singleout.reg.meaning.screens import LABELLED, any_role
from singleout.reg.meaning.surroundings import saying
from singleout.reg.verdict import GOOD_FIT

# Unlike a button, these always have words on them.
WORDED = ("tab", "link", "menu item", "badge")


def missing(errand: Errand, domain: Domain) -> x.Phrase | None:
    """What the errand needs that is plainly not on the screen, if anything is."""
    absent = [term for term in errand.terms if not saying(term.text, domain).any()]
    if errand.has_means:
        return None
    if name := next((term for term in absent if term.is_name), None):
        return (x.Caption(name.text),)
    if not errand.points:
        is_icon = domain.vocabulary.icons_named(errand.verb) and not errand.is_light
        is_absent = is_icon and not saying(errand.verb, domain).any()
        return (x.Caption(errand.verb.lower(), may_be_icon=True),) if is_absent else None
    first = errand.clauses[0]
    roles = domain.graded_classes(first.roles[-1]) if first.roles else errand.roles
    if not roles or not {*roles} <= {*LABELLED, *WORDED}:
        return None
    controls = np.flatnonzero(any_role(roles, domain) >= GOOD_FIT).tolist()
    if not controls:
        return (x.Noun(roles[0]),)
    # Only a label can show that a control is not the one for these words. A value is no label.
    texts = domain.texts or ()
    are_labelled = "dropdown" not in roles and all(texts[index] for index in controls)
    are_labelled |= {*roles} <= {*WORDED}
    words = [term for term in first.terms if not term.describes]
    if are_labelled and {*words} & {*absent}:
        return (x.Caption(" ".join(term.text for term in words)),)
    return None
