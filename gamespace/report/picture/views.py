"""What a picture's panel can show. Each view draws on a canvas and returns the panel's title."""

from collections.abc import Callable, Sequence

from gamespace.checks.framework.drawing import Drawing
from gamespace.checks.framework.result import Result
from gamespace.report.layers import sight
from gamespace.report.layers.registry import drawn
from gamespace.report.looks import stressed
from gamespace.report.picture.canvas import Canvas

View = Callable[[Canvas], str]

# Up to so many nodes are all named: on their cells, and beside a check's own labels.
_MOST_NAMED_CELLS, _MOST_NAMED_IN_VERDICT = 40, 6


def layer(name: str, blamed: Sequence[str] = ()) -> View:
    """The view of one of the registry's `layer_names`, with a halo round each node `blamed`."""

    def draw(canvas: Canvas) -> str:
        layer, drawing, note = drawn(canvas.case, name)
        canvas.draw(drawing, layer.style)
        has_cells = drawing.cells is not None
        canvas.nodes(blamed, name_all=has_cells and len(canvas.case.nodes) <= _MOST_NAMED_CELLS)
        return f"{layer.title}: {note}" if note else layer.title

    return draw


def verdict(result: Result, title: str = "") -> View:
    """The view of what a check found."""

    def draw(canvas: Canvas) -> str:
        canvas.draw(result.drawing)
        canvas.nodes(stressed(result), name_all=len(canvas.case.nodes) <= _MOST_NAMED_IN_VERDICT)
        matchup = f", {' v '.join(result.matchup)}" if result.matchup else ""
        return title or f"{result.id}{matchup}: {result.status}"

    return draw


def cells_and_routes(
    canvas: Canvas, blamed: Sequence[str] = (), faults: Drawing | None = None
) -> str:
    """The first panel of the default picture, which marks what is wrong."""
    if not canvas.case.nodes:
        return "The floor. Add nodes to see their cells"
    title, routes = layer("cells", blamed)(canvas), drawn(canvas.case, "routes")
    canvas.draw(routes.drawing, routes.layer.style)
    if faults:
        canvas.draw(faults)
    return f"{title}, and routes from the bases" if routes.drawing.lines else title


def traffic_and_sight(canvas: Canvas) -> str:
    """The second panel of the default picture. It has sight lines only if the source has walls."""
    title = layer("traffic")(canvas)
    if canvas.case.map.sight is None:
        return title
    canvas.draw(canvas.case.cached(sight.draw, 2), sight.LAYER.style)
    return f"{title}, and the longest sight lines"
