"""A comparison as one web page, whose reader flips between the map before and after."""

from collections.abc import Iterator

from gamespace.changes import Comparison
from gamespace.checks.framework.result import Result
from gamespace.model.case import Case
from gamespace.report.changes import case_to_draw, side
from gamespace.report.outcome import DiffOutcome, verdict_alone
from gamespace.report.text import wording
from gamespace.report.web import layers
from gamespace.report.web.cases import case_of, in_case
from gamespace.report.web.document import HERE, document
from gamespace.report.web.encoder import Data, PageEncoder
from gamespace.report.web.stored import StoredCases
from gamespace.report.web.verdict import checks_by_case, leading

_CHANGES = {
    "name": "changes",
    "button": "Changes",
    "about": "The walks that changed most, and the resources that changed hands.",
    "starts_on": True,
}


def diff_page(outcome: DiffOutcome) -> bytes:
    """Every case that was compared. The viewer's name for each also has its `version`."""
    comparison = outcome.comparison
    assert comparison is not None
    stored, cases = StoredCases(), []
    for version, whole, results in _versions(comparison):
        for listed in checks_by_case(results, whole):
            name, case = listed["case"] | {"version": version}, in_case(whole, listed["case"])
            own = [result for result in results if case_of(result, whole) == listed["case"]]
            stored.add(name, case, own, *_changes(comparison, case, is_after=version == "after"))
            cases.append(listed | {"case": name})
    data = stored.data() | {
        "layers": [_CHANGES, *(button | {"starts_on": False} for button in layers.buttons())],
        "against": outcome.against,
        "opening": _opening(comparison),
        "views": [],
        "verdict": _verdict(outcome, comparison) | {"cases": cases},
    }
    scripts = [HERE / "viewer/report.js", HERE / "viewer/diff.js"]
    return document(outcome.name, data, scripts).encode()


def _versions(comparison: Comparison) -> Iterator[tuple[str, Case, list[Result]]]:
    changes = comparison.checks
    yield "after", comparison.new.case, [one.after for one in changes if one.after is not None]
    if comparison.old is not None:
        before = [one.before for one in changes if one.before is not None]
        yield "before", comparison.old.case, sorted(before, key=lambda result: result.case)


def _changes(comparison: Comparison, case: Case, *, is_after: bool) -> tuple[Data, list[Data]]:
    """The layer of changes, and the areas that were lost or gained."""
    changes, encoder = side(comparison, case, is_after=is_after, is_alone=True), PageEncoder(case)
    areas = [
        {"loops": encoder.shape(shape), "storey": storey, "key": key, "colour": colour}
        for shape, storey, key, colour, _ in changes.areas
    ]
    return {"changes": layers.encoded(case, changes.drawing) | {"named": changes.named}}, areas


def _opening(comparison: Comparison) -> Data:
    """What the first case on screen must be. A cause chooses its own profile and variant."""
    if comparison.causes or comparison.old is None:
        return {"version": "after"}
    variant, movement = case_to_draw(comparison, comparison.old)
    return {"version": "after", "variant": variant} | ({"movement": movement} if movement else {})


def _verdict(outcome: DiffOutcome, comparison: Comparison) -> Data:
    lead = leading(outcome, comparison.new.case)
    tables = [*map(_table, wording.sections(comparison, whole=True))]
    return {
        "status": "pass" if outcome.passed else "fail",
        "headline": verdict_alone(outcome),
        "tally": wording.tally(comparison).partition(": ")[2],
        "problems": [*wording.stopped(comparison)],
        "causes": [one | {"case": one["case"] | {"version": "after"}} for one in lead["causes"]],
        "tables": lead["tables"] + tables,
        "notes": lead["notes"],
    }


def _table(section: wording.Section) -> Data:
    """A table for the viewer. The checks' table starts folded, since the causes sum it up."""
    is_checks = section.title == "Checks"
    title = "Checks, before and after" if is_checks else section.title
    return {"title": title, "rows": [section.header, *section.rows], "is_open": not is_checks}
