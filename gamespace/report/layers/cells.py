"""The Voronoi cells of the map's nodes, by walking distance."""

from gamespace.checks.framework.drawing import Drawing
from gamespace.checks.framework.registry import Skip
from gamespace.model.case import Case
from gamespace.report.layers.layer import Layer


def draw(case: Case) -> Drawing:
    if not case.nodes:
        raise Skip("needs a node")
    return Drawing(cells=case.profile.cells.cut)


LAYER = Layer(
    button="Cells",
    title="Cells",
    about="The floor that is nearest to each node, on foot.",
    draw=draw,
    covers_floor=True,
    starts_on=True,
)
