"""The narrow passages, each as a line from wall to wall. The narrowest is first."""

from gamespace.checks.framework.drawing import Drawing, Line
from gamespace.checks.framework.registry import Skip
from gamespace.model.case import Case
from gamespace.model.chokepoints import bottlenecks
from gamespace.phrases import number
from gamespace.report import palette
from gamespace.report.layers.layer import Layer, LineStyle


def draw(case: Case) -> Drawing:
    if not (found := bottlenecks(case.profile)):
        raise Skip("none on this map")
    return Drawing(
        [Line(case.map.to_positions(one.ends), label=number(one.width)) for one in found]
    )


LAYER = Layer(
    button="Chokepoints",
    title="Chokepoints and their widths",
    about="Narrow passages and their widths.",
    draw=draw,
    style=LineStyle("chokepoint, and its width", palette.SIGHT, width=3.5, most_labels=14),
)
