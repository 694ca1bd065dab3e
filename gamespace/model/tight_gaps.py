"""Finds the gap that is too narrow for an agent."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats, as_xy
from gamespace.model.agent import Agent
from gamespace.navmesh import Places, Walk, project
from gamespace.navmesh.chokepoints import Passages, find_passages, widened
from gamespace.navmesh.mesh import dot
from gamespace.progress import announce

Party = tuple[Agent, list[int]]
"""An agent, and the nodes that it may start from."""


@dataclass(frozen=True)
class TightGap:
    """A chokepoint that is narrower than the agent."""

    ends: Floats  # two positions, each on a wall
    width: float  # in the map's units


def find_tight_gap(agent: Agent, starts: list[int], goal: int) -> TightGap | None:
    """The narrowest point of the widest way between nodes, if a thinner agent would get through."""

    def ways(parties: list[Party]) -> list[Walk] | None:
        walk = _walk(parties[0], parties[0][0].nodes[goal])
        return None if walk is None else [walk]

    return _search([(agent, starts)], ways, [goal])


def find_meeting_gap(one: Party, other: Party) -> TightGap | None:
    """The gap that keeps two agents apart, if thinner ones would meet.

    They may meet anywhere, since a gate can bar each one from the other's home.
    """

    def ways(parties: list[Party]) -> list[Walk] | None:
        shared = np.flatnonzero(shared_floor(*parties))[:1]
        if not len(shared):
            return None
        mesh = parties[0][0].mesh
        place = project(mesh, mesh.points[mesh.triangles[shared]].mean(axis=1), shared)
        return [walk for party in parties if (walk := _walk(party, place))]

    return _search([one, other], ways, [])


def shared_floor(*parties: Party) -> Bools:
    """The triangles that all of some equally wide agents reach."""
    reached = [agent.reached(starts) for agent, starts in parties]
    return np.asarray(np.all(reached, axis=0))


def _search(
    parties: list[Party], ways: Callable[[list[Party]], list[Walk] | None], goals: list[int]
) -> TightGap | None:
    """Finds the widest agents that have `ways`, by bisection over the narrow passages' widths.

    Returns the narrowest gap on their walks, or round a start or goal on which they cannot stand.
    """

    def attempt(radius: float) -> list[Walk] | None:
        return ways([(agent.with_radius(radius), starts) for agent, starts in parties])

    radius = parties[0][0].profile.movement.radius
    walks = attempt(0.0) if radius else None
    if walks is None:
        return None
    announce("Looking for the gap that is too narrow")
    narrow = [find_passages(agent.bare, 2 * radius) for agent, _ in parties]
    narrow = [found[found.is_clear] for found in narrow]
    # A baked floor keeps a little way off the walls, even for an agent of no width.
    inset = parties[0][0].profile.bare.inset
    shares = (np.concatenate([found.widths for found in narrow]) + 2 * inset) / radius
    shares = np.unique(shares.round(9))
    # An agent exactly as wide as a door fits through it.
    widths = radius * shares[shares < 2 * (1 - 1e-6)]
    # The widest agent that gets through fits `widths[fits]`, and not `widths[too_wide]`.
    fits, too_wide = -1, len(widths)
    while too_wide - fits > 1:
        trial = (fits + too_wide) // 2
        if wider := attempt(widths[trial] / 2 * 0.999):
            fits, walks = trial, wider
        else:
            too_wide = trial
    gaps = [_narrowest_crossed(*pair, radius) for pair in zip(narrow, walks, strict=False)]
    gaps += [_across(agent, [*starts, *goals]) for agent, starts in parties]
    real = (TightGap(widened(p.ends[None], inset)[0], p.width + 2 * inset) for p in gaps if p)
    tight = (gap for gap in real if gap.width < 2 * radius * (1 - 1e-6))
    return min(tight, key=lambda gap: round(gap.width / radius, 9), default=None)


def _walk(party: Party, goal: Places) -> Walk | None:
    """The walk to a place from the nearest of a party's starts."""
    agent, starts = party
    homes = agent.nodes[starts]
    lengths = agent.pathfinder.distances(homes, goal)[:, 0]
    return agent.pathfinder.walk(homes[lengths.argmin()], goal) if lengths.min() < np.inf else None


def _narrowest_crossed(narrow: Passages, walk: Walk, height_tolerance: float) -> TightGap | None:
    """The narrowest of some passages that a walk goes through.

    A passage that is over `height_tolerance` above or below the walk is on another storey.
    """
    positions = walk.places.positions
    steps = np.stack([positions[:-1], positions[1:]], axis=1)[~walk.linked]
    spans = narrow.lines
    ways, lines = (np.asarray(shapely.linestrings(ends[..., :2])) for ends in (steps, spans))
    passage, step = np.nonzero(shapely.intersects(lines[:, None], ways))
    middles = narrow.middles[passage]
    shares = shapely.line_locate_point(ways[step], shapely.points(middles[:, :2]), normalized=True)
    low, high = steps[step, :, 2].T
    crossed = passage[
        np.abs(low + np.nan_to_num(shares) * (high - low) - middles[:, 2]) <= height_tolerance
    ]
    if not len(crossed):
        return None
    least = crossed[narrow.widths[crossed].argmin()]
    return TightGap(spans[least], float(narrow.widths[least]))


def _across(agent: Agent, nodes: Sequence[int]) -> TightGap | None:
    """The gap from wall to wall through a node on which only a thinner agent can stand."""
    mesh, reach = agent.bare, 2 * agent.profile.movement.radius
    spots = agent.with_radius(0.0).nodes
    stuck = [node for node in nodes if spots.found[node] and not agent.nodes.found[node]]
    if not stuck:
        return None
    point, height = spots.points[stuck[0]], spots.heights[stuck[0]]
    walls = mesh.walls[np.abs(mesh.heights[mesh.tails[mesh.walls]] - height) <= reach]
    if not len(walls):
        return None
    tails, vectors = mesh.points[mesh.tails[walls]], mesh.vectors[walls]
    feet = tails + vectors * (dot(point - tails, vectors) / dot(vectors, vectors)).clip(0, 1)
    nearest = np.abs(feet - point).argmin()
    foot, noise = feet[nearest], 1e-6 * reach
    away = point - foot if abs(point - foot) > noise else 1j * vectors[nearest]
    away /= abs(away)
    ray = shapely.LineString(as_xy(foot + away * np.array([noise, reach])))
    edges = shapely.linestrings(np.stack([as_xy(tails), as_xy(tails + vectors)], axis=1))
    hits = shapely.get_coordinates(shapely.intersection(ray, edges)) @ np.array([1, 1j])
    if not len(hits):
        return None
    far = hits[np.abs(hits - foot).argmin()]
    return TightGap(np.c_[as_xy(np.array([foot, far])), [height] * 2], float(abs(far - foot)))
