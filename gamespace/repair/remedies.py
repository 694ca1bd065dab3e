"""What to propose for each kind of finding. Its size and place give the change that evens it."""

from collections.abc import Iterator, Sequence
from functools import partial, singledispatch
from typing import Any

import numpy as np

from gamespace.arrays import Floats
from gamespace.checks.base_exits import NarrowExits, OnlyOneWalled, TooFewExits
from gamespace.checks.connected import CutOff
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.margin import DEFAULT_SHARE, span
from gamespace.checks.gank_length import ShortGank
from gamespace.checks.measures.exits.widths import find_exits
from gamespace.checks.measures.terms import base_field, bases, from_base, fronts, indices
from gamespace.checks.neutral_distance import NearerFront
from gamespace.checks.reasons.resource_findings import (
    BetterPlacedBase,
    LongerWaysOut,
    NearerResource,
    QuickerResource,
    RicherResource,
)
from gamespace.checks.reasons.run_findings import AttackersFirst, UnevenRun
from gamespace.checks.reasons.spawn_findings import RemoteSpawns, SpawnFinding
from gamespace.checks.resource_overlap import OverlappingClaims
from gamespace.checks.spawn_sight import ExposedBase
from gamespace.checks.spawn_trap import SealedBase
from gamespace.checks.timings import MissedTiming
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.navmesh import Places
from gamespace.repair import walls, ways
from gamespace.repair.cover import cover
from gamespace.repair.nodes import give_figures, move_to_even
from gamespace.repair.step import Proposal, explained
from gamespace.repair.ways import Way

_MOST_GOALS = 8  # whose walks decide where a base or spawn goes
_OVER_THE_LEAST = 1.1  # the aim for a timing with no upper limit, as a factor of its lower one


@singledispatch
def remedies(finding: Finding, case: Case) -> Iterator[Proposal]:
    """The changes that would even out one finding. A sum over the whole map has none."""
    yield from ()


@remedies.register
def _nearer_resource(finding: NearerResource, case: Case) -> Iterator[Proposal]:
    short = _from_home(case, finding.favours, finding.own)
    yield from _evening(short, _from_home(case, finding.against, finding.counterpart))


@remedies.register
def _uneven_run(finding: UnevenRun, case: Case) -> Iterator[Proposal]:
    short, long = (Way(case, run.team, run.start, run.end) for run in (finding.short, finding.long))
    yield from _evening(short, long)


@remedies.register
def _richer_resource(finding: RicherResource, case: Case) -> Iterator[Proposal]:
    yield from _matching(case, finding.own, finding.counterpart, "value")


@remedies.register
def _quicker_resource(finding: QuickerResource, case: Case) -> Iterator[Proposal]:
    yield from _matching(case, finding.own, finding.counterpart, "respawn", "claim_time")


@remedies.register
def _better_placed_base(finding: BetterPlacedBase, case: Case) -> Iterator[Proposal]:
    """Moves either team's base to where its walks to the resources are like the other's."""
    parts = finding.parts[:_MOST_GOALS]
    sides = [
        (finding.against, [part.counterpart for part in parts]),
        (finding.favours, [part.own for part in parts]),
    ]
    for (team, goals), (rival, theirs) in (sides, sides[::-1]):
        miss = partial(_mean_miss, case, team, goals, from_base(case, rival, theirs))
        yield move_to_even(case, _from_home(case, team, goals[0]).start, miss)


@remedies.register
def _longer_ways_out(finding: LongerWaysOut, case: Case) -> Iterator[Proposal]:
    """Opens a way through a wall. Walls are the cause, so no base moves."""
    part = finding.parts[0]
    long = _from_home(case, finding.against, part.counterpart)
    yield ways.break_through(long, _from_home(case, finding.favours, part.own).length)


@remedies.register
def _nearer_front(finding: NearerFront, case: Case) -> Iterator[Proposal]:
    """Moves every front to the middle if they all favour one team, or else this front alone."""
    near, far = (base_field(case, team) for team in (finding.near_team, finding.far_team))

    def lead(places: Places) -> Floats:
        return far.lengths(places) - near.lengths(places)

    leads = from_base(case, finding.far_team, fronts(case))
    leads = leads - from_base(case, finding.near_team, fronts(case))
    if (leads > 0).all():
        yield [step for front in fronts(case) for step in move_to_even(case, front, lead)]
    # Otherwise the fronts on either side offset each other, and this one makes up the difference.
    front = case.node(finding.nodes[0])
    rest = np.delete(leads, fronts(case).index(front)).sum()
    yield move_to_even(case, front, lambda places: lead(places) + rest)


@remedies.register
def _stray_spawns(finding: SpawnFinding, case: Case) -> Iterator[Proposal]:
    """Moves each stray spawn to where its mean walk to the goals is the median of its peers'."""
    strays = [case.node(name) for name in finding.nodes]
    team = finding.against
    peers = [node for node in bases(case, team) if node.name not in finding.nodes]
    goals = (peers if isinstance(finding, RemoteSpawns) else case.goals or peers)[:_MOST_GOALS]
    if peers and all(node.is_base or node.is_spawn for node in strays):

        def walks(places: Places) -> Floats:
            return np.asarray(_walks(case, team, goals, places).mean(axis=0))

        usual = np.median(walks(case.agent(team).nodes[indices(peers)]))
        yield [
            step
            for node in strays
            for step in move_to_even(case, node, lambda places: walks(places) - usual)
        ]


@remedies.register
def _overlapping_claims(finding: OverlappingClaims, case: Case) -> Iterator[Proposal]:
    one, other = map(case.node, finding.nodes)
    for way in (Way(case, None, one, other), Way(case, None, other, one)):
        yield _moving_end(way, way.length + finding.size.amount + DEFAULT_SHARE * span(case))


@remedies.register
def _narrow_exits(finding: NarrowExits, case: Case) -> Iterator[Proposal]:
    if not isinstance(finding, OnlyOneWalled):
        radius = _setting(case, "base_exits", "radius")
        yield _resizing_exits(case, finding.against, radius, finding.size.amount)
        yield _resizing_exits(case, finding.favours, radius, -finding.size.amount)


@remedies.register
def _sealed_base(finding: SealedBase, case: Case) -> Iterator[Proposal]:
    """Widens the exits where the enemies stand, by what the lacking guards would cover."""
    radius = _setting(case, "spawn_trap", "radius") or _setting(case, "base_exits", "radius")
    more = finding.size.amount * _setting(case, "spawn_trap", "reach")
    yield _resizing_exits(case, finding.against, radius, more)
    yield _new_exit(case, finding.against)


@remedies.register
def _too_few_exits(finding: TooFewExits, case: Case) -> Iterator[Proposal]:
    yield _new_exit(case, finding.against)


@remedies.register
def _cut_off(finding: CutOff, case: Case) -> Iterator[Proposal]:
    fault, gap = finding.fault, finding.obstacle.gap
    if gap:  # to three times a player's width, so that nobody has to aim for it
        by = 6 * case.profile.movement.radius - gap.width
        purpose = f"to widen the way to {fault.nodes[-1].name}"
        yield from (walls.widen(case, gap.ends, by, purpose, share) for share in (0.5, 0, 1))
    elif not fault.hangs:
        yield ways.break_through(Way(case, fault.side.team, fault.side.starts[0], fault.nodes[-1]))


@remedies.register
def _exposed_base(finding: ExposedBase, case: Case) -> Iterator[Proposal]:
    reach = finding.size.amount + finding.distance.amount
    yield from cover(case, case.node(finding.nodes[0]), reach)


@remedies.register
def _short_gank(finding: ShortGank, case: Case) -> Iterator[Proposal]:
    way = Way(case, finding.favours, *map(case.node, finding.nodes))
    lacking = finding.size.amount * case.speed
    yield ways.close_door(way)
    yield from ways.extend_walls(way, way.length + lacking)
    wanted = way.length + lacking / 2
    yield _moving_end(way, wanted) + _moving_end(Way(case, way.team, way.end, way.start), wanted)


@remedies.register
def _attackers_first(finding: AttackersFirst, case: Case) -> Iterator[Proposal]:
    site = case.node(finding.nodes[0])
    attack, defence = (_from_home(case, team, site) for team in (finding.favours, finding.against))
    change = defence.length - attack.length + 2 * DEFAULT_SHARE * span(case)
    if change < np.inf:
        yield from ways.changed_by((attack, change), (defence, -change))


@remedies.register
def _missed_timing(finding: MissedTiming, case: Case) -> Iterator[Proposal]:
    """Changes each trip's last leg, to bring the timing to the middle of its range.

    A timing of two trips is the second's time less the first's.
    """
    measured = finding.measured
    legs = [Way(case, team, trip[-2], trip[-1]) for team, trip in measured.trips]
    if measured.miss == np.inf:
        yield from (ways.break_through(leg) for leg in legs if leg.length == np.inf)
        return
    low, high = measured.limits
    aim = (low + high) / 2 if high < np.inf else _OVER_THE_LEAST * low
    change = (aim - measured.seconds) * finding.speed
    yield from ways.changed_by(*zip(legs[::-1], (change, -change), strict=False))
    if len(legs) == 1:
        yield _moving_end(legs[0], legs[0].length + change)
    else:
        yield _moving_shared_end(legs[0], legs[1], legs[1].length - legs[0].length + change)


def _matching(case: Case, one: Node, other: Node, *keys: str) -> Iterator[Proposal]:
    """Gives either of two resources the other's figures."""
    doubt = f"Nothing shows whether {one.name} or {other.name} has the figures that were meant."
    for node, model in ((one, other), (other, one)):
        yield explained(give_figures(case, node, model, keys, f"like {model.name}'s"), doubt=doubt)


def _evening(short: Way, long: Way) -> Iterator[Proposal]:
    """Makes two teams' walks equally long, by moving their ends or else by changing walls."""
    if long.length == np.inf:
        yield ways.break_through(long, short.length)
        return
    if short.end == long.end:
        yield _moving_shared_end(short, long, 0.0)
    else:
        yield _moving_end(long, short.length)
        yield _moving_end(short, long.length)
    lead = long.length - short.length
    yield from ways.changed_by((long, -lead), (short, lead))


def _moving_end(way: Way, wanted: float) -> Proposal:
    """Moves a walk's end to give it the `wanted` length. A base is not moved for that."""
    if way.end.is_base:
        return []
    return move_to_even(way.case, way.end, lambda places: way.fields[0].lengths(places) - wanted)


def _moving_shared_end(one: Way, other: Way, lead: float) -> Proposal:
    """Moves the end of two walks, so that the `other` is longer by `lead`."""

    def miss(places: Places) -> Floats:
        return other.fields[0].lengths(places) - one.fields[0].lengths(places) - lead

    return [] if one.end.is_base else move_to_even(one.case, one.end, miss)


def _setting(case: Case, check_id: str, key: str) -> Any:
    """What the map file gives for one setting of a check, or None."""
    return case.map.file.checks.get(check_id, {}).get(key)


def _resizing_exits(case: Case, team: str | None, radius: float | None, by: float) -> Proposal:
    """Widens a base's exits beyond a radius by a length in all, or narrows them if it is negative.

    Each exit takes a share of the change that is in proportion to its width.
    """
    passages = find_exits(case, radius)[str(team)].cordon.passages
    widths = np.linalg.norm(passages[:, 1] - passages[:, 0], axis=1)
    resize, verb = (walls.widen, "widen") if by > 0 else (walls.narrow, "narrow")
    steps = []
    for passage, width in zip(passages, widths, strict=True):
        if width:
            share = float(abs(by) * width / widths.sum())
            steps += resize(case, passage, share, f"to {verb} {team}'s exit")
    return steps


def _new_exit(case: Case, team: str | None) -> Proposal:
    """Opens a wall on a team's way to a rival's base."""
    rival = next(other for other in case.teams if other != team)
    return ways.break_through(_from_home(case, team, bases(case, rival)[0]))


def _from_home(case: Case, team: str | None, goal: Node) -> Way:
    """A team's walk to a node from its nearest base."""
    return min((Way(case, team, base, goal) for base in bases(case, team)), key=lambda w: w.length)


def _mean_miss(
    case: Case, team: str | None, goals: Sequence[Node], wanted: Floats, places: Places
) -> Floats:
    """How far each place's walks to some goals are from the `wanted` ones, on average."""
    return np.asarray(np.abs(_walks(case, team, goals, places) - wanted[:, None]).mean(axis=0))


def _walks(case: Case, team: str | None, goals: Sequence[Node], places: Places) -> Floats:
    """A team's walk from each goal to each place."""
    return np.array([case.agent(team).field([goal.index]).lengths(places) for goal in goals])
