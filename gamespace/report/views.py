"""What a panel can show. Each view draws on a canvas and returns the panel's title."""

from collections.abc import Callable

import numpy as np

from gamespace.errors import number
from gamespace.principles.layer import Layer, Line, Shading
from gamespace.principles.result import Result
from gamespace.principles.terms import territories
from gamespace.report.canvas import Canvas
from gamespace.report.shown import route_lines, traffic_shading

View = Callable[[Canvas], str]

_FEW_NODES = 6  # so few that all can be named beside a check's own labels


def cells(canvas: Canvas) -> str:
    space = canvas.space
    if not space.nodes:
        return "The floor. Add nodes to see their cells"
    canvas.cells()
    routes = route_lines(space)
    canvas.lines(routes, width=1.2)
    canvas.nodes(name_all=len(space.nodes) <= 40)
    return "Cells, and routes from the bases" if routes else "Cells"


def traffic(canvas: Canvas) -> str:
    if shading := traffic_shading(canvas.space):
        canvas.layer(Layer(shading=shading))
    canvas.nodes()
    return "Traffic"


def sight(canvas: Canvas) -> str:
    _sight_lines(canvas, 5)
    canvas.nodes()
    return "The longest sight lines"


def overview(canvas: Canvas) -> str:
    """Traffic, and sight lines where the source has walls."""
    title = traffic(canvas)
    if canvas.space.ground.sight is None:
        return title
    _sight_lines(canvas, 2)
    return f"{title}, and the longest sight lines"


def _sight_lines(canvas: Canvas, count: int) -> None:
    space = canvas.space
    for line in space.remember(("sight lines", count), lambda: space.sight_lines(count)):
        ends = space.ground.level.to_rows(np.array([line.start, line.end]))
        canvas.ray(ends, f"sight {number(line.length)}")


def chokepoints(canvas: Canvas) -> str:
    level, found = canvas.space.ground.level, canvas.space.bottlenecks()
    canvas.lines(
        Line(level.to_rows(np.array(one.ends)), None, number(one.width), True) for one in found
    )
    canvas.nodes()
    return "Chokepoints and their widths" if found else "No chokepoints"


def finding(result: Result, title: str = "") -> View:
    """The view of what a check found."""

    def draw(canvas: Canvas) -> str:
        canvas.layer(result.layer)
        if result.id == "crossroads" and result.layer.shading:
            # Traffic alone does not show whose ground the busiest spot is on.
            space, patches = (
                canvas.space.using(matchup=result.matchup),
                result.layer.shading.patches,
            )
            canvas.outlines(Shading(patches, territories(space, patches), "territory", space.teams))
        stressed = result.nodes[:6] if result.status != "pass" else ()
        canvas.nodes(stressed, name_all=len(canvas.space.nodes) <= _FEW_NODES)
        matchup = f", {' v '.join(result.matchup)}" if result.matchup else ""
        return title or f"{result.id}{matchup}: {result.status}"

    return draw


VIEWS: dict[str, View] = {
    "cells": cells,
    "traffic": traffic,
    "chokepoints": chokepoints,
    "sight": sight,
}
