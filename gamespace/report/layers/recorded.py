"""What the layers of a playtest share. It is no layer itself."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from gamespace.arrays import Floats
from gamespace.checks.framework.drawing import Drawing, Shading
from gamespace.checks.framework.registry import Skip
from gamespace.errors import MapError
from gamespace.model.case import Case
from gamespace.report.layers.layer import Layer

if TYPE_CHECKING:
    from gamespace.playtest.presence import Heat
    from gamespace.playtest.traces import Traces

_TOP = 0.98  # the quantile at which a scale ends, or a few busy spots would wash out the rest


def recorded(case: Case) -> Traces:
    """The playtest that the map file names. Raises Skip if there is none, or it cannot be read."""
    if not case.map.file.playtest.data:
        raise Skip("needs recordings; name them as data under [playtest]")
    if found := Case(case.map, case.movement).cached(_traces):
        return found
    raise Skip("the recordings cannot be used; gamespace playtest says why")


def _traces(case: Case) -> Traces | None:
    from gamespace.playtest.traces import traces  # only this needs DuckDB

    try:
        return traces(case)
    except MapError:  # whose words may quote a player's name, which no page should hold
        return None


def heat_map(case: Case, density: Floats, title: str) -> Drawing:
    """A drawing that shades the profile's patches by a density. `title` labels the scale."""
    top = float(np.quantile(density[density > 0], _TOP)) if density.any() else 1.0
    return Drawing(shading=Shading(case.profile.patches(), density.clip(max=top), title, top=top))


@dataclass(frozen=True)
class HeatLayer:
    """Draws one of a playtest's sums over the floor, by team and by period."""

    sums: Callable[[Heat], Floats]  # by team, period and patch
    shade: Callable[[Case, Floats], Drawing]  # draws one amount for each patch

    def named(self, *, button: str, title: str, about: str) -> Layer:
        """The layer, with a choice of team and of time."""
        return Layer(
            button=button,
            title=title,
            about=about,
            draw=self._draw,
            draw_for_team=self._draw,
            draw_periods=self._draw_periods,
            covers_floor=True,
            is_recorded=True,
        )

    def _draw(self, case: Case, team: str | None = None) -> Drawing:
        return self.shade(case, self._by_period(case, team).sum(axis=0))

    def _draw_periods(self, case: Case, team: str | None) -> dict[str, Drawing]:
        """A drawing for each period, under words such as "10 to 20 s"."""
        rows, seconds = self._by_period(case, team), recorded(case).heat.period_seconds
        step, unit = (seconds / 60, "min") if seconds >= 60 else (seconds, "s")
        names = [f"{at * step:g} to {(at + 1) * step:g} {unit}" for at in range(len(rows) - 1)]
        names.append(f"from {len(names) * step:g} {unit} on")
        return {name: self.shade(case, row) for name, row in zip(names, rows, strict=True)}

    def _by_period(self, case: Case, team: str | None) -> Floats:
        """One team's sums, or everybody's. Raises Skip if there are none."""
        heat = recorded(case).heat
        is_chosen = [team is None or one == team for one in heat.teams]
        own = self.sums(heat)[is_chosen].sum(axis=0)
        if not own.any():
            raise Skip(f"none recorded for {team}" if team else "none recorded")
        return np.asarray(own)
