"""How near each team is to the resources, weighted by their value."""

from dataclasses import replace

import numpy as np

from gamespace.arrays import Floats
from gamespace.checks.framework.drawing import Drawing
from gamespace.checks.framework.margin import Margin, lined_up, span, within_margin
from gamespace.checks.framework.measurement import Measurement
from gamespace.checks.framework.registry import check
from gamespace.checks.framework.standings import NOISE, Standings
from gamespace.checks.measures.terms import (
    HOME,
    away_from_bases,
    from_bases,
    near_length,
    reachable_resources,
    values_of,
)
from gamespace.checks.reasons.resource_findings import findings_lines, findings_table
from gamespace.checks.reasons.sides import resource_findings
from gamespace.mapfile.fields import NotNegative
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.case import Case


class AccessSettings(CheckSettings):
    """The settings of resource_access."""

    near: NotNegative | None = None
    """The walk in map units within which a resource is at a base; 1% of the diagonal if unset."""


@check(AccessSettings, place=10)
def resource_access(case: Case, settings: AccessSettings) -> Measurement:
    """Each team's sum of value / walk from its base."""
    nodes, margin = reachable_resources(case), Margin.of(case, settings)
    worth, walks = values_of(nodes), from_bases(case, nodes)
    near = max(near_length(case, settings.near), margin.rounding)
    shortest = max(near, margin.shortest_walk)
    away = worth * away_from_bases(walks, near)
    # However fine the margin, what lies at a base weighs no more than at the base's edge.
    weights = away + (worth - away) * min(shortest / (HOME * span(case)), 1)

    def nearness(walk: Floats) -> Floats:
        return np.asarray(1 / walk.clip(min=shortest))

    def bonus(walk: Floats) -> Floats:
        """Tells apart the walks that all count as `shortest`. What both teams get is taken off."""
        return np.asarray((shortest - walk.clip(near, shortest)) / (2 * shortest**2))

    scores = {team: weights * (nearness(walk) + bonus(walk)) for team, walk in walks.items()}

    def sums(one: str, other: str, weights: Floats) -> list[float]:
        """Two teams' scores, once the walks to counterparts are drawn together by the margin."""
        own, theirs, slices = lined_up((walks[one], walks[other]), (weights, weights))
        close = within_margin(margin, walks[one][own], walks[other][theirs])
        shared = bonus(np.maximum(*close))
        return [float(slices @ (nearness(walk) + bonus(walk) - shared)) for walk in close]

    def lead(one: str, other: str) -> float:
        better, worse = sums(one, other, weights)
        better_away, worse_away = sums(one, other, away)
        # Equal value at the bases must not water down a lead in the rest.
        lead_away = min(better - worse, better_away - worse_away)
        undiluted = lead_away / better_away if better_away else 0
        return max(1 - worse / better, undiluted)

    at_every_base = min((weights - away) @ nearness(walk) for walk in walks.values())
    at_every_base += min(weights @ bonus(walk) for walk in walks.values())
    access = Standings.of({team: scores[team].sum() - at_every_base for team in case.teams}, lead)

    findings = resource_findings(case, nodes, access, scores, settings)
    is_at = {team: walk <= near * (1 + NOISE) for team, walk in walks.items()}
    is_away = ~np.any(list(is_at.values()), axis=0)
    values = {team: float(worth[is_away] @ (1 / walks[team][is_away])) for team in case.teams}
    return Measurement.comparing(
        access,
        replace(access, values=values).plain_sentence("access", with_finding=True),
        findings,
        is_timed=True,
        values=values,
        table=findings_table(access, findings),
        details={"value_at_base": {team: float(worth[is_at[team]].sum()) for team in case.teams}},
        drawing=Drawing(findings_lines(case, findings)),
    )
