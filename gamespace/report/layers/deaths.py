"""Where recorded players died."""

from gamespace.checks.framework.drawing import Drawing
from gamespace.model.case import Case
from gamespace.report.layers.layer import Layer
from gamespace.report.layers.recorded import by_period, periods, recorded, relative

_TITLE = "deaths"


def draw(case: Case, team: str | None = None) -> Drawing:
    return relative(case, by_period(case, recorded(case).heat.deaths, team).sum(axis=0), _TITLE)


def draw_periods(case: Case, team: str | None) -> dict[str, Drawing]:
    return periods(case, by_period(case, recorded(case).heat.deaths, team), _TITLE)


LAYER = Layer(
    button="Deaths",
    title="Recorded deaths",
    about="Where recorded players died. Darker is more.",
    draw=draw,
    draw_for_team=draw,
    draw_periods=draw_periods,
    covers_floor=True,
    is_recorded=True,
)
