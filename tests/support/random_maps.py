"""Seeded maps that are full of coincidences, with their walks by brute force.

Coordinates are whole numbers of half pixels, so points fall on walls, on vertices and in line.
"""

import os
from functools import cache
from itertools import pairwise

import numpy as np
import shapely
from PIL import Image

from tests.support import brute_force
from tests.support.brute_force import Walls, cross, frame, rectangle

TEAMS = (None, "blue", "red")
COLORS = {"#ffffff": "floor", "#000000": "wall", "#0000ff": "blue_gate", "#ff0000": "red_gate"}
SHUT = {None: (1, 2, 3), "blue": (1, 3), "red": (1, 2), "anybody": (1,)}  # places in COLORS
HAIR = 2e-5  # of half a pixel

# For each axis: the size of half a pixel, and where the image begins.
FRAMES = {
    "plain": ((1, 1), (0, 0)),
    "tiny": ((1e-7, -1e-7), (0, 0)),
    "huge": ((3e8 / 7, 3e8 / 7), (-1e9, 1e9)),
    "stretched": ((0.1, -0.7), (-1.1049, 14.7558)),
    "far_off": ((0.3, 0.3), (123456.7, -98765.4)),
}
# A coordinate here has only a few digits left for the map itself.
EXTREME_FRAMES = {
    "remote": ((1, 1), (3e9, -7e9)),
    "remote_and_uneven": ((0.7, -0.7), (-4e7 / 3, 2e7 / 7)),
    "tiny_and_far_off": ((1e-6 / 3, 1e-6 / 3), (0.1, -0.7)),
}


def seeds(count):
    """Set GAMESPACE_FUZZ to 100 to try a hundred times as many maps."""
    return range(count * int(os.environ.get("GAMESPACE_FUZZ", "1")))


class RandomMap:
    """At most `pixels` wide and high. Turned by some degrees, it is drawn with areas alone."""

    def __init__(
        self, seed, *, slants=0, gates=False, links=0, nodes=10, bounds="plain", pixels=10, turn=0
    ):
        self.random = random = np.random.default_rng(seed)
        self.scale, self.origin = map(np.array, (FRAMES | EXTREME_FRAMES)[bounds])
        self.turn = np.exp(1j * np.radians(turn))
        width, height = random.integers(max(4, pixels // 3), pixels + 1, 2)
        wall, gate = random.uniform(0, 0.15 if slants else 0.4), 0.06 * gates
        shares = [1 - wall - 2 * gate, wall, gate, gate]
        self.pixels = random.choice(4, (height, width), p=shares)
        self.pixels[:2, :2] = 0
        self.size = 2 * np.array([width, height])
        triangles = random.integers(0, self.size // 2 + 1, (slants, 3, 2)) * 2
        doubled = cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
        self.slants = triangles[(doubled != 0) & (np.abs(doubled) < self.size.prod() / 4)].tolist()
        walls = cache(self._walls)
        self.walls = {team: walls(shut if gates else (1,)) for team, shut in SHUT.items()}
        self._insides = cache(_inside)
        self.points = self.on_floor(nodes)
        self.names = [f"n{at}" for at in range(len(self.points))]
        self.links = [self._link() for _ in range(links)]

    def _walls(self, shut):
        return Walls(frame(*self.size) + self._squares(shut) + self.slants)

    def _squares(self, colours):
        pixels = 2 * np.argwhere(np.isin(self.pixels, colours))
        return [rectangle(x, y, x + 2, y + 2) for y, x in pixels]

    def on_floor(self, count):
        """Different points, none where walls touch: that is on both sides at once."""
        grid = self.random.permutation(np.argwhere(np.ones(self.size + 1))).tolist()
        points = []
        for point in grid:
            if self.walls["anybody"].sectors(point) and all(
                len(walls.sectors(point)) <= 1 for walls in self.walls.values()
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
        turned = (np.array(points) * self.scale) @ (1, 1j) * self.turn
        return np.stack([turned.real, turned.imag], axis=-1) + self.origin

    def untyped(self, points):
        upright = (np.array(points) - self.origin) @ (1, 1j) / self.turn
        return np.stack([upright.real, upright.imag], axis=-1) / self.scale

    def load(self, maps, **tables):
        pixels, edges, areas = self.pixels, self.typed([(0, 0), self.size]), []
        if self.turn != 1:
            rim = rectangle(0, 0, *self.size)
            pixels, edges = [[1]], np.percentile(self.typed(rim), [0, 100], axis=0)
            areas = [(rim, "floor")] + [
                (square, surface)
                for colour, surface in list(enumerate(COLORS.values()))[1:]
                for square in self._squares([colour])
            ]
        areas += [(slant, "wall") for slant in self.slants]
        bounds = dict(zip(("left", "top", "right", "bottom"), edges.ravel(), strict=True))
        usual = {
            "source": {"bounds": bounds, "colors": COLORS},
            "surfaces": {f"{team}_gate": {"teams": [team]} for team in TEAMS[1:]},
            "areas": [{"polygon": self.typed(area), "surface": name} for area, name in areas],
            "nodes": self.nodes(),
            "links": self.links,
        }
        palette = np.array([list(bytes.fromhex(colour[1:])) for colour in COLORS], np.uint8)
        return maps.load(Image.fromarray(palette[np.array(pixels)]), **usual | tables)

    def nodes(self):
        """The first two are bases, the next two resources, and the fifth is a front."""
        roles = [{"team": team, "tags": ["base"]} for team in TEAMS[1:]]
        roles += [{"value": 1}, {"value": 2}, {"tags": ["front"]}] + [{}] * len(self.names)
        spots = zip(self.names, self.typed(self.points), roles, strict=False)
        return {name: {"at": at, **role} for name, at, role in spots}

    def arcs(self, team):
        """A team's links, one way each: (node number, node number, length)."""
        arcs = []
        for link in self.links:
            if team == "anybody" or team in link.get("teams", TEAMS):
                ends = [self.names.index(link[key]) for key in ("from", "to")]
                line = np.subtract(*(self.points[end] for end in ends)) * self.scale
                length = link.get("length", np.hypot(*line))
                arcs += [(*ends, length)] + [(*ends[::-1], length)] * (not link["one_way"])
        return arcs

    def graph(self, team=None, extra=()):
        """Its points are the nodes, followed by the `extra` ones."""
        points = [*self.points, *extra]
        return brute_force.Graph(self.walls[team], points, self.arcs(team), self.scale)

    def distances(self, team=None, extra=()):
        return self.graph(team, extra).distances()

    def walked(self, team, route, hop=0, uses=0):
        """The length of a route's steps, or inf if it enters a wall or jumps where it may not."""
        length, points = 0, self.untyped(route.points)
        for step, (start, end) in enumerate(pairwise(points)):
            straight = np.hypot(*((end - start) * self.scale))
            if step not in route.jumps:
                line = shapely.LineString([start, end])
                length += np.inf if self._insides(self.walls[team]).intersects(line) else straight
                continue
            costs = [
                cost
                for tail, head, cost in self.arcs(team)
                if np.allclose([start, end], [self.points[tail], self.points[head]], 0, HAIR)
            ]
            if costs:
                length += min(costs)
            else:
                uses -= 1
                length += straight if uses >= 0 and straight <= hop * (1 + HAIR) else np.inf
        return length


def _inside(walls):
    inside = shapely.union_all(shapely.polygons(walls.corners)).buffer(-HAIR)
    shapely.prepare(inside)
    return inside
