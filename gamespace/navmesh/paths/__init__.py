"""Shortest walks: the visibility graph, the search over it, and the questions that build on those.

The core names, such as `Pathfinder` and `DistanceField`, are imported from `gamespace.navmesh`.
"""

from gamespace.navmesh.paths.alternatives import Alternatives, Twin, Way
from gamespace.navmesh.paths.distance_cache import DistanceCache
from gamespace.navmesh.paths.enter_costs import with_enter_costs
from gamespace.navmesh.paths.graph_search import NO_EDGES, Edges, Graph, Tree, search
from gamespace.navmesh.paths.hops import Hops
from gamespace.navmesh.paths.keep_out import KeepOut
from gamespace.navmesh.paths.patch_field import PatchField
from gamespace.navmesh.paths.pathfinder import Query
from gamespace.navmesh.paths.refraction import SEAM_SPACING
from gamespace.navmesh.paths.ties import Steps, fewest_teleports, tied_steps
from gamespace.navmesh.paths.vertices import Vertices, corners, straight_walks
from gamespace.navmesh.paths.visibility_graph import link_edges

__all__ = [
    "NO_EDGES",
    "SEAM_SPACING",
    "Alternatives",
    "DistanceCache",
    "Edges",
    "Graph",
    "Hops",
    "KeepOut",
    "PatchField",
    "Query",
    "Steps",
    "Tree",
    "Twin",
    "Vertices",
    "Way",
    "corners",
    "fewest_teleports",
    "link_edges",
    "search",
    "straight_walks",
    "tied_steps",
    "with_enter_costs",
]
