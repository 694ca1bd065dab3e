"""A comparison as a picture: the map before, and the map after."""

from dataclasses import replace
from typing import Any

from matplotlib.colors import to_rgba
from matplotlib.patches import PathPatch

from gamespace.changes import Comparison
from gamespace.checks.framework.result import Result
from gamespace.checks.measures.terms import spot
from gamespace.model.case import Case
from gamespace.report.changes import ChangedArea, case_to_draw, side
from gamespace.report.outcome import DiffOutcome
from gamespace.report.picture.canvas import Canvas, path_of
from gamespace.report.picture.figure import compose
from gamespace.report.picture.lead import lead_of
from gamespace.report.picture.views import View, cells_and_routes
from gamespace.report.shapes import rings
from gamespace.report.text import wording

_MOST_VERDICTS = 12


def diff_picture(outcome: DiffOutcome, kind: str) -> bytes:
    """The causes that are new or worse, above one profile and variant of both maps."""
    comparison = outcome.comparison
    assert comparison is not None
    old, new = comparison.old, comparison.new
    changed = [one for one in wording.worst_first(comparison.checks) if one.trend != "same"]
    verdicts = [_verdict(one.latest, wording.sentence(one), one.trend) for one in changed]
    panels: list[tuple[Case, View]] = [(new.case, cells_and_routes)]
    heading = f"{new.name}: a new map"
    if old is not None:
        variant, movement = case_to_draw(comparison, old)
        was, now = (one.case.variant(variant).using(movement) for one in (old, new))
        panels = [(was, _view(comparison, is_after=False)), (now, _view(comparison, is_after=True))]
        heading = f"{new.name} {outcome.verdict}"
    lead = lead_of(outcome, panels[-1][0])
    return compose(heading, panels, verdicts[:_MOST_VERDICTS], kind, lead=lead)


def _verdict(result: Result, sentence: str, trend: str) -> Result:
    """A change of a check, as a result for the list under the panels."""
    # A check that stopped running has to be listed too, and never as a pass.
    status: Any = "stopped" if trend == "stopped" else result.status
    return replace(
        result, id=f"{result.id} ({result.case})", matchup=None, message=sentence, status=status
    )


def _view(comparison: Comparison, *, is_after: bool) -> View:
    def draw(canvas: Canvas) -> str:
        case = canvas.case
        changes = side(comparison, case, is_after=is_after)
        for area in changes.areas:
            if area.storey == canvas.storey:
                _paint(canvas, area)
        canvas.draw(changes.drawing)
        canvas.nodes(names=False)
        for node in map(case.node, changes.named):
            if canvas.is_here(case.map.node_places[node.index].positions)[0]:
                canvas.labels.add(spot(case, node), node.name, rank=1)
        return "After" if is_after else "Before"

    return draw


def _paint(canvas: Canvas, area: ChangedArea) -> None:
    """Floor is filled, and other surfaces are hatched."""
    fill = to_rgba(area.colour, 0.7 if area.is_floor else 0)
    look: dict[str, Any] = {"lw": 0.9} if area.is_floor else {"lw": 0.4, "hatch": "////"}
    patch = PathPatch(path_of(rings(area.shape)), ec=area.colour, fc=fill, zorder=3.5, **look)
    canvas.axes.add_artist(patch)
    canvas.key.mark(area.key, "s", fill, mec=area.colour, ms=9)
