"""When each team gets to each marked node, beside the walk from where its players really spawn."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from gamespace.arrays import Floats, Ints, as_xy
from gamespace.model.agent import Agent
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.navmesh import DistanceField
from gamespace.playtest.spots import Spots
from gamespace.playtest.steps import LONGEST_STEP, Steps

NEAR = 0.6  # seconds of walking from a node, within which a player has come to it
EARLY = 1.0  # seconds by which a player must beat the walk for it to count


@dataclass(frozen=True)
class Arrival:
    """One team's times to one node, in seconds from the start of a life."""

    team: str | None
    node: str
    predicted: float  # the shortest walk from any point at which the team spawned; inf if none
    observed: float  # the fastest
    usual: float  # the median
    runs: int  # the lives in which a player got there
    early_runs: int  # those that beat the walk from their own spawn point by more than EARLY


class _Approach:
    """One agent's walks to one node."""

    def __init__(self, agent: Agent, node: Node, spots: Spots, near: Ints, reach: float) -> None:
        """`near` lists the spots that may be within a walk of `reach`."""
        self._places = spots.standing(agent)
        self._field = DistanceField(agent.pathfinder, agent.nodes[node.index], backward=True)
        walks = self.walks(near)
        self.near, self.rest = near[walks <= reach], walks[walks <= reach]

    def walks(self, spots: Ints) -> Floats:
        each, back = np.unique(spots, return_inverse=True)
        return self._field.lengths(self._places[each])[back]


class ArrivalTally:
    """Gathers one team's arrivals, batch by batch.

    A player who comes near a node is given the time to walk the rest of the way, so the result
    does not depend on how near is near.
    """

    def __init__(
        self, case: Case, team: str | None, agent: Agent, spots: Spots, speed: float
    ) -> None:
        self._team, self._speed, self._spots = team, speed, spots
        tree, self._approaches = KDTree(as_xy(spots.standing(agent).points)), {}
        for node in case.nodes.values():
            is_home = node.is_spawn or (node.is_base and team in (node.team, None))
            if node.is_marked and not is_home and agent.nodes.found[node.index]:
                centre = as_xy(agent.nodes[node.index].points)[0]
                near = np.sort(np.array(tree.query_ball_point(centre, NEAR * speed), np.int64))
                self._approaches[node.name] = _Approach(agent, node, spots, near, NEAR * speed)
        self._predicted = dict.fromkeys(self._approaches, np.inf)
        # For each node, rows of the time taken, the time predicted, and whether it is a repeat.
        self._runs = {name: [np.empty((0, 3))] for name in self._approaches}

    def add(self, steps: Steps, covered_until: Floats) -> None:
        """Takes the team's own steps. `covered_until` is that of the recording's tracks."""
        births, lives = np.flatnonzero(steps.is_born), np.cumsum(steps.is_born) - 1
        origins = steps.spots[births]
        counts = steps.is_at_spawn[births] & (steps.usual_seconds[births] <= LONGEST_STEP)
        counts &= self._spots.places.found[origins]
        is_repeat = steps.times[births] <= covered_until[steps.tracks[births]]
        for name, approach in self._approaches.items():
            walks = approach.walks(origins) / self._speed
            # Whoever spawns at a node does not arrive there.
            is_run = counts & (walks > NEAR)
            self._predicted[name] = walks[is_run].min(initial=self._predicted[name])
            rest = np.full(len(self._spots), np.inf)
            rest[approach.near] = approach.rest
            there = np.flatnonzero((rest[steps.spots] < np.inf) & is_run[lives])
            runs, first = np.unique(lives[there], return_index=True)
            taken = steps.times[there[first]] - steps.times[births[runs]]
            taken += rest[steps.spots[there[first]]] / self._speed
            self._runs[name].append(np.column_stack([taken, walks[runs], is_repeat[runs]]))

    def arrivals(self) -> list[Arrival]:
        found = []
        for name, parts in self._runs.items():
            taken, walks, is_repeat = np.concatenate(parts).T
            # A life that two files hold counts once, though either may have its fastest time.
            once = is_repeat == is_repeat.min(initial=1)
            if len(taken):
                times = float(self._predicted[name]), float(taken.min())
                early = int((taken < walks - EARLY)[once].sum())
                usual = float(np.median(taken[once]))
                found.append(Arrival(self._team, name, *times, usual, int(once.sum()), early))
        return sorted(found, key=lambda arrival: arrival.predicted)
