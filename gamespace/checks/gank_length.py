"""Whether a player gets from front to front too quickly for help to come from the base."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import chain, compress
from typing import NamedTuple

import numpy as np

from gamespace.arrays import Floats
from gamespace.checks.framework.drawing import Drawing
from gamespace.checks.framework.finding import Finding
from gamespace.checks.framework.margin import Margin
from gamespace.checks.framework.measurement import Measurement
from gamespace.checks.framework.registry import Absolute, Skip, check
from gamespace.checks.framework.sentence import Cell, Sentence
from gamespace.checks.gank_paths import NO_PATHS
from gamespace.checks.measures.ganks.gaps import gradual_gaps
from gamespace.checks.measures.ganks.paths import GankPath, find_ganks
from gamespace.checks.measures.ganks.settings import SharedGankSettings, gank_rules
from gamespace.checks.measures.terms import NEAR, from_base, fronts, names_of
from gamespace.mapfile.fields import NotNegative, Share
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.phrases import listed


class GankLengthSettings(Absolute, SharedGankSettings):
    """The settings of gank_length."""

    tolerance: Share = 0.0
    ratio: NotNegative = 0.5
    """The least length of a gank path, as a share of the walk from the base to its front."""


@dataclass(frozen=True, kw_only=True)
class ShortGank(Finding):
    """A gank path is too short. Its size is how much longer it should be."""

    rank: int  # among the team's paths from and to the same fronts, from 0 for the shortest

    @property
    def identity(self) -> Hashable:
        return type(self), self.nodes, self.favours, self.rank

    @property
    def subjects(self) -> set[Hashable]:
        return {(type(self), frozenset(self.nodes))}

    @property
    def message(self) -> str:
        return (
            f"{self.favours}'s gank path from {self.nodes[1]} to {self.nodes[0]} "
            f"is {self.size.in_full} too short"
        )

    @property
    def advice(self) -> str:
        return f"Move {listed(self.nodes[::-1])} apart, or wall off the way between."


class _Trip(NamedTuple):
    """A gank path, and the walk that it is set against."""

    path: GankPath
    from_base: float  # the team's walk to the front at which the path ends

    @property
    def ratio(self) -> float:
        return self.path.walk.length / self.from_base


@check(GankLengthSettings, place=120, opt_in=True)
def gank_length(case: Case, settings: GankLengthSettings) -> Measurement:
    """Each gank path is at least `ratio` times the walk from the team's base to its front."""
    ends = fronts(case, least=2)
    rules, margin = gank_rules(case, settings), Margin.of(case, settings)
    ganks = find_ganks(case, rules)
    walks = {team: _walks_to(case, team, ends) for team in case.teams}
    trips = _trips(chain(*ganks.paths.values()), walks)
    if not trips:
        raise Skip(NO_PATHS)
    trips.sort(key=lambda trip: trip.ratio)

    def breaks(trips: list[_Trip]) -> Floats:
        """How far each path is too short, from 0 to 1."""
        shortfalls = [settings.ratio * walk - path.walk.length for path, walk in trips]
        return margin.credit(np.array(shortfalls))

    def tally(_team: str, paths: list[GankPath], handicaps: Floats) -> Floats:
        """How many of a team's paths are too short, and how many it has."""
        trips = _trips(paths, walks)
        shares = np.array([trip.path.share for trip in trips])
        return np.tile([shares @ breaks(trips), shares.sum()], (len(handicaps), 1))

    def share_broken(*tallies: Floats) -> Floats:
        total = np.sum(tallies, axis=0)
        return np.asarray(total[:, :1] / total[:, 1:].clip(min=1))

    handicaps = dict.fromkeys(case.teams, margin.length)
    gap = gradual_gaps(case, rules, handicaps, tally, share_broken, least=1).item()
    short = list(compress(trips, breaks(trips))) if gap else []
    least = {trip.path.team: trip.ratio for trip in reversed(trips)}
    findings = [
        ShortGank(
            size=case.travel(settings.ratio * walk - path.walk.length),
            nodes=(path.front.name, path.origin.name),
            favours=path.team,
            rank=sum((one.team, one.ends) == (path.team, path.ends) for one, _ in short[:at]),
        )
        for at, (path, walk) in enumerate(short)
    ]

    lines = [trip.path.line(case, is_fault=bool(short)) for trip in short or trips[:1]]
    return Measurement(
        _summary(trips, len(short), settings.ratio),
        gap,
        findings,
        is_timed=True,
        values={team: least[team] for team in case.teams if team in least},
        table=_table(case, short or trips),
        drawing=Drawing(lines, ganks.defenses),
    )


def _walks_to(case: Case, team: str, ends: list[Node]) -> dict[str, float]:
    """A team's walk to each front. One on its base counts as a short walk, to give it a ratio."""
    walks = from_base(case, team, ends).clip(min=NEAR * case.map.diagonal)
    return dict(zip(names_of(ends), walks.tolist(), strict=True))


def _trips(paths: Iterable[GankPath], walks: dict[str, dict[str, float]]) -> list[_Trip]:
    """The paths into the fronts that their team can walk to. `walks` is by team and front."""
    trips = (_Trip(path, walks[path.team][path.front.name]) for path in paths)
    return [trip for trip in trips if trip.from_base < np.inf]


def _summary(trips: list[_Trip], too_short: int, needed: float) -> Sentence:
    """`trips` has the shortest first."""
    verdict = "no gank path is too short; the shortest"
    if too_short:
        verdict = f"{too_short} of {len(trips)} gank paths are too short"
    return Sentence(
        "{verdict}: {path.team}'s from {path.origin.name} to {path.front.name} is {ratio:.2f} of "
        "its walk from base, and must be {needed:g}",
        verdict=verdict,
        path=trips[0].path,
        ratio=trips[0].ratio,
        needed=needed,
    )


def _table(case: Case, trips: list[_Trip]) -> list[list[Cell]]:
    table: list[list[Cell]] = [["team", "from", "to", "gank path", "from base", "ratio"]]
    for trip in trips:
        path = trip.path
        walks = case.travel(path.walk.length), case.travel(trip.from_base)
        table.append([path.team, path.origin.name, path.front.name, *walks, f"{trip.ratio:.2f}"])
    return table
