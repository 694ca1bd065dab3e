"""Whether the map's busiest spot belongs to a team."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from gamespace.checks.framework.drawing import Drawing, Ring, Shading
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.measurement import Details, Measurement, Standings
from gamespace.checks.framework.registry import Rough, check
from gamespace.checks.framework.sentence import Cell, Sentence
from gamespace.checks.measures.terms import NEUTRAL, territories
from gamespace.checks.measures.traffic import busiest, floor_traffic, node_counts, route_ends
from gamespace.mapfile.fields import Positive
from gamespace.model.case import Case
from gamespace.phrases import coordinates
from gamespace.units import Quantity, Unit

WIDTH = 0.03  # the default `width`, as a share of the floor's diagonal
# Sums over patches wobble by about this much along a corridor whose traffic is even.
AS_BUSY = 0.98


class CrossroadsSettings(Rough):
    width: Positive | None = None
    between: Literal["marked", "all"] = "marked"


@dataclass(frozen=True, kw_only=True)
class OwnedCrossroads(Finding):
    """The busiest spot of the map is in one team's territory."""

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
    owners = territories(case, patches)
    peaks = Standings.of(
        {team: traffic[owners == at].max(initial=0) for at, team in enumerate(case.teams)}
    )
    neutral = float(traffic[owners == NEUTRAL].max(initial=0))

    def details(at: tuple[float, ...] | None) -> Details:
        return {"busiest": at, "neutral": neutral, "traffic": node_counts(case, ends)}

    if not traffic.any():
        why = "no spot has any traffic: routes are blocked, too short or of no importance"
        return Measurement.comparing(peaks, Sentence(why), [], details=partial(details, None))
    owner: str | None = peaks.best
    if neutral >= AS_BUSY * max(peaks.values.values()):
        peaks, owner = replace(peaks, gap=0.0, favours=None), None

    peak = busiest(patches, traffic, owners == (case.teams.index(owner) if owner else NEUTRAL))
    names, at = list(case.nodes), case.map.to_coordinates(peak.positions)[0]
    beside = tuple(names[cell] for cell in case.profile.cells.at(peak) if cell >= 0)
    size = Quantity(peaks.gap, Unit.SHARE)
    spots = [*peaks.values.items(), ("neutral", neutral)]
    spots.sort(key=lambda pair: -pair[1])
    rows: list[list[Cell]] = [[name, Quantity(routes, Unit.COUNT)] for name, routes in spots]
    ring = Ring(peak.positions[0], width, owner, "busiest", peaks.gap > settings.tolerance)
    return Measurement(
        peaks.sentence(
            "the busiest spot, at {where}, is in {best}'s territory, and {worst}'s busiest has "
            "{gap} less traffic",
            "each team's busiest spot is as busy as the others'"
            if owner
            else "the busiest spot, at {where}, is neutral",
            Unit.COUNT,
            where=coordinates(at) + "".join(f" by {name}" for name in beside),
        ),
        peaks.gap,
        [OwnedCrossroads(size=size, nodes=beside, at=at, favours=peaks.best, against=peaks.worst)],
        peaks.values,
        peaks.favours,
        peaks.behind,
        table=[["territory", "routes at its busiest spot"], *rows],
        details=partial(details, at),
        drawing=Drawing(
            rings=[ring],
            shading=Shading(patches, traffic, "routes passing"),
            territories=Shading(patches, owners, "territory", case.teams),
        ),
    )
