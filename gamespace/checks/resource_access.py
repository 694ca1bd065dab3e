"""How near each team is to the resources, weighted by their value."""

from dataclasses import dataclass, replace

import numpy as np

from gamespace.arrays import Bools, Floats
from gamespace.checks.framework.drawing import Drawing, Ring
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.measurement import Measurement, Standings
from gamespace.checks.framework.registry import check
from gamespace.checks.measures import blame
from gamespace.checks.measures.leads import NearerResource, unanswered
from gamespace.checks.measures.races import at_home
from gamespace.checks.measures.terms import (
    from_bases,
    names_of,
    resources,
    spot,
    values_of,
    walk_from_base,
)
from gamespace.mapfile.fields import NotNegative
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.case import Case
from gamespace.phrases import listed
from gamespace.units import Quantity, Unit


class AccessSettings(CheckSettings):
    near: NotNegative | None = None


@dataclass(frozen=True, kw_only=True)
class ValueAtBase(Finding):
    """Resources right at a base for which another base has nothing as good."""

    @property
    def advice(self) -> str:
        return f"Give each base the same value beside it: see {listed(self.nodes)}."


@check(AccessSettings, place=10)
def resource_access(case: Case, settings: AccessSettings) -> Measurement:
    """Each team's sum of value / walk from its base. What lies at a base is compared apart."""
    nodes = resources(case)
    worth, walks = values_of(nodes), from_bases(case, nodes)
    home = at_home(case, walks, settings.near)
    counts = ~np.any(list(home.values()), axis=0)
    scores = {team: worth * counts / np.where(counts, walks[team], 1) for team in case.teams}
    access = Standings.of({team: scores[team].sum() for team in case.teams})
    at_base = Standings.of({team: worth[home[team]].sum() for team in case.teams})
    found = (
        _at_base(case, at_base, walks, home)
        if at_base.gap > access.gap
        else _away(case, access, walks, scores)
    )
    return replace(found, values=access.values, details={"value_at_base": at_base.values})


def _at_base(
    case: Case, at_base: Standings, walks: dict[str, Floats], home: dict[str, Bools]
) -> Measurement:
    nodes, best, worst = resources(case), at_base.best, at_base.worst
    odd = [
        nodes[at]
        for teams in ((best, worst), (worst, best))
        for at in unanswered(values_of(nodes), walks, home, teams, case.map.resolution)
    ]
    size = Quantity(at_base.values[best] - at_base.values[worst], Unit.VALUE)
    return Measurement.comparing(
        at_base,
        at_base.sentence(
            "{best} has {most} in value right at its base and {worst} {least}, a gap of {gap}",
            "",
            Unit.VALUE,
        ),
        [ValueAtBase(size=size, nodes=names_of(odd), favours=best, against=worst)],
        drawing=Drawing(rings=[Ring(spot(case, node), is_fault=True) for node in odd]),
    )


def _away(
    case: Case, access: Standings, walks: dict[str, Floats], scores: dict[str, Floats]
) -> Measurement:
    nodes, best, worst = resources(case), access.best, access.worst
    kinds = blame.alike(values_of(nodes))
    pairs = blame.culprits(kinds, scores[best], scores[worst]) if access.gap else []
    findings = [
        NearerResource(
            size=case.travel(walks[worst][pair.worse] - walks[best][pair.better]),
            nodes=pair.names(nodes),
            favours=best,
            against=worst,
            near=nodes[pair.better].name,
            far=nodes[pair.worse].name,
        )
        for pair in pairs
    ]
    lines = [
        line
        for pair in pairs[:3]
        for team, at in ((best, pair.better), (worst, pair.worse))
        for line in walk_from_base(case, team, nodes[at])
    ]
    return Measurement.comparing(
        access,
        access.plain_sentence("access"),
        findings,
        table=blame.table(pairs, nodes, {best: walks[best], worst: walks[worst]}, case.travel),
        drawing=Drawing(lines),
    )
