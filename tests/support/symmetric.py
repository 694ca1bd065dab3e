"""Seeded maps that are fair by construction, and ways to redraw one without changing it.

One team's share is drawn at random and copied for the others. Points are complex numbers about the
middle of the map. Even seeds have upright walls on whole numbers, which makes many walks tie.
"""

import cmath
from dataclasses import dataclass, replace

import numpy as np
import shapely

TEAMS = ["blue", "red", "green", "gold"]
HALF = 64  # of the image's side, in pixels

# Each team's copy of the map: a factor that turns it, and whether it is mirrored first.
SYMMETRIES = {
    "mirror": [(1, False), (-1, True)],
    "diagonal mirror": [(1, False), (-1j, True)],
    "half turn": [(1, False), (-1, False)],
    "thirds": [(cmath.exp(2j * cmath.pi * turn / 3), False) for turn in range(3)],
    "quarter turn": [(1, False), (1j, False), (-1, False), (-1j, False)],
    "two mirrors": [(1, False), (-1, True), (1, True), (-1, False)],
}


def _moved(point, factor, mirrored):
    return (point.conjugate() if mirrored else point) * factor


def _pair(point):
    return [point.real, point.imag]


def _square(middle, wide, high):
    return [middle + complex(x * wide, y * high) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]


def _shape(corners):
    return shapely.Polygon([_pair(corner) for corner in corners])


@dataclass(frozen=True)
class Sketch:
    """A map before it is written."""

    areas: list  # (surface, corners), painted over an image that is all wall
    nodes: dict
    links: list
    gates: dict  # surface: team
    radius: float
    scale: float = 1.0

    def load(self, maps, **tables):
        half = HALF * self.scale
        return maps.load(
            np.zeros((2 * HALF, 2 * HALF), dtype=bool),
            source={"bounds": {"left": -half, "top": half, "right": half, "bottom": -half}},
            surfaces={name: {"teams": [team]} for name, team in self.gates.items()},
            areas=[
                {"surface": surface, "polygon": [_pair(corner) for corner in corners]}
                for surface, corners in self.areas
            ],
            movement={"walk": {"radius": self.radius, "speed": 5 * self.scale}},
            nodes={name: node | {"at": _pair(node["at"])} for name, node in self.nodes.items()},
            links=[link | {end: _pair(link[end]) for end in ("from", "to")} for link in self.links],
            **tables,
        )

    def moved(self, factor, mirrored=False):
        """The whole map mirrored, then turned and rescaled by a complex factor."""

        def move(point):
            return _moved(point, factor, mirrored)

        return replace(
            self,
            areas=[(surface, [move(at) for at in corners]) for surface, corners in self.areas],
            nodes={name: node | {"at": move(node["at"])} for name, node in self.nodes.items()},
            links=[link | {end: move(link[end]) for end in ("from", "to")} for link in self.links],
            radius=self.radius * abs(factor),
            scale=self.scale * abs(factor),
        )

    def shuffled(self, seed):
        names = np.random.default_rng(seed).permutation(list(self.nodes)).tolist()
        return replace(self, nodes={name: self.nodes[name] for name in names})

    def renamed(self, teams):
        """With other names for the teams, and node names that sort the other way round."""
        nodes = {
            f"n{999 - sorted(self.nodes).index(name)}": node
            | ({"team": teams[node["team"]]} if "team" in node else {})
            for name, node in self.nodes.items()
        }
        links = [
            link | ({"teams": [teams[link["teams"][0]]]} if "teams" in link else {})
            for link in self.links
        ]
        gates = {name: teams[team] for name, team in self.gates.items()}
        return replace(self, nodes=nodes, links=links, gates=gates)

    def with_untagged(self, seed, count=1, **fields):
        """With nodes that mean nothing, anywhere on the floor."""
        random, nodes = np.random.default_rng(seed), dict(self.nodes)
        walls = shapely.union_all([_shape(corners) for _, corners in self.areas[1:]])
        floor = _shape(self.areas[0][1]).difference(walls)
        while len(nodes) < len(self.nodes) + count:
            at = complex(*random.uniform(-HALF, HALF, 2)) * self.scale
            if floor.contains(shapely.Point(_pair(at))):
                nodes[f"spot{len(nodes)}"] = {"at": at, **fields}
        return replace(self, nodes=nodes)

    def with_game_mode(self, second_spawn=None):
        """Each team gets a flag on its buff, and a second spawn: by its base, or on some node."""
        nodes = dict(self.nodes)
        for team in (team for team in TEAMS if f"{team}_base" in nodes):
            home, buff = nodes[f"{team}_base"], nodes[f"{team}_buff"]
            at = nodes[f"{team}_{second_spawn}"]["at"] if second_spawn else 0.97 * home["at"]
            nodes[f"{team}_flag"] = {"at": buff["at"], "team": team, "tags": ["objective"]}
            nodes[f"{team}_spawn"] = home | {"at": at}
        return replace(self, nodes=nodes)

    def with_island(self):
        """With a speck of floor in a corner of the image."""
        return replace(self, areas=[*self.areas, ("floor", _square(62 + 61j, 1, 2))])

    def lopsided(self, seed):
        """No longer fair: a third of the walls, and one defence and one resource, are gone."""
        random = np.random.default_rng(seed)
        areas = [area for area in self.areas if area[0] != "wall" or random.random() > 1 / 3]
        gone = ("red_tower", "blue_camp")
        nodes = {name: node for name, node in self.nodes.items() if name not in gone}
        return replace(self, areas=areas, nodes=nodes)


def symmetric(symmetry, seed, radius=0.0, walls=12):
    """A map with bases, resources, fronts, defences, gates and walls, and for some seeds links."""
    random, copies = np.random.default_rng(seed), SYMMETRIES[symmetry]
    upright = seed % 2 == 0 and symmetry != "thirds"
    rim = [60 * cmath.exp(2j * cmath.pi * corner / 12) for corner in range(12)]
    areas = [("floor", _square(0j, 42, 42) if upright else rim)]
    nodes = {"middle": {"at": 0j, "value": 5} | ({"tags": ["front"]} if seed % 3 == 0 else {})}
    links, gates, taken = [], {}, [0j]

    def anywhere():
        point = complex(*random.uniform(-39, 39, 2))
        return complex(round(point.real), round(point.imag)) if upright else point

    def free_spot(least=0):
        while True:
            point = anywhere()
            images = [_moved(point, *copy) for copy in copies]
            if abs(point) >= least and all(abs(point - at) > 7 for at in taken + images[1:]):
                taken.extend(images)
                return point

    def add_node(name, point, *, owned=False, **fields):
        for team, copy in zip(TEAMS, copies, strict=False):
            owner = {"team": team} if owned else {}
            nodes[f"{team}_{name}"] = {"at": _moved(point, *copy), **owner, **fields}

    add_node("base", free_spot(30), owned=True, tags=["base"])
    add_node("tower", free_spot(), owned=True, tags=["defense"])
    add_node("camp", free_spot(), value=1, respawn=30)
    add_node("buff", free_spot(), value=3, respawn=90, claim_time=2)
    add_node("lane", free_spot(), tags=["front"], importance=2)
    if seed % 5 == 1:
        add_node("outpost", free_spot(), owned=True, tags=["base"])
    if seed % 4 >= 2:
        ends = {"from": free_spot(), "to": free_spot()}
        for team, copy in zip(TEAMS, copies, strict=False):
            link = {end: _moved(point, *copy) for end, point in ends.items()}
            links.append(link | ({"one_way": True} if seed % 8 >= 4 else {"teams": [team]}))

    def block(keep_clear):
        while True:
            sides = random.permutation([random.integers(1, 4), random.integers(3, 13)]).tolist()
            turn, middle = 1 if upright else cmath.exp(1j * random.uniform(0, 7)), anywhere()
            corners = [middle + corner * turn for corner in _square(0j, *sides)]
            if _shape(corners).distance(keep_clear) > 2:
                return corners

    spots = shapely.MultiPoint([_pair(point) for point in taken])
    # Gates must not overlap, since the one painted last would win.
    while True:
        gate = block(spots)
        images = [[_moved(corner, *copy) for corner in gate] for copy in copies]
        if all(_shape(gate).distance(_shape(image)) > 1 for image in images[1:]):
            break
    for team, image in zip(TEAMS, images, strict=False):
        gates[f"{team}_gate"] = team
        areas.append((f"{team}_gate", image))
    for _ in range(walls // len(copies)):
        wall = block(spots)
        areas += [("wall", [_moved(corner, *copy) for corner in wall]) for copy in copies]
    return Sketch(areas, nodes, links, gates, radius)
