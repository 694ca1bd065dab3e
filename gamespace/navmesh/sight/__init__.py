"""What can be seen from where: `FlatSight` on a flat map, and `LevelSight` in a 3D level."""

from gamespace.navmesh.sight.flat import FlatSight
from gamespace.navmesh.sight.level import LevelSight
from gamespace.navmesh.sight.protocol import Sight

__all__ = ["FlatSight", "LevelSight", "Sight"]
