"""How many routes pass each part of the floor."""

from gamespace.checks.crossroads import WIDTH, CrossroadsSettings
from gamespace.checks.framework.drawing import Drawing, Shading
from gamespace.checks.framework.registry import Skip
from gamespace.checks.measures.traffic import floor_traffic, route_ends
from gamespace.model.case import Case
from gamespace.report.layers.layer import Layer


def draw(case: Case) -> Drawing:
    """Counts the routes that the map file sets for `crossroads`, or else all between nodes."""
    settings = CrossroadsSettings.model_validate(case.map.file.checks.get("crossroads", {}))
    ends = route_ends(case, settings.between)
    ends = ends if len(ends) > 1 else list(case.nodes.values())
    if len(ends) < 2:
        raise Skip("needs two nodes")
    width = settings.width or WIDTH * case.map.diagonal
    return Drawing(shading=Shading(*floor_traffic(case, ends, width), "routes passing"))


LAYER = Layer(
    button="Traffic",
    title="Traffic",
    about="Where routes between spawns, objectives, resources and fronts run. Darker is busier.",
    draw=draw,
    covers_floor=True,
)
