"""Where players can be expected to spend their time, which needs no recordings."""

from gamespace.checks.framework.drawing import Drawing
from gamespace.model.case import Case
from gamespace.playtest.expected import expected_presence
from gamespace.report.layers.layer import Layer
from gamespace.report.layers.recorded import heat_map


def draw(case: Case) -> Drawing:
    return heat_map(case, expected_presence(case), "expected time; 1 is the average")


LAYER = Layer(
    button="Expected",
    title="Expected presence",
    about="Where the map predicts that players spend their time. Darker is more.",
    draw=draw,
    covers_floor=True,
)
