"""What a layer is made of."""

from collections.abc import Callable
from dataclasses import dataclass

from gamespace.checks.framework.drawing import Drawing
from gamespace.checks.framework.registry import Skip
from gamespace.model.case import Case
from gamespace.report import palette


@dataclass(frozen=True)
class LineStyle:
    """How the lines of a drawing look, and what the key calls them."""

    key: str = "walk"  # one line, in the key; a team's is "blue's walk"
    colour: str = palette.INK  # of a line that is no team's
    width: float = 2.6  # in screen pixels
    through_air: bool = False  # it leaves the floor, so it shows whole on the storey of either end
    most_labels: int | None = None  # the page labels the other lines only when zoomed in


WALKS = LineStyle()
"""The style of a check's lines, and of any layer that gives none."""


@dataclass(frozen=True, kw_only=True)
class Layer:
    """Something to draw over a map. `draw` raises Skip, with the reason, if it has nothing."""

    button: str  # in the page, the editor and the Godot dock
    title: str  # above its panel in a picture
    about: str  # a sentence, for the button's tooltip
    draw: Callable[[Case], Drawing]
    draw_for_team: Callable[[Case, str], Drawing] | None = None  # shown as NAME:TEAM
    # For a team or for all, a drawing of each span of time. The page has a slider for them.
    draw_periods: Callable[[Case, str | None], dict[str, Drawing]] | None = None
    style: LineStyle = WALKS
    covers_floor: bool = False  # the page shows only one such layer at a time
    starts_on: bool = False
    is_recorded: bool = False  # it shows a playtest, and is offered only on a map that names one


def require_teams(case: Case, count: int) -> None:
    """Raises Skip unless at least `count` teams have a base. That is 1 or 2."""
    if len(case.teams) < count:
        raise Skip("needs a base" if count == 1 else "needs the bases of two teams")
