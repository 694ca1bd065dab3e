"""When each team gets to each marked node, beside the walk from where its players really spawn.

A run is one life, from a spawn point until the player first comes near the node. The rest of the
way is added as a walk, so that every time is to the node itself.

The fastest run tests the prediction only where players race. Elsewhere they wait and fight on the
way, so each run is also timed as if it had been made at full speed, which leaves only its detour.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from gamespace.arrays import Floats, Ints, as_xy, select, smallest_of_each
from gamespace.model.agent import Agent
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.navmesh import DistanceField
from gamespace.playtest.recording import LONGEST_STEP, Tracks
from gamespace.playtest.spots import Spots
from gamespace.playtest.steps import Steps, is_gap

NEAR = 1.0  # seconds of walking from a node, within which a player has come to it
EARLY = 1.0  # seconds by which a player must beat the walk for it to count


@dataclass(frozen=True)
class Arrival:
    """One team's times to one node, in seconds from the start of a life."""

    team: str | None
    node: str
    predicted: float  # the shortest walk from where the fastest run began; inf if there is none
    observed: float  # the fastest run
    usual: float  # the median run
    detour: float  # the least by which any run's way, at full speed, was longer than its prediction
    runs: int
    early_runs: int  # those that beat the walk from their own spawn point by more than EARLY


class _Runs(NamedTuple):
    """Runs to one node, with times in seconds."""

    taken: Floats
    predicted: Floats  # from the run's own spawn point
    waited: Floats  # what it lost by standing, or by moving below full speed
    players: Ints  # as in `Tracks`
    born: Floats  # from the round's start
    usual_seconds: Floats  # between its positions


class _Approach:
    """One agent's walks to one node, in seconds."""

    def __init__(
        self, agent: Agent, node: Node, spots: Spots, tree: KDTree, speed: float, step: float
    ) -> None:
        """`tree` holds the spots in plan view, and `step` is the most seconds between positions."""
        self._places, self._speed = spots.standing(agent), speed
        goal = agent.nodes[node.index]
        self._field = DistanceField(agent.pathfinder, goal, backward=True)
        self.reach = max(NEAR, node.radius / speed) if node.is_resource and node.radius else NEAR
        """The walk within which a player has come to the node, or can claim it."""
        within_a_step = tree.query_ball_point(as_xy(goal.points)[0], (self.reach + step) * speed)
        self._near = np.array(within_a_step, np.int64)
        self._near_walks = self.walks(self._near)

    def walks(self, spots: Ints) -> Floats:
        """The walk from each of some spots."""
        each, back = np.unique(spots, return_inverse=True)
        return self._field.lengths(self._places[each])[back] / self._speed

    def visits(self, steps: Steps) -> tuple[Ints, Floats]:
        """The positions at which a player has come to the node, and the walk that is left.

        Where positions are far apart, a player may pass the node between two. If the way past it
        fits into that step, the position before counts.
        """
        by_spot = np.full(len(self._places), np.inf)
        by_spot[self._near] = self._near_walks
        left = by_spot[steps.spots]
        passes = steps.follows[1:] & (left[:-1] + left[1:] <= steps.seconds[1:] + self.reach)
        rows = np.flatnonzero((left <= self.reach) | np.append(passes, False))
        return rows, left[rows]


class ArrivalTally:
    """Gathers one team's arrivals, batch by batch."""

    def __init__(
        self, case: Case, team: str | None, agent: Agent, spots: Spots, tracks: Tracks, speed: float
    ) -> None:
        """`speed` is in map units a second."""
        self._team, self._speed, self._spots, self._players = team, speed, spots, tracks.players
        mean_steps = (tracks.last - tracks.first) / (tracks.sizes - 1).clip(min=1)
        step = min(float(mean_steps.max()), LONGEST_STEP)
        tree, self._approaches = KDTree(as_xy(spots.standing(agent).points)), {}
        for node in case.nodes.values():
            is_home = node.is_spawn or (node.is_base and team in (node.team, None))
            if node.is_marked and not is_home and agent.nodes.found[node.index]:
                self._approaches[node.name] = _Approach(agent, node, spots, tree, speed, step)
        self._runs: dict[str, list[_Runs]] = {name: [] for name in self._approaches}

    def add(self, steps: Steps) -> None:
        """Takes the team's own steps."""
        births, lives = np.flatnonzero(steps.is_born), np.cumsum(steps.is_born) - 1
        origins = steps.spots[births]
        is_timed = steps.is_at_spawn[births] & (steps.usual_seconds[births] <= LONGEST_STEP)
        is_timed &= self._spots.places.found[origins]
        waiting = np.cumsum(self._waits(steps))
        # A track's first position may come just after the round's start, with the player under way.
        is_under_way = np.isinf(steps.seconds) & ~is_gap(steps.times, steps.usual_seconds)
        unseen = np.where(is_under_way, steps.times, 0)[births]
        for name, approach in self._approaches.items():
            walks = approach.walks(origins)
            is_run = is_timed & (walks > approach.reach)  # whoever spawns there does not arrive
            rows, left = approach.visits(steps)
            runs, first = np.unique(lives[rows], return_index=True)
            runs, first = runs[is_run[runs]], first[is_run[runs]]
            if len(runs):
                starts, ends = births[runs], rows[first]
                born = steps.times[starts] - unseen[runs]
                own = _Runs(
                    taken=steps.times[ends] - born + left[first],
                    predicted=unseen[runs] + walks[runs],
                    waited=waiting[ends] - waiting[starts],
                    players=self._players[steps.tracks[starts]],
                    born=born,
                    usual_seconds=steps.usual_seconds[starts],
                )
                self._runs[name].append(own)

    def _waits(self, steps: Steps) -> Floats:
        """The seconds by which each step took longer than its straight line at full speed."""
        moves = np.linalg.norm(np.diff(steps.positions, axis=0, prepend=0), axis=1)
        terrain = np.nan_to_num(self._spots.terrain[steps.spots], nan=1)
        spare = steps.seconds - moves / (self._speed * terrain)
        return np.where(steps.is_born, 0, spare.clip(min=0))

    def arrivals(self) -> list[Arrival]:
        """One for each node that somebody got to, the nearest first."""
        found = [self._arrival(name, parts) for name, parts in self._runs.items() if parts]
        return sorted(found, key=lambda arrival: arrival.predicted)

    def _arrival(self, name: str, parts: list[_Runs]) -> Arrival:
        runs = _without_copies(_Runs(*map(np.concatenate, zip(*parts, strict=True))))
        fastest, late = runs.taken.argmin(), runs.taken - runs.predicted
        return Arrival(
            team=self._team,
            node=name,
            predicted=float(runs.predicted[fastest]),
            observed=float(runs.taken[fastest]),
            usual=float(np.median(runs.taken)),
            detour=round(float((late - runs.waited).min()), 6),  # sums differ by batch in last bits
            runs=len(runs.taken),
            early_runs=int((late < -EARLY).sum()),
        )


def _without_copies(runs: _Runs) -> _Runs:
    """One run for each life. Where several files hold it, that of the file with the finest steps.

    Two files may first see a life up to a step apart.
    """
    runs = select(runs, np.lexsort((runs.born, runs.players)))
    is_new = np.diff(runs.players, prepend=-1) != 0
    is_new |= np.diff(runs.born, prepend=0) > runs.usual_seconds
    return select(runs, smallest_of_each(np.cumsum(is_new), runs.usual_seconds))
