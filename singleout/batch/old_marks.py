"""The marks of a result, worked out from its other columns where version 0.1.0 stored none."""

import re

from singleout.batch.results import MAX_CANDIDATES, Marks, Result

_FINDING = re.compile(r"(\w+opia): .*? cannot be told from objects? (\d+(?:, \d+)*)?( and more)?")


def marks_of(result: Result) -> Marks:
    if result.marks is not None:
        return result.marks
    fitting = sorted(each.object for each in result.candidates if each.fits)
    findings = _FINDING.findall(result.findings or "")
    unlisted = len(fitting) >= MAX_CANDIDATES and len(result.candidates) < (result.objects or 0)
    return Marks(
        targets=[] if result.target is None else [result.target],
        picked=[] if result.object is None else [result.object],
        fitting=fitting,
        confused={
            deficiency: [int(number) for number in re.findall(r"\d+", rivals)]
            for deficiency, rivals, _ in findings
        },
        partial=unlisted or any(more for _, _, more in findings),
    )
