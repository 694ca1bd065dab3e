"""The passages that cut each base off from the rest of the map, and how their widths compare."""

from typing import NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats
from gamespace.checks.framework.standings import Standings
from gamespace.checks.measures.exits.enclosures import enclosure
from gamespace.checks.measures.exits.survey import Survey, survey_exits
from gamespace.checks.measures.terms import HOME
from gamespace.model.case import Case
from gamespace.navmesh.chokepoints import Cordon
from gamespace.units import Quantity, Unit


class Exits(NamedTuple):
    """The narrowest cut round one base."""

    radius: float  # the walk from the base that stands for the base itself
    shun: float  # how many times as dear a line along that circle counts, if it is a small one
    cordon: Cordon  # beyond it
    is_open: bool  # whether no walls close the base in

    @property
    def ways_out(self) -> int | None:
        """The passages, ledges and links out, or None if the base is not closed in all round."""
        cordon = self.cordon
        is_counted = cordon.is_wall_to_wall and not self.is_open
        return len(cordon.widths) + len(cordon.ledges) + cordon.links_out if is_counted else None

    @property
    def spans(self) -> list[tuple[Floats, float]]:
        """The line and the width of each passage and ledge. An open base has none."""
        cordon = self.cordon
        passages = zip(cordon.passages, cordon.widths, strict=True)
        return [] if self.is_open else [*passages, *cordon.ledges]


def find_exits(case: Case, radius: float | None) -> dict[str, Exits]:
    """Each team's narrowest cut beyond one radius: by default, where walls enclose them best."""
    return case.narrowed().cached(_find_exits, radius)


def _find_exits(case: Case, given: float | None) -> dict[str, Exits]:
    survey = case.cached(survey_exits, given)
    best, stretch = survey.shown
    is_open = survey.strict.walled[:, best, stretch] < 0.5
    radius, usual = given or _radius_to_show(case, survey, is_open), HOME * survey.walk
    # A tight ring would shut in any base cheaply, so it costs as much as one of the usual radius.
    shun = max(usual / radius, 1) if radius and not given else 1

    def exits(at: int, team: str) -> Exits:
        rooms, around = survey.shelter(at, best, stretch).rooms, enclosure(case, team)
        if is_open[at] or rooms is None:
            return Exits(radius, shun, around.cordon(radius or usual, shun=shun), bool(is_open[at]))
        return Exits(radius, shun, around.cordon_round(rooms), is_open=False)

    return {team: exits(at, team) for at, team in enumerate(case.teams)}


def _radius_to_show(case: Case, survey: Survey, is_open: Bools) -> float:
    """Of the radii that give the same cuts as the best, the nearest to the usual one."""
    best, stretch = survey.shown
    widths = survey.strict.widths[:, :, stretch]
    alike = survey.radii[np.isclose(widths, widths[:, [best]], 1e-9, 0).all(axis=0) | is_open.all()]
    # A circle that took in the floor outside would leave nothing to cut off.
    largest = max(min(enclosure(case, team).walk_out for team in case.teams), survey.radii[2])
    radii = alike[(alike < largest) | (alike == alike[0])].tolist()
    # Not the largest, so that a base that moves a little takes no circle past a door.
    return float(min(radii[:-1] or radii, key=lambda one: abs(one - HOME * survey.walk)))


def compare_exits(case: Case, radius: float | None) -> Standings:
    """The teams' standings in the width of their exits."""
    survey, number_of = case.narrowed().cached(survey_exits, radius), case.teams.index
    widths = survey.strict.comparable_widths[:, *survey.shown]
    return Standings.of(
        dict(zip(case.teams, widths, strict=True)),
        lambda wide, narrow: float(survey.leads[number_of(wide), number_of(narrow)]),
    )


def wider_by(exits: dict[str, Exits], widths: Standings, team: str) -> Quantity:
    """How much wider the best team's exits are than a team's: a share if only those are walled."""
    difference = exits[widths.best].cordon.width - exits[team].cordon.width
    if exits[widths.best].is_open or difference <= 0:
        return Quantity(widths.leads[team], Unit.SHARE)
    return Quantity(difference, Unit.LENGTH)
