"""Exact walks on a map, through a team's own gates and links, that can be broken off anywhere.

A link or a hop cannot be: an actor that is on one goes on to its end.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats
from gamespace.checks.framework.standings import NOISE
from gamespace.model.case import Case
from gamespace.navmesh import Links, Places, Walk, trace
from gamespace.navmesh.mesh import NEAR, places_along, surface_lengths
from gamespace.navmesh.paths import search, tied_steps, with_enter_costs

# Mirrored walks differ by up to this share on a baked level, or on ground of several speeds. A race
# would turn that into a certain win.
_NEARLY_EQUAL = 0.005
_CACHED = 20_000  # walks. Matches share many, but luck makes new ones without end


class _OnFloor(NamedTuple):
    """Where on a map an actor broke off a walk."""

    point: complex
    height: float
    triangle: int
    delay: float = 0.0  # until it is there, at the end of a link
    seen_at: tuple[float, ...] = ()  # its position on that link, for the replay

    @classmethod
    def at(cls, place: Places) -> "_OnFloor":
        return cls(complex(place.points[0]), float(place.heights[0]), int(place.triangles[0]))

    @property
    def place(self) -> Places:
        return Places(np.array([self.point]), np.array([self.height]), np.array([self.triangle]))


class _Timed(NamedTuple):
    """A walk, with the seconds after which each of its places is reached."""

    places: Places
    linked: Bools  # for each step
    times: Floats  # at each place


class FloorWays:
    """One team's `Ways` on a map."""

    def __init__(self, case: Case, team: str, nodes: Sequence[int]) -> None:
        agent = case.agent(team)
        self._pathfinder, self._speed = agent.pathfinder, case.speed
        self._places = agent.nodes[nodes]
        self.table = agent.distances_among(nodes) / case.speed
        is_exact = agent.pathfinder.is_exact and not case.map.level.is_baked
        self.tie = NOISE if is_exact else _NEARLY_EQUAL
        self.positions = self._places.positions
        self._times = lru_cache(_CACHED)(self._measure_times)
        self._forks = lru_cache(_CACHED)(self._find_forks)
        self._timed = lru_cache(_CACHED)(self._time_walk)
        self._stop = lru_cache(_CACHED)(self._find_stop)

    def times(self, spot: int | _OnFloor) -> list[float]:
        return self._times(spot)

    def stop(self, spot: int | _OnFloor, goal: int, lot: float, elapsed: float) -> _OnFloor:
        return self._stop(spot, goal, self._bends(spot, goal, lot), elapsed)

    def trail(self, spot: int | _OnFloor, goal: int, lot: float) -> Floats:
        return self._trail(spot, goal, self._bends(spot, goal, lot))

    def _on_floor(self, spot: int | _OnFloor) -> _OnFloor:
        return _OnFloor.at(self._places[spot]) if isinstance(spot, int) else spot

    def _measure_times(self, spot: int | _OnFloor) -> list[float]:
        if isinstance(spot, int):
            return list(self.table[spot].tolist())
        lengths = self._pathfinder.distances(spot.place, self._places)[0]
        return list((spot.delay + lengths / self._speed).tolist())

    def _bends(self, spot: int | _OnFloor, goal: int, lot: float) -> tuple[int, ...]:
        """The search's states along one of the shortest walks, which `lot` picks, from its end.

        Which way round a rock it goes decides where it is broken off, so taking the first that a
        search finds would favour a team on a symmetric map.
        """
        forks, states = self._forks(spot, goal), [-1]
        while before := forks.get(states[-1]):
            way, lot = divmod(lot * len(before), 1)
            states.append(before[int(way)])
        return tuple(states[1:])

    def _find_forks(self, spot: int | _OnFloor, goal: int) -> dict[int, list[int]]:
        """The predecessors of each state on any shortest walk. Those of -1 are the walks' ends."""
        ends = Places.join([self._on_floor(spot).place, self._places[goal]])
        query = self._pathfinder.query(ends)
        back = query if self._pathfinder.is_two_way else self._pathfinder.query(ends, backward=True)
        tree, count = search(query.graph, query.added[:1]), len(query.graph.points)
        last = np.arange(query.added[1], len(tree.cost), count)
        tie = NOISE * tree.cost[last].min()
        last = last[tree.cost[last] <= tree.cost[last].min() + tie]
        forks = defaultdict(list, {-1: last.tolist()})
        steps = tied_steps(back.graph, tree, last, tie)
        for tail, head in zip(steps.tails.tolist(), steps.heads.tolist(), strict=True):
            forks[head].append(tail)
        return forks

    def _time_walk(self, spot: int | _OnFloor, goal: int, bends: tuple[int, ...]) -> _Timed:
        """The walk through some bends, found on only those vertices of the visibility graph."""
        start, vertices = self._on_floor(spot), self._pathfinder.vertices.points
        points = np.append(vertices, [start.point, self._places.points[goal]])
        # A link's end that lies on a corner needs the corner too.
        apart = np.abs(vertices[:, None] - points[np.array(bends) % len(points)]).min(axis=1)
        among = apart <= NEAR * self._pathfinder.mesh.topology.eps
        walk = self._pathfinder.walk(start.place, self._places[goal], among)
        assert walk is not None
        lengths = np.append(0, self._step_lengths(walk).cumsum())
        return _Timed(walk.places, walk.linked, start.delay + lengths / self._speed)

    def _step_lengths(self, walk: Walk) -> Floats:
        """Each step's length. Slow floor, enter costs and links count by the time they take."""
        mesh, links, places = self._pathfinder.mesh, self._pathfinder.given_links, walk.places
        lengths, on_foot = np.zeros(len(walk.linked)), np.flatnonzero(~walk.linked)
        lengths[on_foot] = surface_lengths(mesh, places[on_foot], places[on_foot + 1])
        lengths /= mesh.speeds[places.triangles[:-1]]
        for step in np.flatnonzero(walk.linked):
            ends = places.positions[step : step + 2]
            is_end = (links.ends.positions[:, None] == ends).all(axis=2)
            taken = links.only(is_end[links.tails, 0] & is_end[links.heads, 1])
            if not len(taken):
                both_ways = with_enter_costs(mesh, Links.seams(places[step], places[step + 1]))
                taken = both_ways.only(both_ways.tails == 0)
            lengths[step] = taken.lengths.min()
        return lengths

    def _trail(self, spot: int | _OnFloor, goal: int, bends: tuple[int, ...]) -> Floats:
        walk, start = self._timed(spot, goal, bends), self._on_floor(spot)
        corners = np.column_stack([walk.times, walk.places.positions])
        return np.vstack([[0, *start.seen_at], corners]) if start.delay else corners

    def _find_stop(
        self, spot: int | _OnFloor, goal: int, bends: tuple[int, ...], elapsed: float
    ) -> _OnFloor:
        """Where an actor is after `elapsed` seconds of a walk, or the end of the link it is on."""
        places, linked, times = self._timed(spot, goal, bends)
        ahead = min(int(np.searchsorted(times, elapsed * (1 - NOISE))), len(times) - 1)
        if times[ahead] <= elapsed * (1 + NOISE):
            return _OnFloor.at(places[ahead])
        if ahead == 0 or linked[ahead - 1]:
            when, *axes = self._trail(spot, goal, bends).T
            return _OnFloor.at(places[ahead])._replace(
                delay=float(times[ahead] - elapsed),
                seen_at=tuple(float(np.interp(elapsed, when, axis)) for axis in axes),
            )
        share = (elapsed - times[ahead - 1]) / (times[ahead] - times[ahead - 1])
        return _OnFloor.at(self._along(places[ahead - 1], places[ahead], share))

    def _along(self, start: Places, end: Places, share: float) -> Places:
        """The place a share of the way along a straight step, measured up and down its slopes."""
        mesh = self._pathfinder.mesh
        pieces = trace(mesh, start, end)
        begins, ends = (places_along(mesh, start, end, pieces, at) for at in pieces[2:])
        walked = np.linalg.norm(ends.positions - begins.positions, axis=1).cumsum()
        at = np.interp(share * walked[-1], np.append(0, walked), np.append(0, pieces.end))
        on_each = places_along(mesh, start, end, pieces, np.full(len(walked), at))
        return on_each[np.searchsorted(walked, share * walked[-1])]
