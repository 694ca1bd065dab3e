"""Runs checks, and turns their findings into verdicts."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from pydantic import ValidationError

from gamespace.cores import in_parallel
from gamespace.errors import MapError, listed, suggest
from gamespace.mapfile.messages import problems, spelled
from gamespace.mapfile.references import team_mentions, unknown
from gamespace.mapfile.schema import Accept, CheckSettings
from gamespace.mapfile.variants import in_variant
from gamespace.model.space import Space
from gamespace.principles.registry import Check, Skip, all_checks
from gamespace.principles.result import NOISE, Result, percent
from gamespace.principles.terms import nothing_else
from gamespace.progress import announce

_ADD_BASES = 'two teams, each with a node that has tags = ["base"] and a team'


def find(space: Space, check_id: str) -> Check:
    checks = all_checks()
    if check_id not in checks:
        raise MapError(space.path, f'"{check_id}" is not a check; {suggest(check_id, checks)}')
    return checks[check_id]


def run(space: Space, check_id: str, overrides: Mapping[str, Any] | None = None) -> Result:
    """One check, for the space's default profile and the teams that it has in play."""
    check = find(space, check_id)
    settings = None
    try:
        with in_variant(space.variant_name):
            settings = _settings(space, check, overrides or {})
            if len(space.teams) < check.teams:
                raise Skip(f"needs {_ADD_BASES}")
            _require_bases(space)
            announce(f"Checking {check.id}")
            measure = partial(check.run, space, settings)
            if check.bases_only:
                key = (check.id, repr(settings), repr(space.file.checks), space.speed)
                found = space.remember(key, measure, nothing_else)
            else:
                found = measure()
    except Skip as skip:
        return _labelled(Result(str(skip)), space, check, settings)
    return _judged(_labelled(found, space, check, settings), settings)


def run_listed(
    space: Space, check_id: str, *, by_name: bool = False, lenient: bool = False
) -> Result:
    """One check as part of a whole run, in which the map file says what is on.

    One that cannot run is an error if it was asked for `by_name` or has a table in the map file,
    unless the run is `lenient`: a picture of a half-made map is still worth having.
    """
    check = find(space, check_id)
    if not by_name and (why := _why_off(space, check)):
        table = space.ground.document.settings.get(check_id)
        return _labelled(Result(why), space, check, table)
    result = run(space, check_id)
    # A variant or matchup may well lack what the whole map has, such as its last turret.
    lenient = lenient or bool(space.variant_name or space.matchup)
    if result.status == "skipped" and (by_name or check_id in space.file.checks) and not lenient:
        raise _cannot_run(space, result)
    return result


def run_all(cases: Sequence[Space], only: Iterable[str] = ()) -> list[Result]:
    """Every check, or those in `only`, on each case of one map."""
    space = cases[0]
    named = [find(space, check_id).id for check_id in dict.fromkeys(only)]
    results = _run_each(cases, named or list(all_checks()), by_name=bool(named))
    asked = [(case, one) for case in cases for one in named or _with_tables(case)]
    ran = [result for result in results if result.status != "skipped"]
    for case, check_id in asked:
        if not any(result.id == check_id for result in ran):
            own = (r for r in results if (r.id, r.variant) == (check_id, case.variant_name))
            with in_variant(case.variant_name):
                raise _cannot_run(case, next(own))
    for case in cases:
        # With checks named, a variant may lack their inputs as long as some case has them.
        if not (named or any(result.variant == case.variant_name for result in ran)):
            with in_variant(case.variant_name):
                raise nothing_to_check(case)
    return results


def _run_each(cases: Sequence[Space], ids: list[str], *, by_name: bool) -> list[Result]:
    """Built-in checks run side by side. A studio's own may not bear that, and then run in turn."""
    built_in = [check_id for check_id in ids if not find(cases[0], check_id).origin]

    def on_case(case: Space) -> dict[str, Result]:
        results = in_parallel(partial(run_listed, case, by_name=by_name), built_in)
        return dict(zip(built_in, results, strict=True))

    return [
        done[check_id] if check_id in done else run_listed(case, check_id, by_name=by_name)
        for case, done in zip(cases, list(in_parallel(on_case, cases)), strict=True)
        for check_id in ids
    ]


def _with_tables(space: Space) -> list[str]:
    return [name for name, table in space.ground.document.settings.items() if table.enabled]


def worst(results: Iterable[Result]) -> Result:
    """The result that speaks for several matchups."""
    order = ["skipped", "pass", "accepted", "fail"]
    return max(results, key=lambda result: (order.index(result.status), result.gap or 0))


def nothing_to_check(space: Space) -> MapError:
    if len(space.teams) >= 2:
        return MapError(space.path, "checks: nothing can be checked; all that apply are turned off")
    has = f"only {space.teams[0]} has a base" if space.teams else "no team has a base"
    return MapError(space.path, f"nodes: nothing can be checked, since {has}; add {_ADD_BASES}")


def _cannot_run(space: Space, skipped: Result) -> MapError:
    return MapError(space.path, f"{spelled(('checks', skipped.id))} cannot run: {skipped.message}")


def _why_off(space: Space, check: Check) -> str | None:
    if table := space.ground.document.settings.get(check.id):
        return None if table.enabled else "turned off in the map file"
    if check.opt_in:
        return f"off unless the map file has [checks.{check.id}]"
    if check.compares and space.file.asymmetric:
        return f"off on an asymmetric map, unless the map file has [checks.{check.id}]"
    return None


def _labelled(result: Result, space: Space, check: Check, settings: CheckSettings | None) -> Result:
    return replace(
        result,
        id=check.id,
        movement=space.movement,
        variant=space.variant_name,
        matchup=space.matchup,
        tolerance=(settings or check.settings.model_construct()).tolerance,
    )


def _require_bases(space: Space) -> None:
    # A misspelt team would shut a gate to its owner, and turn verdicts.
    teams = space.file.teams
    mentions = team_mentions(space.file) if teams else ()
    what = "a team with a base"
    if found := [line for key, team in mentions for line in unknown(key, [team], what, teams)]:
        advice = 'or tag one of that team\'s nodes as a "base"'
        raise MapError(space.path, *(f"{line} ({advice})" for line in found))


def _settings(space: Space, check: Check, overrides: Mapping[str, Any]) -> CheckSettings:
    try:
        return check.settings.model_validate({**space.file.checks.get(check.id, {}), **overrides})
    except ValidationError as error:
        if all(fault["type"] == "missing" and len(fault["loc"]) == 1 for fault in error.errors()):
            lacking = listed(str(fault["loc"][0]) for fault in error.errors())
            raise Skip(f"needs {lacking} under [checks.{check.id}]") from None
        found = problems(error, check.settings, ("checks", check.id))
        raise MapError(space.path, *found) from None


def _judged(result: Result, settings: CheckSettings) -> Result:
    gap = result.gap or 0.0
    if gap and settings.tolerance and not result.breaks_rule:
        message, limit = result.message, percent(settings.tolerance)
        if percent(gap) == limit:
            message = message.replace(f" {limit}", f" {gap * 100:.5g}%")
        result = replace(result, message=f"{message} (tolerance {limit})")
    if gap <= settings.tolerance * (1 + NOISE) and not result.breaks_rule:
        return replace(result, status="pass")
    entries = [
        entry
        for entry in settings.accept
        if entry.movement is None or result.movement in entry.movement
        if entry.matchup is None or set(entry.matchup) == set(result.matchup or ())
    ]
    objections = [_objection(entry, result, gap) for entry in entries]
    for entry, objection in zip(entries, objections, strict=True):
        if objection is None:
            return replace(result, status="accepted", reason=entry.reason)
    if objections:
        result = replace(result, message=f"{result.message}; {objections[0]}")
    return replace(result, status="fail")


def _objection(entry: Accept, result: Result, gap: float) -> str | None:
    """Why an accept entry does not cover a failure."""
    if gap > entry.gap * (1 + NOISE):
        needed = math.ceil(gap * 1000) / 1000
        return f"accept allows a gap of {entry.gap:g}, and this needs {needed:g}"
    turned = result.favours not in (entry.favours, None) or entry.favours in result.behind
    if entry.favours and turned:
        return f"accept allows it only in {entry.favours}'s favour"
    if entry.nodes is not None and (new := [n for n in result.nodes if n not in entry.nodes]):
        return f"accept does not list {listed(new)}"
    return None
