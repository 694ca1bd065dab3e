"""The longest lines of sight."""

from gamespace.checks.framework.drawing import Drawing, Line
from gamespace.checks.framework.registry import Skip
from gamespace.model.case import Case
from gamespace.model.sight import NEEDS_LEVEL, AgentSight
from gamespace.phrases import number
from gamespace.report import palette
from gamespace.report.layers.layer import Layer, LineStyle


def draw(case: Case, count: int = 5) -> Drawing:
    if case.map.sight is None:
        raise Skip(NEEDS_LEVEL)
    lines = [
        Line(case.map.to_positions([one.start, one.end]), label=f"sight {number(one.length)}")
        for one in AgentSight(case.profile).longest(count)
    ]
    return Drawing(lines)


LAYER = Layer(
    button="Sight",
    title="The longest sight lines",
    about="The five longest lines of sight.",
    draw=draw,
    style=LineStyle("sight line, and its length", palette.SIGHT, width=1.6, through_air=True),
)
