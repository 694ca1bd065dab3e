"""The list of checks. A check joins it by its decorator alone."""

import importlib
import os
import pkgutil
import runpy
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any, TypeVar

from gamespace.checks.framework.measurement import Measurement
from gamespace.errors import MapError
from gamespace.mapfile.fields import Share
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.case import Case

Function = TypeVar("Function", bound=Callable[..., Measurement])
Settings = TypeVar("Settings", bound=CheckSettings)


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
    """A check as the registry lists it."""

    id: str
    run: Callable[[Case, Any], Measurement]
    settings: type[CheckSettings]
    place: int = 1000  # results are listed in this order
    teams: int = 2  # how many it needs
    compares: bool = False  # it compares teams, so it is off on an asymmetric map unless named
    opt_in: bool = False  # off on every map, unless named
    origin: str = ""  # the module of a studio's own check
    suits_asymmetric: bool = False  # it has a form for an asymmetric map, so it stays on there
    suits_spawns: bool = False  # it has a form for a map with spawns and no teams


_CHECKS: dict[str, Check] = {}


def check(
    settings: type[CheckSettings] = CheckSettings,
    *,
    place: int,
    teams: int = 2,
    opt_in: bool = False,
    suits_asymmetric: bool = False,
    suits_spawns: bool = False,
) -> Callable[[Function], Function]:
    """Makes a function a built-in check, under its own name."""

    def register(function: Function) -> Function:
        _CHECKS[function.__name__] = Check(
            function.__name__,
            function,
            settings,
            place=place,
            teams=teams,
            compares=not issubclass(settings, Absolute),
            opt_in=opt_in,
            suits_asymmetric=suits_asymmetric,
            suits_spawns=suits_spawns,
        )
        return function

    return register


def inherited(case: Case, own: CheckSettings, check_id: str, kind: type[Settings]) -> Settings:
    """Another check's settings from the map file, except where `own` gives some."""
    table = case.map.file.checks.get(check_id, {})
    shared = set(kind.model_fields) - set(CheckSettings.model_fields)
    return kind.model_validate({**table, **own.model_dump(include=shared, exclude_none=True)})


def add(new: Check) -> None:
    """Adds a studio's check. It may replace itself, as when its module is loaded again."""
    _import_built_in()
    if new.id in _CHECKS and _CHECKS[new.id].origin != new.origin:
        owner = _CHECKS[new.id].origin or "gamespace"
        raise MapError(new.origin, f'{owner} has a check "{new.id}" already; rename the function')
    _CHECKS[new.id] = new


def all_checks() -> dict[str, Check]:
    """The built-in checks and the studio's own by id, in the order in which results are listed."""
    _import_built_in()
    _import_installed()
    return {one.id: one for one in sorted(_CHECKS.values(), key=lambda one: one.place)}


def all_settings() -> dict[str, type[CheckSettings]]:
    return {one.id: one.settings for one in all_checks().values()}


def import_plugin(name: str) -> None:
    """Imports a module, or runs a .py file, for its checks. Only a user ever names one."""
    try:
        if name.endswith(".py"):
            runpy.run_path(name, run_name=Path(name).stem)
        else:
            importlib.import_module(name)
    except MapError:
        raise
    except (Exception, SystemExit) as error:
        # The plugin itself, or a package that holds it, and not a module that it imports.
        absent = error.name if isinstance(error, ModuleNotFoundError) else None
        is_missing = name == absent or name.startswith(f"{absent}.")
        advice = "; install it, or give the path of its .py file" if is_missing else ""
        raise MapError(name, f"cannot be loaded: {describe(error)}{advice}") from error


def describe(error: BaseException) -> str:
    """An error in a studio's code, with the line of that code where it arose."""
    folders = Path(__file__).parents[2], Path(importlib.__file__).parent
    ours = ("<frozen", *(f"{folder}{os.sep}" for folder in folders))
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith(ours)]
    where = f" ({theirs[0].filename}, line {theirs[0].lineno})" if theirs else ""
    return f"{type(error).__name__}: {error}{where}"


@cache
def _import_built_in() -> None:
    package = importlib.import_module("gamespace.checks")
    for module in pkgutil.iter_modules(package.__path__, "gamespace.checks."):
        importlib.import_module(module.name)


@cache
def _import_installed() -> None:
    for entry in entry_points(group="gamespace.checks"):
        import_plugin(entry.module)
