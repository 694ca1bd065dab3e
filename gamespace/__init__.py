"""Tells whether a competitive map is fair, why not, and what to move.

space = gamespace.load("maps/summoners_rift")
assert space.check("crossroads")
"""

from __future__ import annotations

from gamespace.lazy import lazy_names

# pytest imports this package whenever it starts, so the names load only when they are used.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from gamespace import testing
    from gamespace.checks.framework.registry import Skip
    from gamespace.checks.framework.result import Result
    from gamespace.errors import MapError
    from gamespace.mapfile.schema import CheckSettings
    from gamespace.model.chokepoints import Bottleneck
    from gamespace.model.queries import Route
    from gamespace.space import Gamespace, Node, load
    from gamespace.studio import check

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
    "Bottleneck": "model.chokepoints",
    "CheckSettings": "mapfile.schema",
    "Gamespace": "space",
    "MapError": "errors",
    "Node": "space",
    "Result": "checks.framework.result",
    "Route": "model.queries",
    "Skip": "checks.framework.registry",
    "check": "studio",
    "load": "space",
    "testing": "testing",
}
__getattr__, __dir__ = lazy_names(__name__, _HOMES)
