"""Every link that the movement profile can take, whatever its origin."""

from gamespace.checks.framework.drawing import Drawing
from gamespace.checks.framework.registry import Skip
from gamespace.model.case import Case
from gamespace.report.layers.layer import Layer


def draw(case: Case) -> Drawing:
    if not (links := case.profile.links):
        raise Skip("none on this map")
    return Drawing(links=links)


LAYER = Layer(
    button="Links",
    title="Links",
    about="The ways other than across the floor: the map's own links, and those that were found.",
    draw=draw,
)
