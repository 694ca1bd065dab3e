"""Turns the names given to --show into views: what the page can show at one time."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from gamespace.checks.framework import verdicts
from gamespace.checks.framework.registry import all_checks
from gamespace.checks.framework.result import Result
from gamespace.model.case import Case
from gamespace.report.layers.registry import all_layers
from gamespace.report.web.cases import case_of, cases, in_case
from gamespace.report.web.encoder import Data


@dataclass
class View:
    """One check, or some layers of which at most one covers the floor."""

    case: Data
    names: list[str] = field(default_factory=list)  # as they were given
    check: str | None = None
    layers: list[str] = field(default_factory=list)
    team: str | None = None  # from whose base a layer is drawn


def with_asked_checks(whole: Case, results: Sequence[Result], show: Sequence[str]) -> list[Result]:
    """The results, with each check in `show` run even where the map file leaves it off."""
    return [
        verdicts.run(in_case(whole, case_of(result, whole)), result.id)
        if result.id in show and result.status == "skipped"
        else result
        for result in results
    ]


def views(whole: Case, results: Sequence[Result], show: Sequence[str]) -> list[View]:
    """As few views as show every name. Raises MapError for a check that can run in no case."""
    own = [case for case in cases(whole.map.document) if case["movement"] == whole.movement]
    found: list[View] = []
    for name in dict.fromkeys(show):
        if name in all_checks():
            found.append(_check_view(whole, results, name))
            continue
        layer, _, team = name.partition(":")
        view = next((one for one in found if _has_room(one, layer)), None)
        if view is None:
            found.append(view := View(own[0]))
        view.names.append(name)
        view.layers.append(layer)
        if team:
            view.team = team
            view.case = next((one for one in own if team in in_case(whole, one).teams), own[0])
    return found


def _check_view(whole: Case, results: Sequence[Result], check_id: str) -> View:
    """A check in its worst case: of the page's own profile, if it runs there."""
    own = [result for result in results if result.id == check_id]
    ran = [result for result in own if result.status != "skipped"]
    if not ran:
        raise verdicts.cannot_run(whole, own[0])
    worst = verdicts.worst([one for one in ran if one.movement == whole.movement] or ran)
    return View(case_of(worst, whole), [check_id], check=check_id)


def _has_room(view: View, name: str) -> bool:
    layers = all_layers()
    is_covered = any(layers[other].covers_floor for other in view.layers)
    return not view.check and not (is_covered and layers[name].covers_floor)
