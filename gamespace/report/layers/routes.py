"""The shortest walks from each team's base to the places that matter most."""

from gamespace.checks.framework.drawing import Drawing, Line
from gamespace.checks.framework.registry import Skip
from gamespace.checks.measures.terms import walk_from_base
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.report.layers.layer import Layer, LineStyle

_MOST_RESOURCES = 6


def draw(case: Case) -> Drawing:
    if not ((goals := _goals(case)) and case.sides):
        raise Skip("needs a base, and a resource or a front")
    lines = [
        Line(line.positions, team)
        for team in case.sides
        for goal in goals
        for line in walk_from_base(case, team, goal)
    ]
    return Drawing(lines)


def _goals(case: Case) -> list[Node]:
    """The objectives, the fronts and the most valuable resources.

    Resources of equal value are all shown or all left out.
    """
    goals = case.goals
    values = sorted((node.value for node in goals), reverse=True)
    cutoff = values[_MOST_RESOURCES] if len(values) > _MOST_RESOURCES else 0
    chosen = [node for node in goals if node.is_objective or node.is_front or node.value > cutoff]
    return chosen or goals


LAYER = Layer(
    button="Routes",
    title="Routes from the bases",
    about="Each team's shortest walks to the objectives, fronts and dearest resources.",
    draw=draw,
    style=LineStyle("route", width=1.8),
    starts_on=True,
)
