"""The spawns from which opponents see each other."""

import numpy as np

from gamespace.checks.framework.drawing import Drawing, Line
from gamespace.checks.framework.registry import Skip
from gamespace.checks.measures.spawns import mutual_sight
from gamespace.checks.measures.terms import bases, spot
from gamespace.model.case import Case
from gamespace.model.sight import NEEDS_LEVEL
from gamespace.report import palette
from gamespace.report.layers.layer import Layer, LineStyle

_MOST_LINES = 1000  # the shortest; in an open field every spawn sees every other


def draw(case: Case) -> Drawing:
    nodes = [node for side in case.sides for node in bases(case, side)]
    if len(nodes) < 2:
        raise Skip("needs two spawns or bases")
    if (seen := mutual_sight(case, nodes)) is None:
        raise Skip(NEEDS_LEVEL)
    if case.teams:
        teams = np.array([node.team for node in nodes])
        seen &= teams[:, None] != teams
    if not seen.any():
        raise Skip("none sees an opponent's")
    spots = np.array([spot(case, node) for node in nodes])
    ends = spots[np.argwhere(np.triu(seen))]
    shortest = np.argsort(np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1), kind="stable")
    return Drawing([Line(line) for line in ends[shortest[:_MOST_LINES]]])


LAYER = Layer(
    button="Spawns",
    title="Spawns that see each other",
    about="The spawns from which opponents see each other.",
    draw=draw,
    style=LineStyle("line of sight between spawns", palette.SIGHT, width=1.2, through_air=True),
)
