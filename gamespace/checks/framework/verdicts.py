"""Runs checks: one, or all that a map file turns on."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

from pydantic import ValidationError

from gamespace.checks.framework.judging import judge, labels
from gamespace.checks.framework.registry import Check, Skip, all_checks
from gamespace.checks.framework.result import Result
from gamespace.cores import in_parallel
from gamespace.errors import MapError, Problem
from gamespace.mapfile.messages import problems
from gamespace.mapfile.read import FILE_NAME
from gamespace.mapfile.references import team_mentions, unknown
from gamespace.mapfile.schema import CheckSettings
from gamespace.mapfile.variants import in_variant
from gamespace.model.case import Case
from gamespace.phrases import listed, suggest
from gamespace.progress import announce

_ADD_BASES = 'two teams, each with a node that has tags = ["base"] and a team'
_ADD_SPAWNS = 'or no teams and two nodes with tags = ["spawn"]'


def find(case: Case, check_id: str) -> Check:
    checks = all_checks()
    if check_id not in checks:
        raise MapError(case.map.path, f'"{check_id}" is not a check; {suggest(check_id, checks)}')
    return checks[check_id]


def run(case: Case, check_id: str, overrides: Mapping[str, Any] | None = None) -> Result:
    """One check, on one case. `overrides` replace settings of the map file."""
    check = find(case, check_id)
    settings = None
    try:
        with in_variant(case.map.variant_name):
            settings = _settings(case, check, overrides or {})
            if len(case.teams) < check.teams and not (check.suits_spawns and case.spawns):
                needs = f"{_ADD_BASES}, {_ADD_SPAWNS}" if check.suits_spawns else _ADD_BASES
                raise Skip(f"needs {needs}")
            _require_bases(case)
            announce(f"Checking {check.id}")
            found = check.run(case, settings)
    except Skip as skip:
        return _skipped(str(skip), case, check, settings)
    return judge(found, case, check.id, settings)


def run_listed(
    case: Case, check_id: str, *, by_name: bool = False, lenient: bool = False
) -> Result:
    """One check as part of a whole run, in which the map file says what is on.

    One that cannot run is an error if it was asked for `by_name` or has a table in the map file,
    unless the run is `lenient`: a picture of a half-made map is still worth having.
    """
    check = find(case, check_id)
    if not by_name and (why := _why_off(case, check)):
        table = case.map.document.settings.get(check_id)
        return _skipped(why, case, check, table)
    result = run(case, check_id)
    # A variant or matchup may well lack what the whole map has, such as its last turret.
    lenient = lenient or bool(case.map.variant_name or case.matchup)
    if result.status == "skipped" and (by_name or check_id in case.map.file.checks) and not lenient:
        raise cannot_run(case, result)
    return result


def check_all(
    whole: Case,
    only: Iterable[str] = (),
    movements: Iterable[str] = (),
    variants: Iterable[str] = (),
) -> list[Result]:
    """Every check on every profile, variant and matchup of a map, or only those named."""
    cases = cases_of(whole, movements, variants)
    named = [find(whole, check_id).id for check_id in dict.fromkeys(only)]
    results = _run_each(
        cases, named or list(all_checks()), partial(run_listed, by_name=bool(named))
    )
    asked = [(case, one) for case in cases for one in named or _with_tables(case)]
    ran = [result for result in results if result.status != "skipped"]
    for case, check_id in asked:
        if not any(result.id == check_id for result in ran):
            own = (r for r in results if (r.id, r.variant) == (check_id, case.map.variant_name))
            with in_variant(case.map.variant_name):
                raise cannot_run(case, next(own))
    for case in cases:
        # With checks named, a variant may lack their inputs as long as some case has them.
        if not (named or any(result.variant == case.map.variant_name for result in ran)):
            with in_variant(case.map.variant_name):
                raise nothing_to_check(case)
    return results


def cases_of(
    whole: Case, movements: Iterable[str] = (), variants: Iterable[str] = ()
) -> list[Case]:
    """Every variant, profile and matchup of a map, or only those named."""
    names: list[str | None] = [*dict.fromkeys(variants)] or [None, *whole.map.file.variants]
    profiles = [*dict.fromkeys(movements)] or list(whole.map.profiles)
    return [
        case
        for name, movement in product(names, profiles)
        for case in whole.variant(name).using(movement).matchups()
    ]


def check_leniently(cases: Sequence[Case]) -> list[Result]:
    """Every check on some cases. One that cannot run is skipped, whatever the map file asks."""
    return _run_each(cases, list(all_checks()), partial(run_listed, lenient=True))


def _run_each(
    cases: Sequence[Case], ids: list[str], run_one: Callable[[Case, str], Result]
) -> list[Result]:
    """Built-in checks run side by side. A studio's own may not bear that, and then run in turn."""
    # The later checks are the costlier. Starting with them leaves no core idle at the end.
    built_in = [check_id for check_id in ids[::-1] if not find(cases[0], check_id).origin]

    def on_case(case: Case) -> dict[str, Result]:
        results = in_parallel(partial(run_one, case), built_in)
        return dict(zip(built_in, results, strict=True))

    return [
        done[check_id] if check_id in done else run_one(case, check_id)
        for case, done in zip(cases, list(in_parallel(on_case, cases)), strict=True)
        for check_id in ids
    ]


def _with_tables(case: Case) -> list[str]:
    return [name for name, table in case.map.document.settings.items() if table.enabled]


def worst(results: Iterable[Result]) -> Result:
    """The result that speaks for several matchups."""
    order = ["skipped", "pass", "accepted", "fail"]
    return max(results, key=lambda result: (order.index(result.status), result.gap or 0))


def nothing_to_check(case: Case) -> MapError:
    if len(case.teams) >= 2 or case.spawns:
        message = "nothing can be checked; all that apply are turned off"
        return MapError(case.map.path, Problem(message, ("checks",), is_sentence=True))
    has = f"only {case.teams[0]} has a base" if case.teams else "no team has a base"
    message = f"nothing can be checked, since {has}; add {_ADD_BASES}, {_ADD_SPAWNS}"
    beside = case.map.path.with_name(FILE_NAME)
    if case.map.path.suffix.lower() != ".toml" and beside.is_file():
        message = f"nothing can be checked in the level alone; to use its roles, check {beside}"
    return MapError(case.map.path, Problem(message, ("nodes",), is_sentence=True))


def cannot_run(case: Case, skipped: Result) -> MapError:
    return MapError(
        case.map.path, Problem(f"cannot run: {skipped.message}", ("checks", skipped.id))
    )


def _why_off(case: Case, check: Check) -> str | None:
    if table := case.map.document.settings.get(check.id):
        return None if table.enabled else "turned off in the map file"
    if check.opt_in:
        return f"off unless the map file has [checks.{check.id}]"
    if check.compares and case.map.file.asymmetric and not check.suits_asymmetric:
        return f"off on an asymmetric map, unless the map file has [checks.{check.id}]"
    return None


def _skipped(why: str, case: Case, check: Check, settings: CheckSettings | None) -> Result:
    return Result(why, **labels(case, check.id, settings or check.settings.model_construct()))


def _require_bases(case: Case) -> None:
    # A misspelt team would shut a gate to its owner, and turn verdicts.
    teams = case.map.file.teams
    mentions = team_mentions(case.map.file) if teams else ()
    what = "a team with a base"
    if found := [line for key, team in mentions for line in unknown(key, [team], what, teams)]:
        advice = 'or tag one of that team\'s nodes as a "base"'
        raise MapError(
            case.map.path, *(replace(one, message=f"{one.message} ({advice})") for one in found)
        )


def _settings(case: Case, check: Check, overrides: Mapping[str, Any]) -> CheckSettings:
    try:
        return check.settings.model_validate(
            {**case.map.file.checks.get(check.id, {}), **overrides}
        )
    except ValidationError as error:
        if all(fault["type"] == "missing" and len(fault["loc"]) == 1 for fault in error.errors()):
            lacking = listed(str(fault["loc"][0]) for fault in error.errors())
            raise Skip(f"needs {lacking} under [checks.{check.id}]") from None
        found = problems(error, check.settings, ("checks", check.id))
        raise MapError(case.map.path, *found) from None
