"""Whether the map's busiest spot belongs to a team."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from gamespace.arrays import Floats
from gamespace.checks.framework.drawing import Drawing, Ring, Shading
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.margin import Margin
from gamespace.checks.framework.measurement import Measurement
from gamespace.checks.framework.registry import Rough, Skip, check
from gamespace.checks.framework.sentence import Cell
from gamespace.checks.framework.standings import NOISE, Lead, Standings
from gamespace.checks.measures.terms import NEUTRAL
from gamespace.checks.measures.territory import territories, territory_depths
from gamespace.checks.measures.traffic import busiest, floor_traffic, node_counts, route_ends
from gamespace.checks.reasons.only_break import only_break
from gamespace.mapfile.fields import Positive
from gamespace.model.case import Case
from gamespace.phrases import coordinates
from gamespace.units import Quantity, Unit

WIDTH = 0.03  # the default `width`, as a share of the floor's diagonal
CLEARLY_BUSIER = 0.15  # a spot counts in full if every neutral one has this much less traffic


class CrossroadsSettings(Rough):
    """The settings of crossroads."""

    width: Positive | None = None
    """The radius of a spot, in map units; 3% of the diagonal by default."""
    between: Literal["marked", "all"] = "marked"
    """The nodes between which routes run: bases, resources, fronts and important ones, or all."""


@dataclass(frozen=True, kw_only=True)
class OwnedCrossroads(Finding):
    """The busiest spot of the map is in one team's territory."""

    is_symptom = True
    goes_either_way = True  # a narrow door or a lost resource makes a team's own ground busier

    @property
    def identity(self) -> Hashable:
        return type(self)

    @property
    def message(self) -> str:
        where = coordinates(self.at or ()) + "".join(f" by {name}" for name in self.nodes)
        return (
            f"the busiest spot, at {where}, is in {self.favours}'s territory, "
            f"and {self.against}'s busiest has {self.size} less traffic"
        )

    @property
    def advice(self) -> str:
        return (
            "Move that passage to neutral ground, "
            f"or open another outside {self.favours}'s territory."
        )


@check(CrossroadsSettings, place=70)
def crossroads(case: Case, settings: CrossroadsSettings) -> Measurement:
    """The traffic at the busiest spot in each team's territory."""
    width = settings.width or WIDTH * case.map.diagonal
    ends = route_ends(case, settings.between)
    patches, traffic = floor_traffic(case, ends, width)
    if not traffic.any():
        raise Skip("needs traffic, but all routes are blocked, too short or of no importance")
    margin = Margin.of(case, settings)
    depths = territory_depths(case, patches, margin)
    owners = territories(case, depths)
    most = {team: traffic[owners == at].max(initial=0) for at, team in enumerate(case.teams)}
    neutral = float(traffic[owners == NEUTRAL].max(initial=0))
    peaks = Standings.of(most, _lead(case, margin, depths, traffic))

    owner = None if neutral >= max(peaks.values.values()) * (1 - NOISE) else peaks.best
    peak = busiest(patches, traffic, owners == (case.teams.index(owner) if owner else NEUTRAL))
    at, nearest = case.map.to_coordinates(peak.positions)[0], case.profile.node_by(peak)
    beside = (nearest.name,) if nearest else ()
    finding = OwnedCrossroads(
        size=Quantity(peaks.gap, Unit.SHARE),
        nodes=beside,
        at=at,
        favours=peaks.best,
        against=peaks.worst,
        reason=only_break(case, peaks, settings.tolerance, ends),
    )
    spots = [*peaks.values.items(), ("neutral", neutral)]
    spots.sort(key=lambda pair: -pair[1])
    rows: list[list[Cell]] = [[name, Quantity(routes, Unit.COUNT)] for name, routes in spots]
    ring = Ring(
        peak.positions[0],
        width,
        owner,
        "busiest",
        peaks.gap > settings.tolerance,
        key="busiest spot",
    )
    return Measurement.comparing(
        peaks,
        peaks.sentence(
            "{finding}",
            "no team's territory has a spot that is clearly the busiest"
            if owner
            else "the busiest spot, at {where}, is neutral",
            Unit.COUNT,
            where=coordinates(at) + "".join(f" by {name}" for name in beside),
        ),
        [finding],
        table=[["territory", "routes at its busiest spot"], *rows],
        details=lambda: {"busiest": at, "neutral": neutral, "traffic": node_counts(case, ends)},
        drawing=Drawing(
            rings=[ring],
            shading=Shading(patches, traffic, "routes passing"),
            territories=Shading(patches, owners, "territory", case.teams),
        ),
    )


def _lead(case: Case, margin: Margin, depths: Floats, traffic: Floats) -> Lead:
    """Compares two teams' busiest spots so that no border is sharp.

    A spot counts for the team that is ahead only as far as it lies deep in its territory. For the
    other team it counts up to the border, and fades out beyond it.
    """
    held, bordered = margin.credit(depths), margin.credit(depths + 3 * margin.length)
    at_least, at_most = (
        dict(zip(case.teams, (traffic * shares).max(axis=1), strict=True))
        for shares in (held, bordered)
    )
    unheld = (traffic * (1 - held.sum(axis=0))).max()

    def lead(one: str, other: str) -> float:
        over_rival = (at_least[one] - at_most[other]) / at_most[one]
        return float(over_rival * np.clip((1 - unheld / at_most[one]) / CLEARLY_BUSIER, 0, 1))

    return lead
