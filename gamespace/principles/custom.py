"""A studio's own checks."""

import inspect
import math
from collections.abc import Callable
from typing import Any, overload

from pydantic import create_model

from gamespace.errors import MapError
from gamespace.mapfile.fields import Share
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.space import Space
from gamespace.principles import registry
from gamespace.principles.registry import Check, Function, Skip
from gamespace.principles.result import Result


@overload
def check(function: Function, /) -> Function: ...


@overload
def check(
    *, settings: type[CheckSettings] = ..., tolerance: float | None = ..., teams: int = ...
) -> Callable[[Function], Function]: ...


def check(
    function: Any = None,
    /,
    *,
    settings: type[CheckSettings] = CheckSettings,
    tolerance: float | None = None,
    teams: int = 2,
) -> Any:
    """Makes a function a check, under its own name.

    It gets the space, and its table of the map file if it takes a second argument. It returns a
    Result, or raises Skip. It runs once for each profile, which is then the space's default, on
    maps that have at least `teams` teams.

        @gamespace.check(tolerance=0.05)
        def shop_distance(space):
            walks = {team: space.distance(f"{team}_base", "shop", team) for team in space.teams}
            return gamespace.Result.comparing(walks, "walk to the shop", less_is_better=True)
    """
    if tolerance is not None:
        settings = create_model(settings.__name__, __base__=settings, tolerance=(Share, tolerance))

    def register(function: Function) -> Function:
        name, origin = function.__name__, function.__module__
        registry.add(Check(name, _guarded(function), settings, teams=teams, origin=origin))
        return function

    return register if function is None else register(function)


def _guarded(function: Callable[..., Any]) -> Callable[[Space, CheckSettings], Result]:
    """Turns the function's mistakes into errors that say whose they are."""
    takes_settings = len(inspect.signature(function).parameters) > 1
    who = f"the check {function.__name__} of {function.__module__}"

    def run(space: Space, settings: CheckSettings) -> Result:
        try:
            result = function(space, settings) if takes_settings else function(space)
        except Skip:
            raise
        except MapError as error:
            raise MapError(error.path, *(f"{who}: {line}" for line in error.problems)) from error
        except Exception as error:
            raise MapError(space.path, f"{who} raised {registry.describe(error)}") from error
        if not isinstance(result, Result):
            raise MapError(space.path, f"{who} returned {result!r}, not a gamespace.Result")
        if result.gap is None or math.isnan(result.gap):
            advice = "use Result.comparing or Result.counting"
            raise MapError(space.path, f"{who} returned a Result without a gap; {advice}")
        return result

    return run
