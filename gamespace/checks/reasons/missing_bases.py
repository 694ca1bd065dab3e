"""Tells whether a team trails because it has fewer spawns, and where the missing ones belong."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np

from gamespace.arrays import Bools, Floats
from gamespace.checks.measures.symmetry.counterparts import layout_between, paired
from gamespace.checks.measures.symmetry.layout import Homes, image_on_floor
from gamespace.checks.measures.terms import Coordinates, bases, indices, names_of
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.phrases import coordinates, counted, listed


@dataclass(frozen=True)
class MissingBases:
    """One team has fewer bases than another, which would lose most of its lead without the rest."""

    teams: tuple[str, str]  # the one with more, and the one with fewer
    counts: tuple[int, int]
    names: tuple[str, ...]  # of the first team's bases that have no counterpart
    places: tuple[Coordinates, ...]  # where those counterparts belong, if a symmetry tells
    is_surplus: bool  # whether no third team has as many as the first

    @classmethod
    def behind(cls, case: Case, one: str, other: str, goal: Node, by: float) -> Self | None:
        """Those that explain why `one` is nearer to a goal `by` so much, in map units."""
        own = bases(case, one)
        if len(own) <= len(bases(case, other)):
            return None
        walks = case.agent(one).distances_from(indices(own))[:, goal.index]
        return cls.explaining(case, one, other, walks, np.min, by)

    @classmethod
    def explaining(
        cls,
        case: Case,
        one: str,
        other: str,
        walks: Floats,
        score: Callable[[Floats], float],
        by: float,
    ) -> Self | None:
        """Those that explain why the `score` of the `walks` from one's bases is less `by` so much.

        Where no symmetry pairs the bases off, those with the shortest walks count as extra.
        """
        own, fewer = bases(case, one), len(bases(case, other))
        if len(own) <= fewer or by == np.inf:
            return None
        is_extra, places = _unpaired(case, one, other) or (_least(walks, len(own) - fewer), ())
        if not score(walks[~is_extra]) >= score(walks) + by / 2:
            return None
        is_surplus = all(len(bases(case, team)) < len(own) for team in case.teams if team != one)
        names = names_of(compress(own, is_extra))
        return cls((one, other), (len(own), fewer), names, places, is_surplus)

    @property
    def message(self) -> str:
        (one, other), (more, fewer) = self.teams, self.counts
        return f"{other} has {counted(fewer, 'spawn')} and {one} {more}"

    @property
    def advice(self) -> str:
        spawns, them = ("spawns", "those") if self.names[1:] else ("a spawn", "that")
        at = f" at {listed(map(coordinates, self.places))}" if self.places else ""
        or_delete = f", or delete {them}" if self.is_surplus else ""
        return f"Give {self.teams[1]} {spawns}{at} to match {listed(self.names)}{or_delete}."


def _unpaired(case: Case, one: str, other: str) -> tuple[Bools, tuple[Coordinates, ...]] | None:
    """Which of one team's bases have no counterpart, or None if the map has no symmetry.

    Their images come with them, unless one of the other team's bases is out of place too.
    """
    if (layout := layout_between(case, one, other)) is None:
        return None
    apart = Homes.of(case).misses(layout.symmetry, one, other)
    more, fewer = apart.shape
    # A base that is missing is the last choice of every base.
    partners = paired(np.pad(apart, [(0, 0), (0, more - fewer)], constant_values=apart.max() + 1))
    is_extra = partners >= fewer
    if apart[~is_extra, partners[~is_extra]].max() > layout.slack:
        return is_extra, ()
    extra = compress(bases(case, one), is_extra)
    images = [image_on_floor(case, layout.symmetry, node) for node in extra]
    return is_extra, tuple(filter(None, images)) if all(images) else ()


def _least(walks: Floats, count: int) -> Bools:
    return np.isin(np.arange(len(walks)), np.argsort(walks, kind="stable")[:count])
