"""When each team gets to each marked node, beside the walk from where its players really spawn.

A run is one life, from a spawn point until the player first comes near the node. The rest of the
way is added as a walk, so that every time is to the node itself.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from gamespace.arrays import Bools, Floats, Ints, as_xy, select
from gamespace.model.agent import Agent
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.navmesh import DistanceField
from gamespace.playtest.recording import LONGEST_STEP
from gamespace.playtest.spots import Spots
from gamespace.playtest.steps import Steps, is_gap

NEAR = 1.0  # seconds of walking from a node, within which a player has come to it
EARLY = 1.0  # seconds by which a player must beat the walk for it to count

_MOST_WAITING = 0.1  # the share of its time that a run may lose and still be flat out


@dataclass(frozen=True)
class Arrival:
    """One team's times to one node, in seconds from the start of a life."""

    team: str | None
    node: str
    predicted: float  # the shortest walk from where the fastest run began; inf if there is none
    observed: float  # the fastest run
    waited: float  # what that run lost by standing, or by moving below full speed
    usual: float  # the median run
    runs: int
    early_runs: int  # those that beat the walk from their own spawn point by more than EARLY

    @property
    def is_flat_out(self) -> bool:
        """Whether the fastest run hardly waited. Only then does its time say much about the map."""
        return self.waited <= _MOST_WAITING * self.observed


class _Runs(NamedTuple):
    """Runs to one node, with times in seconds."""

    taken: Floats
    predicted: Floats  # from the run's own spawn point
    waited: Floats
    is_repeat: Bools  # whether another file holds the same life


class _Approach:
    """One agent's walks to one node, in seconds."""

    def __init__(self, agent: Agent, node: Node, spots: Spots, speed: float, near: Ints) -> None:
        """`near` lists the spots from which a step may lead past the node."""
        self._places, self._speed = spots.standing(agent), speed
        self._field = DistanceField(agent.pathfinder, agent.nodes[node.index], backward=True)
        self._near, self._near_walks = near, self.walks(near)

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
        passes = steps.follows[1:] & (left[:-1] + left[1:] <= steps.seconds[1:] + NEAR)
        rows = np.flatnonzero((left <= NEAR) | np.append(passes, False))
        return rows, left[rows]


class ArrivalTally:
    """Gathers one team's arrivals, batch by batch."""

    def __init__(
        self, case: Case, team: str | None, agent: Agent, spots: Spots, speed: float, step: float
    ) -> None:
        """`speed` is in map units a second, and `step` is the usual seconds between positions."""
        self._team, self._speed, self._spots = team, speed, spots
        tree, self._approaches = KDTree(as_xy(spots.standing(agent).points)), {}
        for node in case.nodes.values():
            is_home = node.is_spawn or (node.is_base and team in (node.team, None))
            if node.is_marked and not is_home and agent.nodes.found[node.index]:
                centre = as_xy(agent.nodes[node.index].points)[0]
                near = np.array(tree.query_ball_point(centre, (NEAR + step) * speed), np.int64)
                self._approaches[node.name] = _Approach(agent, node, spots, speed, near)
        self._runs: dict[str, list[_Runs]] = {name: [] for name in self._approaches}

    def add(self, steps: Steps, covered_until: Floats) -> None:
        """Takes the team's own steps. `covered_until` is that of the recording's tracks."""
        births, lives = np.flatnonzero(steps.is_born), np.cumsum(steps.is_born) - 1
        origins = steps.spots[births]
        counts = steps.is_at_spawn[births] & (steps.usual_seconds[births] <= LONGEST_STEP)
        counts &= self._spots.places.found[origins]
        is_repeat = steps.times[births] <= covered_until[steps.tracks[births]]
        waiting = np.cumsum(self._waits(steps))
        # A track's first position may come just after the round's start, with the player under way.
        is_under_way = np.isinf(steps.seconds) & ~is_gap(steps.times, steps.usual_seconds)
        unseen = np.where(is_under_way, steps.times, 0)[births]
        for name, approach in self._approaches.items():
            walks = approach.walks(origins)
            is_run = counts & (walks > NEAR)  # whoever spawns at a node does not arrive there
            rows, left = approach.visits(steps)
            runs, first = np.unique(lives[rows], return_index=True)
            runs, first = runs[is_run[runs]], first[is_run[runs]]
            if len(runs):
                starts, ends = births[runs], rows[first]
                taken = unseen[runs] + steps.times[ends] - steps.times[starts] + left[first]
                predicted, waited = unseen[runs] + walks[runs], waiting[ends] - waiting[starts]
                self._runs[name].append(_Runs(taken, predicted, waited, is_repeat[runs]))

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
        runs = _Runs(*map(np.concatenate, zip(*parts, strict=True)))
        # A life that two files hold counts once, though either may have its fastest time.
        once, fastest = select(runs, runs.is_repeat == runs.is_repeat.min()), runs.taken.argmin()
        return Arrival(
            team=self._team,
            node=name,
            predicted=float(runs.predicted[fastest]),
            observed=float(runs.taken[fastest]),
            waited=round(float(runs.waited[fastest]), 6),
            usual=float(np.median(once.taken)),
            runs=len(once.taken),
            early_runs=int((once.taken < once.predicted - EARLY).sum()),
        )
