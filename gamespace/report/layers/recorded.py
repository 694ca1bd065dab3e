"""What the layers of a playtest share. It is no layer itself."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from gamespace.arrays import Floats
from gamespace.checks.framework.drawing import Drawing, Shading
from gamespace.checks.framework.registry import Skip
from gamespace.errors import MapError
from gamespace.model.case import Case
from gamespace.playtest.expected import smoothed

if TYPE_CHECKING:
    from gamespace.playtest.analysis import Playtest

_TOP = 0.98  # the quantile at which a scale ends, or a few busy spots would wash out the rest
_BLUR = 0.012  # of the floor's diagonal


def recorded(case: Case) -> Playtest:
    """The playtest that the map file names. Raises Skip if there is none, or it cannot be read."""
    if not case.map.file.playtest.data:
        raise Skip("needs recordings; name them as data under [playtest]")
    from gamespace.playtest.analysis import playtest  # only this needs DuckDB

    try:
        return playtest(case.using(matchup=case.map.teams) if case.matchup else case)
    except MapError:  # whose words may quote a player's name, which no page should hold
        raise Skip("the recordings cannot be used; gamespace playtest says why") from None


def heat_map(case: Case, density: Floats, title: str) -> Drawing:
    """A density on the profile's patches."""
    top = float(np.quantile(density[density > 0], _TOP)) if density.any() else 1.0
    return Drawing(shading=Shading(case.profile.patches(), density.clip(max=top), title, top=top))


def by_period(case: Case, sums: Floats, team: str | None) -> Floats:
    """One team's part of a `Heat`'s sums, or everybody's. Raises Skip if there is nothing."""
    own = sums[[team in (None, one) for one in recorded(case).heat.teams]].sum(axis=0)
    if not own.any():
        raise Skip(f"none recorded for {team}" if team else "none recorded")
    return np.asarray(own)


def relative(case: Case, amounts: Floats, title: str) -> Drawing:
    """Amounts on the patches, as a multiple of their average over the floor."""
    patches = case.profile.patches()
    density = smoothed(patches, amounts, _BLUR * case.map.diagonal)
    average = amounts.sum() / patches.areas.sum()
    return heat_map(case, density / (average or 1), f"{title}; 1 is the average")


def periods(case: Case, sums: Floats, title: str) -> dict[str, Drawing]:
    """A drawing for each row of `by_period`, under words such as "10 to 20 s"."""
    seconds = recorded(case).heat.period_seconds
    step, unit = (seconds / 60, "min") if seconds >= 60 else (seconds, "s")
    names = [f"{at * step:g} to {(at + 1) * step:g} {unit}" for at in range(len(sums) - 1)]
    names.append(f"from {len(names) * step:g} {unit} on")
    return {name: relative(case, row, title) for name, row in zip(names, sums, strict=True)}
