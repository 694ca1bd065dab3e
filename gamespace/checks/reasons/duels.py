"""Finds the pickups that make a duel uneven, by comparing its two spawns as two teams' bases."""

from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.margin import Margin
from gamespace.checks.framework.standings import Standings
from gamespace.checks.measures.symmetry.counterparts import resource_pairing
from gamespace.checks.measures.terms import from_bases, values_of
from gamespace.checks.reasons.resource_findings import BetterPlacedBase
from gamespace.checks.reasons.sides import resource_findings
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.case import Case
from gamespace.model.node import Node


def odd_pickups(
    case: Case, pickups: list[Node], poorer: str, gap: float, settings: CheckSettings
) -> list[Finding]:
    """The pickups or walls that put the `poorer` of two spawns behind by a gap, the largest first.

    There are none if most walks differ because of where a spawn stands.
    """
    duel, shortest = case.as_teams(), Margin.of(case, settings).shortest_walk
    (richer,) = set(duel.teams) - {poorer}
    there, back = (
        resource_pairing(duel, pickups, *order) for order in ((richer, poorer), (poorer, richer))
    )
    if back.is_image.any() and not there.is_image.any():
        return []  # the pickups lie symmetrically, and the richer spawn is in the middle of them
    scores = {
        name: values_of(pickups) / walks.clip(min=shortest)
        for name, walks in from_bases(duel, pickups).items()
    }
    totals = {name: float(own.sum()) for name, own in scores.items()}
    standings = Standings(totals, best=richer, worst=poorer, leads={poorer: gap})
    findings = resource_findings(duel, pickups, standings, scores, settings)
    return [] if any(type(one) is BetterPlacedBase for one in findings) else findings
