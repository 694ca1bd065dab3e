"""A studio's own checks."""

import inspect
import math
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeVar, get_type_hints, overload

from pydantic import ConfigDict, TypeAdapter, ValidationError, create_model

from gamespace.checks.framework import registry
from gamespace.checks.framework.finding import WholeCheck
from gamespace.checks.framework.measurement import Measurement
from gamespace.checks.framework.registry import Check, Skip
from gamespace.checks.framework.result import Result
from gamespace.checks.framework.sentence import Sentence
from gamespace.errors import MapError
from gamespace.mapfile.fields import Share
from gamespace.mapfile.references import unknown
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.case import Case
from gamespace.space import Gamespace
from gamespace.units import Quantity, Unit

Function = TypeVar("Function", bound=Callable[..., Result])

_FIELDS = ("message", "gap", "values", "favours", "nodes", "table", "advice")


@overload
def check(function: Function, /) -> Function: ...


@overload
def check(
    *,
    settings: type[CheckSettings] = ...,
    tolerance: float | None = ...,
    teams: int = ...,
    compares: bool = ...,
) -> Callable[[Function], Function]: ...


def check(
    function: Any = None,
    /,
    *,
    settings: type[CheckSettings] = CheckSettings,
    tolerance: float | None = None,
    teams: int = 2,
    compares: bool = False,
) -> Any:
    """Makes a function a check, under its own name.

    It gets the space, and its table of the map file if it takes a second argument. It returns a
    Result, or raises Skip. It runs once for each profile, which is then the space's default, on
    maps that have at least `teams` teams. If it `compares` them, it is off on an asymmetric map
    unless named.

        @gamespace.check(tolerance=0.05)
        def shop_distance(space):
            walks = {team: space.distance(f"{team}_base", "shop", team) for team in space.teams}
            return gamespace.Result.comparing(walks, "walk to the shop", less_is_better=True)
    """
    if not (function is None or callable(function)):
        raise TypeError("a check takes its function's name; give gamespace.check only keywords")
    if not (isinstance(settings, type) and issubclass(settings, CheckSettings)):
        raise TypeError("settings must be a subclass of gamespace.CheckSettings")
    if tolerance is not None:
        if not 0 <= tolerance <= 1:
            raise ValueError(f"tolerance={tolerance} must be from 0 to 1, such as 0.05 for 5%")
        settings = create_model(settings.__name__, __base__=settings, tolerance=(Share, tolerance))

    def register(function: Function) -> Function:
        name, origin = function.__name__, function.__module__
        registry.add(
            Check(name, _guarded(function), settings, teams=teams, compares=compares, origin=origin)
        )
        return function

    return register if function is None else register(function)


def _guarded(function: Callable[..., Any]) -> Callable[[Case, CheckSettings], Measurement]:
    """Turns the function's mistakes into errors that say whose they are."""
    takes_settings = len(inspect.signature(function).parameters) > 1
    who = f"the check {function.__name__} of {function.__module__}"

    def run(case: Case, settings: CheckSettings) -> Measurement:
        space = Gamespace(case)
        try:
            result = function(space, settings) if takes_settings else function(space)
        except Skip:
            raise
        except MapError as error:
            raise MapError(error.path, *(f"{who}: {line}" for line in error.problems)) from error
        except (Exception, SystemExit) as error:
            raise MapError(case.map.path, f"{who} raised {registry.describe(error)}") from error
        if not isinstance(result, Result):
            raise MapError(case.map.path, f"{who} returned {result!r}, not a gamespace.Result")
        if fault := next(_faults(result, case), None):
            raise MapError(case.map.path, f"{who} returned a Result {fault}")
        return _measurement(function.__name__, result)

    return run


def _measurement(check_id: str, result: Result) -> Measurement:
    gap = result.gap or 0.0
    finding = WholeCheck(
        check=check_id,
        words=result.message,
        size=Quantity(gap, Unit.SHARE),
        nodes=tuple(result.nodes),
        favours=result.favours,
        own_advice=result.advice,
    )
    kept = "values", "favours", "behind", "breaks_rule", "table", "details"
    summary = Sentence("{message}", message=result.message)
    return Measurement(summary, gap, [finding], **{name: getattr(result, name) for name in kept})


def _faults(result: Result, case: Case) -> Iterator[str]:
    """What would make a verdict wrong, or break a report of it.

    Take only the first: the later tests assume that the earlier ones found nothing.
    """
    for name in _FIELDS:
        try:
            _kind(name).validate_python(getattr(result, name))
        except ValidationError as error:
            first = error.errors()[0]
            yield f"with {first['input']!r} in its {name}: {first['msg'].lower()}"
    if result.gap is None or math.isnan(result.gap):
        yield "without a gap; use Result.comparing or Result.counting"
    elif result.gap < 0:
        yield f"with a gap of {result.gap:g}; a gap is never negative"
    if any(math.isnan(value) for value in result.values.values()):
        yield "with nan among its values, from which no gap follows"
    if len({len(row) for row in result.table}) > 1:
        yield "whose table has rows of different lengths"
    yield from (f"with {line}" for line in unknown(("nodes",), result.nodes, "a node", case.nodes))


@cache
def _kind(field: str) -> TypeAdapter[Any]:
    return TypeAdapter(get_type_hints(Result)[field], config=ConfigDict(strict=True))
