"""On a nearly symmetric map: puts an odd node or wall back to its counterpart's image.

`fit` finds the symmetry, and `odd_nodes` and `odd_walls` what breaks it. Either of two counterparts
could be the one that strayed, so `clues` weighs what the map shows, with the help of `habits`.
"""

from gamespace.repair.symmetry.fit import NearSymmetry
from gamespace.repair.symmetry.odd_nodes import OddNode, odd_nodes
from gamespace.repair.symmetry.odd_walls import odd_walls, reopening

__all__ = ["NearSymmetry", "OddNode", "odd_nodes", "odd_walls", "reopening"]
