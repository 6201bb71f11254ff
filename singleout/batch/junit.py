"""Results as JUnit XML, for CI systems."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from xml.sax.saxutils import XMLGenerator
from xml.sax.xmlreader import AttributesImpl

from singleout.batch.reasons import reason
from singleout.batch.results import Result, Stored, Summary
from singleout.files.writing import replacing
from singleout.scene.text import printable


def write_junit(path: Path, name: str, summary: Summary, records: Iterable[Stored]) -> None:
    """One test for each result, streamed."""
    with replacing(path) as file:
        xml = XMLGenerator(file, "utf-8", short_empty_elements=True)

        def start(tag: str, **attributes: object) -> None:
            texts = {key: printable(str(value)) for key, value in attributes.items()}
            xml.startElement(tag, AttributesImpl(texts))

        counts = {"tests": summary.total, "failures": summary.failed, "errors": summary.errors}
        xml.startDocument()
        start("testsuites", name="singleout", **counts)
        start("testsuite", name=name, skipped=0, **counts)
        for record in records:
            result = record.result
            xml.ignorableWhitespace("\n")
            # CI systems merge tests of one name, so each has its id or row.
            title = f"{result.phrase} [{result.id or result.row}]"
            start("testcase", classname=result.image, name=title)
            if not result.passed or result.notes:
                tag = "system-out" if result.passed else "error" if result.error else "failure"
                cause = {"message": _message(result), "type": result.verdict}
                start(tag, **({} if result.passed else cause))
                xml.characters("\n".join(map(printable, _details(record))))
                xml.endElement(tag)
            xml.endElement("testcase")
        xml.endElement("testsuite")
        xml.endElement("testsuites")
        xml.endDocument()


def _message(result: Result) -> str:
    """Many CI systems show only this."""
    # An unsure row's reason only says its fault again.
    because = None if result.verdict == "unsure" else reason(result)
    return ". ".join(filter(None, dict.fromkeys([result.fault, because])))


def _details(record: Stored) -> Iterator[str]:
    result = record.result
    yield from filter(None, dict.fromkeys([result.fault, reason(result), result.notes]))
    if result.case_line is not None:
        yield f"Line {result.case_line} of the cases"
    yield from (f"{name}: {cell}" for name, cell in (record.own | record.added).items() if cell)
    if not result.passed and result.confidence is not None:
        yield f"Confidence in the best guess: {result.confidence:.2f}"
    for each in [] if result.passed else result.candidates:
        box = ",".join(f"{value:g}" for value in each.box)
        words = ", ".join(f"{word} {degree:.2f}" for word, degree in each.words.items())
        target = " (target)" if each.object == result.target else ""
        yield f"object {each.object}{target} at {box}: degree {each.degree:.2f} ({words})"
    if result.suggestion:
        yield f"Say instead: {result.suggestion}"
