"""How much value each team passes on its ways from front to front."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np

from gamespace.arrays import Floats
from gamespace.checks.framework.drawing import Drawing
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.margin import Margin
from gamespace.checks.framework.measurement import Measurement
from gamespace.checks.framework.registry import Skip, check
from gamespace.checks.framework.sentence import Cell
from gamespace.checks.framework.standings import Standings
from gamespace.checks.measures.ganks.beside import walks_from_paths
from gamespace.checks.measures.ganks.gaps import gradual_leads
from gamespace.checks.measures.ganks.paths import GankPath, find_ganks, gank_paths_of, path_weights
from gamespace.checks.measures.ganks.settings import (
    SharedGankSettings,
    gank_rules,
    require_differences,
)
from gamespace.checks.measures.symmetry.counterparts import resource_counterparts
from gamespace.checks.measures.symmetry.layout import landmarks
from gamespace.checks.measures.terms import fronts, names_of, resources, values_of
from gamespace.checks.reasons.only_break import only_break
from gamespace.mapfile.fields import Positive
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.phrases import number
from gamespace.units import Quantity, Unit

BESIDE = 0.10  # the default `beside`, as a share of the floor's diagonal
_LEAST_SHARE = 0.1  # of the gap: a resource that adds less is not named


class ObjectiveSettings(SharedGankSettings):
    """The settings of gank_objectives."""

    beside: Positive | None = None
    """A resource within this walk of a path, in map units, is beside it."""


@dataclass(frozen=True, kw_only=True)
class RicherGanks(Finding):
    """One team's gank paths pass a resource more than another's pass its counterpart."""

    is_symptom = True

    passing: tuple[float, float]  # how many of each team's paths

    @property
    def subjects(self) -> set[Hashable]:
        return {(type(self), self.against)}

    @property
    def message(self) -> str:
        own, other = map(_paths_in_words, self.passing)
        return (
            f"{self.favours} passes {self.nodes[0]} on {own} to a gank, "
            f"and {self.against} passes {self.nodes[-1]} on {other}"
        )

    @property
    def advice(self) -> str:
        return (
            f"Move {self.nodes[0]} away from {self.favours}'s gank paths, "
            f"or put as much beside {self.against}'s."
        )


@check(ObjectiveSettings, place=110)
def gank_objectives(case: Case, settings: ObjectiveSettings) -> Measurement:
    """The value beside each gank path, weighted as the path is."""
    require_differences(case)
    nodes, rules, margin = resources(case), gank_rules(case, settings), Margin.of(case, settings)
    beside = settings.beside or BESIDE * case.map.diagonal

    def near(team: str, paths: list[GankPath], extra: Floats) -> Floats:
        """By extra length, path and resource: 1 within a walk of `beside`, and 0 at twice it."""
        away = walks_from_paths(case, team, paths, nodes, 2 * beside)
        # The team that is ahead bears both extra lengths, so no resource comes from out of reach.
        return np.asarray((2 - (away + 2 * extra.clip(min=0)[:, None, None]) / beside).clip(0, 1))

    def total(team: str, paths: list[GankPath], extra: Floats) -> Floats:
        passed = near(team, paths, extra) @ values_of(nodes)
        return np.asarray((path_weights(case, paths, extra) * passed).sum(axis=1, keepdims=True))

    def by_resource(team: str) -> tuple[Floats, Floats]:
        """How many of a team's paths pass each resource, and what it adds to the team's score."""
        paths, none = gank_paths_of(case, team, rules), np.zeros(1)
        shares, passes = np.array([path.share for path in paths]), near(team, paths, none)[0]
        return shares @ passes, path_weights(case, paths, none)[0] @ passes * values_of(nodes)

    ganks = find_ganks(case, rules)
    plain = {team: by_resource(team) for team in case.teams}
    totals = {team: added.sum() for team, (_, added) in plain.items()}
    if not any(totals.values()):
        raise Skip("needs a resource beside a gank path")
    # A lead is set against at least one average resource beside one long path. Otherwise the only
    # resource that is just within reach would make a gap of 100%.
    importance = float(np.mean([front.weight for front in fronts(case)]))
    least = values_of(nodes).mean() * importance / case.map.diagonal

    def lead(one: str, other: str) -> float:
        return gradual_leads(case, rules, margin.length, (one, other), total, least).item()

    standings = Standings.of(totals, lead)

    best, worst = teams = standings.best, standings.worst
    findings = _richer(case, nodes, standings, plain[best], plain[worst]) if standings.gap else []
    reason = only_break(case, standings, settings.tolerance, landmarks(case))
    findings = [replace(one, reason=reason) for one in findings]
    rows: list[list[Cell]] = [
        [
            " / ".join(one.nodes),
            *map(_paths_in_words, one.passing),
            f"{one.size.amount / standings.gap:.0%}",
        ]
        for one in findings
    ]
    return Measurement.comparing(
        standings,
        standings.sentence(
            "{best}'s value along its gank paths is {gap} better than {worst}'s",
            "no team's gank paths pass clearly more value"
            if standings.are_far_apart
            else "the value along the gank paths is {about}the same for {all} teams",
            Unit.VALUE,
        ),
        findings,
        table=[["resource", best, worst, "share of gap"], *rows],
        drawing=Drawing(
            [path.line(case) for team in teams for path in ganks.paths[team]], ganks.defenses
        ),
    )


def _richer(
    case: Case,
    nodes: list[Node],
    standings: Standings,
    own: tuple[Floats, Floats],
    other: tuple[Floats, Floats],
) -> list[RicherGanks]:
    """The resources that add most to the gap, each with its counterpart."""
    partners = resource_counterparts(case, nodes, standings.best, standings.worst)
    leads = (own[1] - other[1][partners]).clip(min=0)
    shares = leads / leads.sum()
    return [
        RicherGanks(
            size=Quantity(shares[at] * standings.gap, Unit.SHARE),
            nodes=names_of([nodes[at], nodes[partners[at]]]),
            favours=standings.best,
            against=standings.worst,
            passing=(own[0][at], other[0][partners[at]]),
        )
        for at in np.argsort(-shares.round(9), kind="stable")
        if shares[at] >= min(_LEAST_SHARE, shares.max())
    ]


def _paths_in_words(count: float) -> str:
    return "1 path" if round(count, 1) == 1 else f"{number(round(count, 1))} paths"
