"""Finds where players get from one place to another faster than any walk allows.

A step joins two positions of one life that are firmly on the floor, and skips any between them.
Most steps are shown to be possible by a straight line along the floor, and most others by a walk
that is already known between places close by. The rest are measured. Those that beat their walk
are then grouped by the link that would explain them.

Players hop onto every crate and off every ledge, and the walk round is always longer. So a jump or
a drop is a short cut only if it also shortens the walk from the spawn of somebody who took it. The
others are minor jumps.
"""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.spatial.distance import cdist

from gamespace.arrays import Bools, Floats, Ints, select
from gamespace.checks.measures.terms import pair_walks
from gamespace.model.agent import Agent
from gamespace.model.case import Case
from gamespace.navmesh import trace
from gamespace.playtest.recording import LONGEST_STEP
from gamespace.playtest.spots import LEDGE, Spots, cube_keys
from gamespace.playtest.steps import Steps

LEAST_SAVING = 1.0  # seconds
MOST_SHORT_CUTS = 50
MOST_FAST_STEPS = 20_000

_PIECE = 0.25  # seconds of walking across the pieces of floor that share their known walks
_MOST_TRIED = 500  # steps that are tried as the link for the others
_MOST_GROUPS = 4 * MOST_SHORT_CUTS  # some turn out to be minor jumps or glitches
_ON_FOOT = 1.1  # times the speed; a step that is no faster makes a link of the default length
_TELEPORT = 2.0  # times the speed; a step that is faster in a straight line was not made on foot


@dataclass(frozen=True)
class ShortCut:
    """A way that the map lacks. A link from `start` to `end`, of `length`, adds it."""

    start: tuple[float, ...]  # in the designer's coordinates
    end: tuple[float, ...]
    saves: float  # the median over its uses, in seconds; inf if the map has no walk at all
    rounds: int
    uses: int
    teams: list[str]  # that were seen to take it
    length: float | None  # in map units; None is the straight line
    is_minor: bool  # a jump or a drop, to a place that its takers reach as soon on foot from spawn
    one_way: bool  # false if players beat the walk in both directions

    @property
    def saving(self) -> str:
        """What it saves, in words."""
        return f"saves {self.saves:.1f} s" if self.saves < np.inf else "no walk leads there"


class _FastSteps(NamedTuple):
    """Steps that beat the shortest walk."""

    origins: Ints  # spots, at which the player's life began
    starts: Ints
    ends: Ints
    seconds: Floats
    saved: Floats
    rounds: Ints
    teams: Ints


class _Link(NamedTuple):
    """A fast step, as the link that may explain others. Lengths are in map units."""

    spots: Ints  # its start and its end
    positions: Floats  # of those
    length: float  # what it would cost: its straight line, or less if the step was quicker
    straight: float

    @property
    def is_teleport(self) -> bool:
        return self.straight > _TELEPORT * self.length

    def reversed(self) -> "_Link":
        return self._replace(spots=self.spots[::-1], positions=self.positions[::-1])


def floor_in_use(case: Case, agent: Agent) -> Bools:
    """The agent's triangles to which a walk leads from some marked node."""
    marked = [node.index for node in case.nodes.values() if node.is_marked]
    return agent.reached(marked) if marked else agent.mesh.in_play


class ShortCutTally:
    """Gathers the fast steps of all who move as one agent does, batch by batch."""

    def __init__(self, case: Case, agent: Agent, spots: Spots, speed: float) -> None:
        self._case, self._agent, self._speed = case, agent, speed
        self._places = places = spots.standing(agent)
        self._is_firm = spots.is_firm & places.found & floor_in_use(case, agent)[places.triangles]
        # How far the agent stands from a recorded position, which is no part of a saving.
        self._slack = np.abs(places.points - spots.places.points) + spots.size / 2
        # The spots of a small piece of floor share the walks of its first spot, their leader. A
        # piece is within one triangle, so they reach that leader in a straight line.
        pieces = np.column_stack([places.triangles, cube_keys(places.positions, _PIECE * speed)])
        _, first, piece = np.unique(pieces, axis=0, return_index=True, return_inverse=True)
        self._leaders = first[piece.ravel()]
        self._to_leader = self._lengths(np.arange(len(spots)), self._leaders)
        self._known: dict[int, float] = {}  # walks between leaders
        no_ints, no_floats = np.empty(0, np.int64), np.empty(0)
        self.fast = _FastSteps(no_ints, no_ints, no_ints, no_floats, no_floats, no_ints, no_ints)

    @property
    def is_full(self) -> bool:
        """Whether it has stopped looking, since so many steps were too fast."""
        return len(self.fast.starts) >= MOST_FAST_STEPS

    def _lengths(self, starts: Ints, ends: Ints) -> Floats:
        """The straight line between spots, as if all of it were on the slower end's terrain."""
        places, speeds = self._places, self._agent.mesh.speeds
        plan = np.abs(places.points[ends] - places.points[starts])
        slower = np.minimum(speeds[places.triangles[starts]], speeds[places.triangles[ends]])
        return np.asarray(np.hypot(plan, places.heights[ends] - places.heights[starts]) / slower)

    def _allowed(self, starts: Ints, ends: Ints, seconds: Floats) -> Floats:
        """The longest walk that each of some steps may stand for without being too fast."""
        slack = self._slack[starts] + self._slack[ends]
        return np.asarray((seconds + LEAST_SAVING) * self._speed + slack)

    def add(self, steps: Steps) -> None:
        """Keeps those of some steps that beat their walk."""
        firm = np.flatnonzero(self._is_firm[steps.spots])
        is_unbroken = np.diff(np.cumsum(~steps.follows)[firm]) == 0
        before, after = firm[:-1][is_unbroken], firm[1:][is_unbroken]
        starts, ends = steps.spots[before], steps.spots[after]
        seconds = steps.times[after] - steps.times[before]
        allowed = self._allowed(starts, ends, seconds)
        is_plain = trace(self._agent.mesh, self._places[starts], self._places[ends]).clear
        doubtful = np.flatnonzero(~is_plain | (self._lengths(starts, ends) > allowed))
        if self.is_full or not len(doubtful):
            return
        doubtful = doubtful[
            self._upper_bounds(starts[doubtful], ends[doubtful]) > allowed[doubtful]
        ]
        doubtful = doubtful[:MOST_FAST_STEPS]
        walks = self._walks(starts[doubtful], ends[doubtful])
        fast, walks = doubtful[walks > allowed[doubtful]], walks[walks > allowed[doubtful]]
        saved, rows = walks / self._speed - seconds[fast], after[fast]
        lives = np.cumsum(steps.is_born)
        origins = steps.spots[firm[np.searchsorted(lives[firm], lives[rows])]]
        ends_and_times = origins, starts[fast], ends[fast], seconds[fast], saved
        new_steps = _FastSteps(*ends_and_times, steps.rounds[rows], steps.teams[rows])
        self.fast = _joined([self.fast, new_steps])

    def _walks(self, starts: Ints, ends: Ints, limit: float = np.inf) -> Floats:
        """The walk from each spot to its own end. A pair that repeats is measured once."""
        count = len(self._places)
        pairs, back = np.unique(starts * count + ends, return_inverse=True)
        places = self._places[pairs // count], self._places[pairs % count]
        return pair_walks(self._agent.pathfinder, *places, limit)[back]

    def _upper_bounds(self, starts: Ints, ends: Ints) -> Floats:
        """The walks between spots by way of their leaders."""
        count = len(self._places)
        keys = self._leaders[starts] * count + self._leaders[ends]
        pairs, back = np.unique(keys, return_inverse=True)
        new = np.array([pair for pair in pairs.tolist() if pair not in self._known], np.int64)
        walks = self._walks(new // count, new % count, (LONGEST_STEP + LEAST_SAVING) * self._speed)
        self._known.update(zip(new.tolist(), walks.tolist(), strict=True))
        known = np.array([self._known[pair] for pair in pairs.tolist()])
        return np.asarray(known[back] + self._to_leader[starts] + self._to_leader[ends])

    def is_minor(self, uses: _FastSteps) -> bool:
        """Whether some steps go up or down a ledge, and shorten nobody's walk from their spawn."""
        heights = self._places.heights
        rise = np.median(np.abs(heights[uses.ends] - heights[uses.starts]))
        if rise <= LEDGE * self._case.profile.storey_height:
            return False
        to_starts, to_ends = (self._walks(uses.origins, to) for to in (uses.starts, uses.ends))
        allowed = self._allowed(uses.starts, uses.ends, uses.seconds)
        return bool((to_ends <= to_starts + allowed).all())

    def best_link(self) -> _Link:
        """The fast step to make a link of.

        The best leaves the steps most time to spare, if they go straight to one of its ends, and
        straight on from the other.
        """
        steps, positions = self.fast, self._places.positions
        starts, ends = positions[steps.starts], positions[steps.ends]
        straight = np.linalg.norm(ends - starts, axis=1)
        lengths = np.minimum(straight, steps.seconds * self._speed)
        tried = np.arange(0, len(starts), len(starts) // _MOST_TRIED + 1)
        spare = self._allowed(steps.starts, steps.ends, steps.seconds) - lengths[tried, None]
        spare -= np.minimum(
            cdist(starts[tried], starts) + cdist(ends[tried], ends),
            cdist(ends[tried], starts) + cdist(starts[tried], ends),
        )
        best = tried[spare.clip(min=0).sum(axis=1).argmax()]
        spots = np.array([steps.starts[best], steps.ends[best]])
        return _Link(spots, positions[spots], float(lengths[best]), float(straight[best]))

    def take_uses(self, link: _Link) -> _FastSteps:
        """Removes and returns the fast steps that beat no walk once a one-way link is added."""
        steps, places = self.fast, self._places
        allowed = self._allowed(steps.starts, steps.ends, steps.seconds) - link.length
        straight = np.linalg.norm(places.positions[steps.starts] - link.positions[0], axis=1)
        straight += np.linalg.norm(places.positions[steps.ends] - link.positions[1], axis=1)
        is_use = (straight <= allowed) & self._is_firm[link.spots].all()
        if len(near := np.flatnonzero(is_use)):
            start, end = (np.full(len(near), spot) for spot in link.spots)
            walks = self._walks(steps.starts[near], start) + self._walks(end, steps.ends[near])
            is_use[near] = walks <= allowed[near]
        self.fast = select(steps, ~is_use)
        return select(steps, is_use)


def short_cuts(
    case: Case, tallies: Collection[ShortCutTally], teams: list[str | None]
) -> Iterator[ShortCut]:
    """Groups the fast steps greedily, each time by the link that explains most of the rest.

    A link takes its uses from every tally, and in both directions, so that it is listed once.
    """
    for _ in range(_MOST_GROUPS):
        if not (busy := [tally for tally in tallies if len(tally.fast.starts)]):
            return
        best = max(busy, key=lambda tally: len(tally.fast.starts)).best_link()
        # One jump through space, which nobody repeats, is a respawn or a glitch.
        least = 2 if best.is_teleport else 1
        directions, parts = [], []
        for link in (best, best.reversed()):
            taken = [(tally, own) for tally in busy if len((own := tally.take_uses(link)).starts)]
            if sum(len(own.starts) for _, own in taken) >= least:
                directions.append(link)
                parts += taken
        if directions:
            uses = _joined(own for _, own in parts)
            start, end = case.map.to_coordinates(directions[0].positions)
            yield ShortCut(
                start=start,
                end=end,
                saves=float(np.median(uses.saved)),
                rounds=len(np.unique(uses.rounds)),
                uses=len(uses.starts),
                teams=[team for at in np.unique(uses.teams) if (team := teams[at])],
                length=best.length if best.straight > _ON_FOOT * best.length else None,
                is_minor=not best.is_teleport and all(tally.is_minor(own) for tally, own in parts),
                one_way=len(directions) == 1,
            )


def _joined(parts: Iterable[_FastSteps]) -> _FastSteps:
    return _FastSteps(*map(np.concatenate, zip(*parts, strict=True)))
