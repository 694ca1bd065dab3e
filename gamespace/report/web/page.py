"""A map and its verdict as one web page that opens offline."""

from collections.abc import Sequence
from dataclasses import asdict

from gamespace.checks.framework.result import Result
from gamespace.model.case import Case
from gamespace.report.layers.registry import require_known
from gamespace.report.outcome import Outcome
from gamespace.report.web.cases import case_of, cases, in_case
from gamespace.report.web.document import HERE, document
from gamespace.report.web.encoder import Data
from gamespace.report.web.stored import StoredCases
from gamespace.report.web.verdict import checks_by_case, verdict
from gamespace.report.web.views import views, with_asked_checks


def page(
    case: Case,
    show: Sequence[str] = (),
    *,
    keeps_profile: bool = False,
    playtest: Sequence[Data] = (),
) -> bytes:
    """Every case of the map. It opens on what is in `show`, or else on the largest cause.

    If it `keeps_profile`, that is the largest cause in the case's own profile. `playtest` has
    what recorded play showed, which then comes before the causes.
    """
    require_known(case, show)
    outcome = Outcome.even_if_unfinished(case)
    results = with_asked_checks(case, outcome.results, show)
    asked, stored = views(case, results, show), StoredCases()
    for name in cases(case.map.document):
        own = [result for result in results if case_of(result, case) == name]
        stored.add(name, in_case(case, name), own)
    notes = [
        f"{check_id} is off in the map file, so it does not count in the verdict"
        for check_id in sorted(_ran(results) - _ran(outcome.results))
    ]
    title = f"{case.map.name} ({case.map.variant_name})" if case.map.variant_name else case.map.name
    found = verdict(outcome, case) | {"playtest": playtest}
    data = stored.data() | {
        "opening": {"movement": case.movement} if keeps_profile else {},
        "views": [*map(asdict, asked)],
        "verdict": found | {"cases": checks_by_case(results, case), "notes": outcome.notes + notes},
    }
    return document(title, data, [HERE / "viewer/report.js"]).encode()


def _ran(results: Sequence[Result]) -> set[str]:
    return {result.id for result in results if result.status != "skipped"}
