"""The walks that became longer or shorter, and the resources that changed hands."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from gamespace.checks.framework.margin import Margin
from gamespace.checks.measures.races import Races
from gamespace.checks.measures.terms import from_base, names_of
from gamespace.checks.resource_priority import PrioritySettings
from gamespace.model.case import Case

_SLIGHT = 1e-4  # the share by which a walk may change unreported


@dataclass(frozen=True)
class WalkChange:
    """A team's walk from its nearest base to a node, or between two nodes such as fronts."""

    team: str | None  # None on a map with only spawns
    start: str | None  # None for the base
    goal: str
    before: float  # in the map's units; inf where there is no way
    after: float
    seconds_before: float | None  # None where the profile has no speed
    seconds_after: float | None
    movement: str
    variant: str | None

    @property
    def longer_by(self) -> float:
        """In the map's units. It is negative if the walk became shorter."""
        return self.after - self.before

    @property
    def slower_by(self) -> float | None:
        """In seconds, or None unless both maps give a speed."""
        if self.seconds_before is None or self.seconds_after is None:
            return None
        return self.seconds_after - self.seconds_before


@dataclass(frozen=True)
class Handover:
    """A resource that another team now reaches first. None is a tie, or out of everyone's reach."""

    resource: str
    value: float
    before: str | None
    after: str | None
    movement: str
    variant: str | None
    matchup: list[str] | None


def walk_changes(old: Case, new: Case) -> Iterator[WalkChange]:
    """The walks that changed in length or time, for the teams and nodes that both maps have."""
    speeds = [case.profile.movement.speed for case in (old, new)]
    is_retimed = all(speeds) and speeds[0] != speeds[1]
    # A bake moves a little when anything in the level does.
    noise = max(case.map.resolution / 2 if case.map.level.is_baked else 0 for case in (old, new))
    same = partial(math.isclose, rel_tol=_SLIGHT, abs_tol=noise)
    for team in (team for team in new.sides if team in old.sides):
        before, after = _walks(old, team), _walks(new, team)
        for start, goal in (ends for ends in after if ends in before):
            was, now = before[start, goal], after[start, goal]
            if same(was, now) and not (is_retimed and 0 < now < math.inf):
                continue
            # One line is enough for a walk that is alike in both directions.
            back = goal, start or ""
            is_way_back = start is not None and start > goal and back in before and back in after
            if is_way_back and same(was, before[back]) and same(now, after[back]):
                continue
            took, takes = (
                length / speed if speed else None
                for length, speed in zip((was, now), speeds, strict=True)
            )
            yield WalkChange(
                team, start, goal, was, now, took, takes, new.movement, new.map.variant_name
            )


def handovers(old: Case, new: Case) -> Iterator[Handover]:
    """The resources that changed hands, in the matchups that both maps have."""
    earlier = {frozenset(case.matchup or ()): case for case in old.matchups()}
    for case in new.matchups():
        if (was := earlier.get(frozenset(case.matchup or ()))) is None:
            continue
        before = _first_to(was)
        for name, team in _first_to(case).items():
            if name in before and before[name] != team:
                where = new.movement, new.map.variant_name, case.matchup
                yield Handover(name, new.nodes[name].value, before[name], team, *where)


def _walks(case: Case, team: str | None) -> dict[tuple[str | None, str], float]:
    """The lengths of a team's walks, by start and goal. A start of None is its nearest base.

    With no teams, each spawn is a start of its own.
    """
    nodes, walks = list(case.nodes.values()), dict[tuple[str | None, str], float]()
    if team is None:
        starts, goals = case.spawns, case.goals or case.spawns
    else:
        starts = goals = [node for node in nodes if node.is_front or node.is_objective]
        lengths = from_base(case, team, nodes).tolist()
        walks = {(None, node.name): length for node, length in zip(nodes, lengths, strict=True)}
    for start in starts:
        row = case.agent(team).distances_from([start.index])[0]
        walks |= {(start.name, end.name): float(row[end.index]) for end in goals if end != start}
    return walks


def _first_to(case: Case) -> dict[str, str | None]:
    """The team that is first to each resource, as resource_priority judges even when it is off."""
    nodes = [node for node in case.nodes.values() if node.is_resource]
    if not nodes or len(case.teams) < 2:
        return {}
    settings = PrioritySettings.model_validate(case.map.file.checks.get("resource_priority", {}))
    races = Races.to(case, nodes, Margin.of(case, settings), settings.tie)
    return dict(zip(names_of(nodes), races.winners, strict=True))
