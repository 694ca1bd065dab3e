"""Seeded maps that are full of coincidences, with their walks by brute force.

Coordinates are whole numbers of half pixels, so points fall on walls, on vertices and in line.
"""

import os

import numpy as np
from PIL import Image

from tests.support import brute_force
from tests.support.brute_force import Walls, cross, frame, rectangle

TEAMS = (None, "blue", "red")
COLORS = {"#ffffff": "floor", "#000000": "wall", "#0000ff": "blue_gate", "#ff0000": "red_gate"}

# For each axis: the size of half a pixel, and where the image begins.
FRAMES = {
    "plain": ((1, 1), (0, 0)),
    "tiny": ((1e-7, -1e-7), (0, 0)),
    "huge": ((3e8 / 7, 3e8 / 7), (-1e9, 1e9)),
    "stretched": ((0.1, -0.7), (-1.1049, 14.7558)),
    "far_off": ((0.3, 0.3), (123456.7, -98765.4)),
}


def seeds(count):
    """Set GAMESPACE_FUZZ to 100 to try a hundred times as many maps."""
    return range(count * int(os.environ.get("GAMESPACE_FUZZ", "1")))


class RandomMap:
    def __init__(self, seed, *, slants=0, gates=False, links=0, nodes=10, bounds="plain"):
        self.random = random = np.random.default_rng(seed)
        self.scale, self.origin = map(np.array, FRAMES[bounds])
        width, height = random.integers(4, 11, 2)
        wall, gate = random.uniform(0, 0.15 if slants else 0.4), 0.06 * gates
        shares = [1 - wall - 2 * gate, wall, gate, gate]
        self.pixels = random.choice(4, (height, width), p=shares)
        self.pixels[:2, :2] = 0
        self.size = 2 * np.array([width, height])
        triangles = random.integers(0, self.size // 2 + 1, (slants, 3, 2)) * 2
        doubled = cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
        self.slants = triangles[(doubled != 0) & (np.abs(doubled) < self.size.prod() / 4)].tolist()
        self.walls = {team: self._walls(team) for team in (*TEAMS, "anybody")}
        self.points = self.on_floor(nodes)
        self.names = [f"n{at}" for at in range(len(self.points))]
        self.links = [self._link() for _ in range(links)]

    def _walls(self, team):
        shut = {None: [1, 2, 3], "blue": [1, 3], "red": [1, 2], "anybody": [1]}[team]
        pixels = 2 * np.argwhere(np.isin(self.pixels, shut))
        squares = [rectangle(x, y, x + 2, y + 2) for y, x in pixels]
        return Walls(frame(*self.size) + squares + self.slants)

    def on_floor(self, count):
        """Different points, none where walls touch: that is on both sides at once."""
        grid = self.random.permutation(np.argwhere(np.ones(self.size + 1))).tolist()
        points = []
        for point in grid:
            if self.walls["anybody"].sectors(point) == 1 and all(
                walls.sectors(point) <= 1 for walls in self.walls.values()
            ):
                points.append(point)
            if len(points) == count:
                break
        return points

    def _link(self):
        start, end = self.random.choice(len(self.points), 2, replace=False)
        link = {"from": self.names[start], "to": self.names[end]}
        link["one_way"] = bool(self.random.integers(2))
        if team := TEAMS[self.random.integers(3)]:
            link["teams"] = [team]
        if (length := self.random.choice([-1, 0, 1, 9])) >= 0:
            link["length"] = float(length * abs(self.scale[0]))
        return link

    def typed(self, points):
        return np.array(points) * self.scale + self.origin

    def load(self, maps, **tables):
        palette = np.array([list(bytes.fromhex(colour[1:])) for colour in COLORS], np.uint8)
        edges = self.typed([(0, 0), self.size]).ravel()
        bounds = dict(zip(("left", "top", "right", "bottom"), edges, strict=True))
        usual = {
            "source": {"bounds": bounds, "colors": COLORS},
            "surfaces": {f"{team}_gate": {"teams": [team]} for team in TEAMS[1:]},
            "areas": [{"polygon": self.typed(slant), "surface": "wall"} for slant in self.slants],
            "nodes": self.nodes(),
            "links": self.links,
        }
        return maps.load(Image.fromarray(palette[self.pixels]), **usual | tables)

    def nodes(self):
        """The first two are bases, the next two resources, and the fifth is a front."""
        roles = [{"team": team, "tags": ["base"]} for team in TEAMS[1:]]
        roles += [{"value": 1}, {"value": 2}, {"tags": ["front"]}] + [{}] * len(self.names)
        spots = zip(self.names, self.typed(self.points), roles, strict=False)
        return {name: {"at": at, **role} for name, at, role in spots}

    def distances(self, team=None, extra=()):
        """Between the nodes, followed by the `extra` points."""
        arcs = []
        for link in self.links:
            if team == "anybody" or team in link.get("teams", TEAMS):
                ends = [self.names.index(link[key]) for key in ("from", "to")]
                line = np.subtract(*(self.points[end] for end in ends)) * self.scale
                length = link.get("length", np.hypot(*line))
                arcs += [(*ends, length)] + [(*ends[::-1], length)] * (not link["one_way"])
        return brute_force.distances(self.walls[team], [*self.points, *extra], arcs, self.scale)
