"""How much value each team passes on its ways from front to front."""

from dataclasses import dataclass

import numpy as np

from gamespace.checks.framework.drawing import Drawing
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.measurement import Measurement, Standings
from gamespace.checks.framework.registry import check
from gamespace.checks.gank_paths import SharedGankSettings, ganks_for, require_differences
from gamespace.checks.measures import blame
from gamespace.checks.measures.beside import nearness
from gamespace.checks.measures.terms import resources, values_of
from gamespace.mapfile.fields import Positive
from gamespace.model.case import Case
from gamespace.phrases import listed, number
from gamespace.units import Quantity, Unit

BESIDE = 0.10  # the default `beside`, as a share of the floor's diagonal


class ObjectiveSettings(SharedGankSettings):
    beside: Positive | None = None


@dataclass(frozen=True, kw_only=True)
class RicherGanks(Finding):
    """One team's gank paths pass a resource more than another's pass its counterpart."""

    @property
    def advice(self) -> str:
        return (
            f"Move {listed(self.nodes, 'or')} away from {self.favours}'s gank paths, "
            f"or put as much beside {self.against}'s."
        )


@check(ObjectiveSettings, place=110)
def gank_objectives(case: Case, settings: ObjectiveSettings) -> Measurement:
    """The value beside each gank path, weighted as the path is."""
    require_differences(case)
    nodes, ganks = resources(case), ganks_for(case, settings)
    beside = settings.beside or BESIDE * case.map.diagonal
    passing = {team: np.zeros(len(nodes)) for team in case.teams}
    scores = {team: np.zeros(len(nodes)) for team in case.teams}
    for team, paths in ganks.paths.items():
        for path, near in zip(paths, nearness(case, team, paths, nodes, beside), strict=True):
            passing[team] += near
            scores[team] += path.weight * near * values_of(nodes)
    standings = Standings.of({team: scores[team].sum() for team in case.teams})

    best, worst = teams = standings.best, standings.worst
    pairs = blame.culprits(values_of(nodes), scores[best], scores[worst]) if standings.gap else []
    what = "value along its gank paths" if standings.gap else "the value along the gank paths"
    return Measurement.comparing(
        standings,
        standings.plain_sentence(what),
        [
            RicherGanks(
                size=Quantity(pair.share * standings.gap, Unit.SHARE),
                nodes=pair.names(nodes),
                favours=best,
                against=worst,
            )
            for pair in pairs
        ],
        table=blame.table(pairs, nodes, {team: passing[team] for team in teams}, _paths_in_words),
        drawing=Drawing(
            [path.line(case) for team in teams for path in ganks.paths[team]], ganks.defenses
        ),
    )


def _paths_in_words(count: float) -> str:
    return "1 path" if round(count, 1) == 1 else f"{number(round(count, 1))} paths"
