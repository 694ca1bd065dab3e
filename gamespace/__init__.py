"""Tells whether a competitive map is fair, why not, and what to move.

space = gamespace.load("maps/summoners_rift")
assert space.check("crossroads")
"""

from __future__ import annotations

import importlib

# pytest imports this package whenever it starts, so the names load only when they are used.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from gamespace import testing
    from gamespace.errors import MapError
    from gamespace.mapfile.schema import CheckSettings
    from gamespace.model.bottlenecks import Bottleneck
    from gamespace.model.node import Node, Route
    from gamespace.principles.custom import check
    from gamespace.principles.registry import Skip
    from gamespace.principles.result import Result
    from gamespace.space import Gamespace, load

__all__ = [
    "Bottleneck",
    "CheckSettings",
    "Gamespace",
    "MapError",
    "Node",
    "Result",
    "Route",
    "Skip",
    "check",
    "load",
    "testing",
]

_HOMES = {
    "Bottleneck": "model.bottlenecks",
    "CheckSettings": "mapfile.schema",
    "Gamespace": "space",
    "MapError": "errors",
    "Node": "model.node",
    "Result": "principles.result",
    "Route": "model.node",
    "Skip": "principles.registry",
    "check": "principles.custom",
    "load": "space",
}


def __getattr__(name: str) -> object:
    if name == "testing":
        return importlib.import_module("gamespace.testing")
    if name not in _HOMES:
        raise AttributeError(f"module 'gamespace' has no attribute {name!r}")
    return getattr(importlib.import_module(f"gamespace.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
