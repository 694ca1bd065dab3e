"""JUnit XML: a suite for each map, and a test case for each check in each case."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from gamespace.report.outcome import DiffOutcome, Outcome
from gamespace.report.text.annotations import Annotation, annotations_of

_TAGS = {"broken": "error", "fail": "failure", "stopped": "skipped", "skipped": "skipped"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def junit(outcomes: Sequence[Outcome | DiffOutcome]) -> str:
    suites = [(outcome, _cases(outcome)) for outcome in outcomes]
    root = Element("testsuites", _counts([one for _, some in suites for one in some]))
    root.set("name", "gamespace")
    for outcome, cases in suites:
        suite = SubElement(root, "testsuite", _counts(cases), name=_legal(outcome.name))
        for annotation in cases:
            _add_case(suite, annotation)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _cases(outcome: Outcome | DiffOutcome) -> list[Annotation]:
    found = annotations_of(outcome)
    # Readers keep only one of several cases with the same name.
    if outcome.error and found:
        return [replace(found[0], explanation=[one.message for one in found[1:]])]
    return found


def _add_case(suite: Element, annotation: Annotation) -> None:
    file = _legal(annotation.file)
    names = {"classname": file, "name": _legal(annotation.title)}
    case = SubElement(suite, "testcase", names, file=file, line=str(annotation.line), time="0")
    body = SubElement(case, _TAGS.get(annotation.level, "system-out"))
    body.text = _legal("\n".join([annotation.message, *annotation.explanation]))
    if annotation.level in _TAGS:
        body.set("message", _legal(annotation.message))
    if body.tag in ("failure", "error"):
        body.set("type", annotation.level)  # Ant's schema requires one


def _counts(cases: Sequence[Annotation]) -> dict[str, str]:
    tags = Counter(_TAGS.get(annotation.level) for annotation in cases)
    counts = {"failures": tags["failure"], "errors": tags["error"], "skipped": tags["skipped"]}
    return {name: str(count) for name, count in {"tests": len(cases), **counts, "time": 0}.items()}


def _legal(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)
