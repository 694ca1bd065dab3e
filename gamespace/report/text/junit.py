"""JUnit XML: a suite for each map, and a test case for each check in each case."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from gamespace.report.outcome import DiffOutcome, Outcome
from gamespace.report.text.annotations import Finding, findings

_TAGS = {"broken": "error", "fail": "failure", "stopped": "skipped", "skipped": "skipped"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def junit(outcomes: Sequence[Outcome | DiffOutcome]) -> str:
    suites = [(outcome, _cases(outcome)) for outcome in outcomes]
    root = Element("testsuites", _counts([one for _, some in suites for one in some]))
    root.set("name", "gamespace")
    for outcome, cases in suites:
        suite = SubElement(root, "testsuite", _counts(cases), name=_legal(outcome.name))
        for finding in cases:
            _add_case(suite, finding)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def _cases(outcome: Outcome | DiffOutcome) -> list[Finding]:
    found = findings(outcome)
    # Readers keep only one of several cases with the same name.
    if outcome.error and found:
        return [replace(found[0], explanation=[one.message for one in found[1:]])]
    return found


def _add_case(suite: Element, finding: Finding) -> None:
    file = _legal(finding.file)
    names = {"classname": file, "name": _legal(finding.title)}
    case = SubElement(suite, "testcase", names, file=file, line=str(finding.line), time="0")
    body = SubElement(case, _TAGS.get(finding.level, "system-out"))
    body.text = _legal("\n".join([finding.message, *finding.explanation]))
    if finding.level in _TAGS:
        body.set("message", _legal(finding.message))
    if body.tag in ("failure", "error"):
        body.set("type", finding.level)  # Ant's schema requires one


def _counts(cases: Sequence[Finding]) -> dict[str, str]:
    tags = Counter(_TAGS.get(finding.level) for finding in cases)
    counts = {"failures": tags["failure"], "errors": tags["error"], "skipped": tags["skipped"]}
    return {name: str(count) for name, count in {"tests": len(cases), **counts, "time": 0}.items()}


def _legal(text: str) -> str:
    return _NOT_XML.sub("\ufffd", text)
