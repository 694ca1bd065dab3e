"""JUnit XML: a suite for each map, and a test case for each check in each case."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from gamespace.report.outcome import DiffOutcome, Outcome
from gamespace.report.text.annotations import Annotation, Annotator

_TAGS = {"broken": "error", "fail": "failure", "stopped": "skipped", "skipped": "skipped"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Suite(NamedTuple):
    """One map's test cases."""

    name: str
    map_file: str  # the class name of each case, by which CI follows it from run to run
    cases: list[Annotation]


def map_suite(outcome: Outcome | DiffOutcome) -> Suite:
    """One map's suite. A map that is broken or unchanged has a single test case."""
    annotator = Annotator(outcome)
    if errors := annotator.errors():
        # Readers keep only one of several cases with the same name.
        rest = [one.message for one in errors[1:]]
        cases = [replace(errors[0], explanation=rest)]
    elif isinstance(outcome, DiffOutcome) and outcome.is_unchanged:
        cases = [annotator.remark("unchanged", "its files are as they were")]
    else:
        cases = _led_by_causes(outcome, annotator)
    return Suite(outcome.name, annotator.map_file, cases)


def document(suites: Sequence[Suite]) -> str:
    """The XML file of some maps' suites."""
    root = Element("testsuites", _counts([one for suite in suites for one in suite.cases]))
    root.set("name", "gamespace")
    for name, map_file, cases in suites:
        suite = SubElement(root, "testsuite", _counts(cases), name=_legal(name))
        for annotation in cases:
            _add_case(suite, map_file, annotation)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _led_by_causes(outcome: Outcome | DiffOutcome, annotator: Annotator) -> list[Annotation]:
    """The test cases of a map, with each cause reported once.

    A cause stands in the test case of the check that shows it best, and those test cases come
    first. The other checks that it fails refer to that one.
    """
    cases = {(result.id, result.case): one for result, one in annotator.verdicts()}
    told: dict[tuple[str, str], list[Annotation]] = {}
    for cause, annotation in zip(outcome.causes, annotator.causes(), strict=True):
        told.setdefault((cause.result.id, cause.result.case), []).append(annotation)
    leading = []
    for key, (first, *rest) in told.items():
        lines = [*first.explanation, *(x for one in rest for x in (one.message, *one.explanation))]
        leading.append(replace(first, title=cases.pop(key).title, explanation=lines))

    def following(check_id: str, case: str) -> Annotation:
        own = cases[check_id, case]
        causes = (c for c in outcome.causes if check_id in c.checks and case in c.cases)
        if own.level != "fail" or (cause := next(causes, None)) is None:
            return own
        message = f"has the same cause as {cause.result.id} ({cause.result.case})"
        return replace(own, message=message, explanation=[])

    return leading + [following(*key) for key in cases]


def _add_case(suite: Element, map_file: str, annotation: Annotation) -> None:
    file = _legal(annotation.file)
    names = {"classname": _legal(map_file), "name": _legal(annotation.title)}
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
    """Text with a replacement character for each that XML forbids."""
    return _NOT_XML.sub("\ufffd", text)
