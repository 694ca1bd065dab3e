"""What a picture's panel can show. Each view draws on a canvas and returns the panel's title."""

from collections.abc import Callable
from dataclasses import replace

from gamespace.checks.framework.result import Result
from gamespace.report.layers import shown
from gamespace.report.picture.canvas import Canvas

View = Callable[[Canvas], str]

_FEW_NODES = 6  # so few that all can be named beside a check's own labels
_THIN = 1.2  # the width of a route, of which there are many
_TITLES = {
    "control": "Which team is there first",
    "travel": "Travel time",
    "traffic": "Traffic",
    "routes": "Routes from the bases",
    "ganks": "Gank paths",
    "chokepoints": "Chokepoints and their widths",
    "sight": "The longest sight lines",
}


def cells(canvas: Canvas) -> str:
    case = canvas.case
    if not case.nodes:
        return "The floor. Add nodes to see their cells"
    canvas.cells()
    routes = shown.shown(case, "routes")
    _draw(canvas, routes)
    canvas.nodes(name_all=len(case.nodes) <= 40)
    return "Cells, and routes from the bases" if routes.drawing.lines else "Cells"


def layer(name: str) -> View:
    """The view of one of `shown.layer_names`."""

    def draw(canvas: Canvas) -> str:
        found, title = shown.shown(canvas.case, name), _TITLES[name.partition(":")[0]]
        _draw(canvas, found)
        canvas.nodes()
        return f"{title}: {found.note}" if found.note else title

    return cells if name == shown.CELLS else draw


def overview(canvas: Canvas) -> str:
    """Traffic, and sight lines where the source has walls."""
    title = layer("traffic")(canvas)
    if canvas.case.map.sight is None:
        return title
    _draw(canvas, shown.sight(canvas.case, 2))
    return f"{title}, and the longest sight lines"


def finding(result: Result, title: str = "") -> View:
    """The view of what a check found."""

    def draw(canvas: Canvas) -> str:
        canvas.layer(result.drawing)
        if territory := shown.territory(canvas.case, result):
            canvas.outlines(territory)
        canvas.nodes(shown.stressed(result), name_all=len(canvas.case.nodes) <= _FEW_NODES)
        matchup = f", {' v '.join(result.matchup)}" if result.matchup else ""
        return title or f"{result.id}{matchup}: {result.status}"

    return draw


def _draw(canvas: Canvas, found: shown.Shown) -> None:
    lines = found.drawing.lines
    if found.kind == "sight line":
        for line in lines:
            canvas.ray(line.positions, line.label)
    elif found.kind == "route":
        canvas.lines(lines, _THIN)
    elif found.kind == "chokepoint":
        canvas.lines(replace(line, is_fault=True) for line in lines)
    else:
        canvas.layer(found.drawing, found.top)
