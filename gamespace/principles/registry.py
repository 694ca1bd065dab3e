"""The list of checks. A check joins it by its decorator alone."""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from gamespace.mapfile.fields import Share
from gamespace.mapfile.schema import CheckSettings
from gamespace.principles.result import Result

Function = TypeVar("Function", bound=Callable[..., Result])


class Skip(Exception):
    """Raised by a check whose inputs are missing. The message says what would enable it."""


class Rough(CheckSettings):
    """For a comparison that small, harmless differences in the map move a lot."""

    tolerance: Share = 0.10


class Absolute(CheckSettings):
    """For a rule that must hold in every case."""

    tolerance: Share = 0.0


@dataclass(frozen=True)
class Check:
    id: str
    run: Callable[[Any, Any], Result]
    settings: type[CheckSettings]
    place: int
    teams: int  # how many it needs


_CHECKS: dict[str, Check] = {}


def check(
    settings: type[CheckSettings] = CheckSettings, *, place: int = 1000, teams: int = 2
) -> Callable[[Function], Function]:
    """Makes a function a check, under its own name. Results are listed in the order of `place`."""

    def register(function: Function) -> Function:
        _CHECKS[function.__name__] = Check(function.__name__, function, settings, place, teams)
        return function

    return register


def all_checks() -> dict[str, Check]:
    _import_families()
    return {one.id: one for one in sorted(_CHECKS.values(), key=lambda one: one.place)}


def all_settings() -> dict[str, type[CheckSettings]]:
    return {one.id: one.settings for one in all_checks().values()}


@cache
def _import_families() -> None:
    package = importlib.import_module(__package__)
    for module in pkgutil.iter_modules(package.__path__, f"{__package__}."):
        importlib.import_module(module.name)
