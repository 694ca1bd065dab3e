"""Where recorded players spent their time."""

from gamespace.checks.framework.drawing import Drawing
from gamespace.model.case import Case
from gamespace.report.layers.layer import Layer
from gamespace.report.layers.recorded import by_period, periods, recorded, relative

_TITLE = "recorded time"


def draw(case: Case, team: str | None = None) -> Drawing:
    return relative(case, by_period(case, recorded(case).heat.presence, team).sum(axis=0), _TITLE)


def draw_periods(case: Case, team: str | None) -> dict[str, Drawing]:
    return periods(case, by_period(case, recorded(case).heat.presence, team), _TITLE)


LAYER = Layer(
    button="Presence",
    title="Recorded presence",
    about="Where recorded players spent their time. Darker is more.",
    draw=draw,
    draw_for_team=draw,
    draw_periods=draw_periods,
    covers_floor=True,
    is_recorded=True,
)
