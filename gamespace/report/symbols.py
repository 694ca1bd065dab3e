"""The outlines of a flag and of a spawn, for the pictures and the Godot overlay.

Each is a closed polygon that is 2 high, centred on the origin, with y up. It stands on its
first edge.
"""

import numpy as np

from gamespace.arrays import Floats
from gamespace.checks.framework.drawing import Line
from gamespace.checks.measures.terms import spot
from gamespace.model.case import Case

FLAG: Floats = np.array(
    [(-0.7, -1), (-0.45, -1), (-0.45, -0.2), (1, 0.4), (-0.45, 1), (-0.7, 1), (-0.7, -1)]
)

_TURNS = np.radians(np.linspace(-60, 240, 13))
_HEAD = np.c_[0.48 * np.cos(_TURNS), 0.52 + 0.48 * np.sin(_TURNS)]
PAWN: Floats = np.vstack([[(-0.7, -1), (0.7, -1)], _HEAD, [(-0.7, -1)]])

_HEIGHT = 0.03  # of the floor's diagonal, where the agent has no height
_FLAG_HEIGHT = 1.5  # in heights of a pawn


def symbol_lines(case: Case) -> list[Line]:
    """A flag on each objective and a pawn on each spawn or base, if the map has a game mode.

    In a level they stand upright, and on a flat map they point up the screen.
    """
    nodes = case.nodes.values()
    if not any(node.is_objective or node.is_spawn for node in nodes):
        return []
    half = (case.profile.movement.height or _HEIGHT * case.map.diagonal) / 2
    up_the_screen = 0, -1 if case.map.level.y_points_down else 1, 0
    axes = np.array([(1, 0, 0), (0, 0, 1) if case.map.dimensions == 3 else up_the_screen])
    lines = []
    for node in nodes:
        if node.is_objective or node.is_spawn or node.is_base:
            outline = half * (_FLAG_HEIGHT * FLAG if node.is_objective else PAWN)
            foot = outline[:2].mean(axis=0)
            lines.append(Line(spot(case, node) + (outline - foot) @ axes, node.team))
    return lines
