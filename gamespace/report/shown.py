"""The routes and the traffic that pictures, the page and the Godot addon all show of a map."""

from gamespace.model.node import Node
from gamespace.model.space import Space
from gamespace.principles.crossroads import WIDTH, CrossroadsSettings, floor_traffic, route_ends
from gamespace.principles.layer import Line, Shading
from gamespace.principles.terms import walk_from_base

_MOST_ROUTES = 6


def route_goals(space: Space) -> list[Node]:
    """The fronts and the dearest resources. Equals are shown all or none, to favour no team."""
    goals = [node for node in space.nodes.values() if node.is_resource or node.is_front]
    worth = sorted((node.value for node in goals), reverse=True)
    least = worth[_MOST_ROUTES] if len(worth) > _MOST_ROUTES else 0
    return [node for node in goals if node.is_front or node.value > least] or goals


def route_lines(space: Space) -> list[Line]:
    """From each team's base to each goal."""
    goals = route_goals(space)
    return [
        Line(line.rows, team)
        for team in space.teams
        for goal in goals
        for line in walk_from_base(space, team, goal)
    ]


def traffic_shading(space: Space) -> Shading | None:
    """Traffic as the crossroads check is set to count it, or failing that between all nodes."""
    settings = CrossroadsSettings.model_validate(space.file.checks.get("crossroads", {}))
    ends = route_ends(space, settings.between)
    ends = ends if len(ends) > 1 else list(space.nodes.values())
    if len(ends) < 2:
        return None
    width = settings.width or WIDTH * space.diagonal
    return Shading(*floor_traffic(space, ends, width), "routes passing")
