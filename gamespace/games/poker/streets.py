"""One side's routes: a graph with a leg from each place to each other, at its speed there."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import csgraph_from_dense, dijkstra

from gamespace.arrays import Floats
from gamespace.games.board import Board
from gamespace.model import queries

Point = tuple[float, ...]


class Spot(NamedTuple):
    """At the place `behind`, or on the leg from there to `ahead`."""

    behind: int
    ahead: int
    share: float = 0.0  # of the leg that is done; only in a table of times
    point: Point | None = None  # only on a map
    delay: float = 0.0  # the seconds until a link or hop comes down at that point
    goal: int | None = None  # where the route that it is on ends


def at_place(place: int) -> Spot:
    return Spot(place, place)


class Streets:
    """The legs between the places, and the seconds that each takes one side.

    Places are indices into `places`. In a table of times, a leg's length is its time.
    """

    def __init__(
        self, board: Board, team: str | None, places: list[str], lengths: Floats, speeds: Floats
    ) -> None:
        self.places, self._case, self._team = places, board.case, team
        self._speeds, self._legs = speeds, lengths / speeds
        self._reversed = csgraph_from_dense(self._legs.T, null_value=np.inf)
        self._towards: dict[int, tuple[Floats, Sequence[int]]] = {}

    def times(self, spot: Spot, goals: Sequence[int]) -> list[float]:
        """The seconds to each goal by the quickest route, or inf if there is none."""
        first = self._first_legs(spot)
        return [float(self._totals(spot, first, goal).min()) for goal in goals]

    def route(self, spot: Spot, goal: int) -> list[tuple[int, float]]:
        """The places on the quickest route, the goal last, and when each is reached."""
        rest, onward = self._tree(goal)
        totals = self._totals(spot, self._first_legs(spot), goal)
        # Of equally quick routes, the one whose first leg goes furthest.
        stops = [int(np.where(totals <= totals.min() * (1 + 1e-12), rest, np.inf).argmin())]
        while stops[-1] != goal:
            stops.append(int(onward[stops[-1]]))
        return [(stop, float(totals[stops[0]] - rest[stop])) for stop in stops]

    def advance(self, spot: Spot, goal: int, seconds: float) -> tuple[Spot, list[Point]]:
        """Where so many seconds on the way to a goal end, and on a map the points passed."""
        trail: list[Point] = []
        times = [(spot.behind, 0.0), *self.route(spot, goal)]
        for (_, leaving), (stop, arriving) in pairwise(times):
            if seconds <= leaving < arriving:
                break
            move = self._along_walk if self._case else self._along_leg
            spot, points = move(spot, stop, seconds - leaving, arriving - leaving)
            trail += points
            if seconds < arriving:
                break
            spot = at_place(stop)
        return spot._replace(goal=goal), trail

    def _totals(self, spot: Spot, first: Floats, goal: int) -> Floats:
        """The time to a goal by way of each place. A side that keeps its goal keeps to its leg."""
        totals = first + self._tree(goal)[0]
        if spot.goal == goal and spot.behind != spot.ahead:
            totals[np.arange(len(totals)) != spot.ahead] = np.inf
        return totals

    def _tree(self, goal: int) -> tuple[Floats, Sequence[int]]:
        """For each place, the time to a goal and the next place on the way: Dijkstra's search."""
        if goal not in self._towards:
            times, onward = dijkstra(self._reversed, indices=[goal], return_predecessors=True)
            self._towards[goal] = times[0], onward[0].tolist()
        return self._towards[goal]

    def _first_legs(self, spot: Spot) -> Floats:
        """The seconds from a spot straight to each place, by way of no other."""
        behind, ahead = spot.behind, spot.ahead
        if behind == ahead:
            return np.asarray(self._legs[behind])
        if self._case and spot.point:
            lengths = queries.distances(
                self._case, self._team, sources=[spot.point], targets=self.places
            )
            speeds = self._speeds[behind].copy()
            speeds[behind] = speeds[ahead]
            return np.asarray(spot.delay + lengths[0] / speeds)
        # A table knows nothing of the ground between places, so one goes on or turns back.
        times = np.full(len(self.places), np.inf)
        times[ahead] = (1 - spot.share) * self._legs[behind, ahead]
        times[behind] = spot.share * self._legs[ahead, behind]
        return times

    def _along_leg(
        self, spot: Spot, stop: int, seconds: float, whole: float
    ) -> tuple[Spot, list[Point]]:
        """In a table, the spot after `seconds` of the `whole` time that it takes to a stop."""
        if seconds >= whole:
            return at_place(stop), []
        start, done = (
            (spot.ahead, 1 - spot.share) if stop == spot.behind else (spot.behind, spot.share)
        )
        return Spot(start, stop, done + (1 - done) * seconds / whole), []

    def _along_walk(
        self, spot: Spot, stop: int, seconds: float, whole: float
    ) -> tuple[Spot, list[Point]]:
        """On a map, the spot after `seconds` of the `whole` time to a stop, and its trail."""
        case, start = self._case, spot.point or self.places[spot.behind]
        assert case is not None
        behind = spot.ahead if stop == spot.behind else spot.behind
        if seconds < spot.delay:
            return Spot(behind, stop, point=spot.point, delay=spot.delay - seconds), []
        agent = case.agent(self._team)
        ends = queries.places(case, [start, self.places[stop]], agent)
        walk = agent.pathfinder.walk(ends[0], ends[1])
        assert walk is not None
        route = queries.as_route(case, walk.draped(agent.mesh), [])
        if seconds >= whole:
            return at_place(stop), route.points
        # Slow ground and links take other times than their lengths suggest.
        lengths = queries.distances(case, self._team, sources=[start], targets=route.points)[0]
        lengths = np.r_[0, lengths[1:-1], route.length]
        lengths = np.minimum.accumulate(lengths[::-1])[::-1]  # so that they never fall
        times = np.interp(lengths, [0, route.length], [spot.delay, whole])
        at = int(times.searchsorted(seconds, side="right")) - 1
        last, following = np.array(route.points[at : at + 2])
        is_jump = at in route.jumps
        share = 1 if is_jump else (seconds - times[at]) / (times[at + 1] - times[at])
        point = tuple((last + share * (following - last)).tolist())
        delay = float(times[at + 1] - seconds) if is_jump else 0.0
        return Spot(behind, stop, point=point, delay=delay), [*route.points[: at + 1], point]
