"""A map and its verdicts as one PNG or SVG picture."""

import io
import textwrap
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from gamespace.errors import MapError, suggest
from gamespace.model.space import Space
from gamespace.principles import verdicts
from gamespace.principles.crossroads import WIDTH, floor_traffic, route_ends
from gamespace.principles.layer import Layer, Line, Shading
from gamespace.principles.registry import all_checks
from gamespace.principles.result import Result
from gamespace.principles.terms import walk_from_base
from gamespace.progress import announce
from gamespace.report import palette
from gamespace.report.canvas import Canvas, extent
from gamespace.report.files import MARK

_STYLE: Any = {
    "text.parse_math": False,  # a $ in a name is a dollar
    "text.color": palette.INK,
    "svg.fonttype": "none",
    "svg.hashsalt": "gamespace",
}
_MARGIN, _TITLE, _LINE = 0.2, 0.42, 0.2  # inches
_MOST_ROUTES = 6


def picture(
    space: Space, kind: str, show: Sequence[str] = (), results: Sequence[Result] = ()
) -> bytes:
    """One panel for each of `show`, a view or a check's id, above the verdicts in `results`."""
    show = show or ["cells", *(["traffic"] if len(space.nodes) > 1 else [])]
    for name in show:
        if name not in (known := [*_VIEWS, *all_checks()]):
            raise MapError(space.path, f'"{name}" is nothing to show; {suggest(name, known)}')
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure = _figure(space, show, results)
        announce("Saving the picture")
        saved = io.BytesIO()
        metadata = {"Software": MARK} if kind == "png" else {"Creator": MARK, "Date": None}
        figure.savefig(saved, format=kind, metadata=metadata)
    return saved.getvalue()


def _figure(space: Space, show: Sequence[str], results: Sequence[Result]) -> Figure:
    left, low, right, high = extent(space)
    aspect = (high - low) / (right - left)
    columns = 1 if aspect < 0.55 else min(len(show), 2)
    rows = -(-len(show) // columns)
    panel_width = min(7.0 if columns > 1 or aspect >= 0.55 else 10.0, 9.0 / aspect)
    panel_height = panel_width * aspect
    column_width = max(panel_width, 7.0 / columns + 2) if aspect > 1.3 else panel_width
    width = _MARGIN + columns * (column_width + _MARGIN)
    lines = [line for result in results for line in _verdict_lines(result, width)]
    foot = 0.45 + _LINE * len(lines) + (_MARGIN if lines else 0)
    height = 0.4 + rows * (_TITLE + panel_height) + foot
    figure = Figure((width, height), dpi=120, facecolor="white")
    inches = figure.dpi_scale_trans

    def write(x: float, y: float, text: str, **style: object) -> None:
        figure.text(x / width, y / height, text, style, va="baseline")

    profile = f" ({space.movement})" if len(space.movements) > 1 else ""
    room = int(width * 7) - len(profile)  # letters
    heading = space.name if len(space.name) <= room else space.name[: room - 1] + "…"
    write(_MARGIN, height - 0.36, heading + profile, size=15, weight="bold")
    for at, name in enumerate(show):
        announce(f"Drawing {name}")
        x = _MARGIN + at % columns * (column_width + _MARGIN)
        y = height - 0.4 - (at // columns + 1) * (_TITLE + panel_height)
        box = (x / width, y / height, panel_width / width, panel_height / height)
        canvas = Canvas(figure.add_axes(box), space)
        canvas.floor()
        title = _VIEWS[name](canvas) if name in _VIEWS else _check(canvas, name)
        write(x, y + panel_height + 0.09, title, size=10.5)
        canvas.place_labels()
    figure.legend(
        handles=_key(canvas), loc="upper left", bbox_to_anchor=(_MARGIN - 0.1, foot),
        bbox_transform=inches, ncols=12, frameon=False, fontsize=8.5, columnspacing=1.2,
        handletextpad=0.2,
    )  # fmt: skip
    for at, (status, text) in enumerate(lines):
        y = foot - 0.6 - _LINE * at
        write(_MARGIN, y, status.upper(), size=8.5, weight="bold", color=palette.STATUS.get(status))
        write(_MARGIN + 0.85, y, text, size=9)
    return figure


def _verdict_lines(result: Result, width: float) -> list[tuple[str, str]]:
    if result.status == "skipped":
        return []
    wrapped = textwrap.wrap(f"{result.id}: {result.message}", int((width - 1.3) * 14.5))
    return [(result.status if at == 0 else "", text) for at, text in enumerate(wrapped)]


def _key(canvas: Canvas) -> list[Line2D]:
    nodes = canvas.space.nodes.values()
    entries = [(f"{team} base", "s", canvas.colours[team]) for team in canvas.space.file.teams[:6]]
    entries += [("resource", "D", palette.RESOURCE)] * any(node.is_resource for node in nodes)
    entries += [("front", "X", "white")] * any(node.is_front for node in nodes)
    entries += [("defense", "^", palette.FAINT)] * any(node.is_defense for node in nodes)
    entries += [("node", ".", palette.FAINT)] * bool(nodes)
    return [
        Line2D([], [], ls="", marker=marker, mfc=colour, mec=palette.INK, mew=0.6, ms=7, label=name)
        for name, marker, colour in entries
    ]


def _cells(canvas: Canvas) -> str:
    space = canvas.space
    if not space.nodes:
        return "The floor. Add nodes to see their cells"
    canvas.cells()
    goals = [node for node in space.nodes.values() if node.is_resource or node.is_front]
    # The fronts and the dearest resources. Equals are drawn all or none, so as to favour no team.
    worth = sorted((node.value for node in goals if node.is_resource), reverse=True)
    least = worth[_MOST_ROUTES] if len(worth) > _MOST_ROUTES else 0
    goals = [node for node in goals if node.is_front or node.value > least] or goals
    routes = [
        line for team in space.teams for n in goals for line in walk_from_base(space, team, n)
    ]
    canvas.lines((Line(line.rows, line.team) for line in routes), width=1.2)
    canvas.nodes(name_all=len(space.nodes) <= 40)
    return "Cells, and routes from the bases" if routes else "Cells"


def _traffic(canvas: Canvas) -> str:
    space = canvas.space
    settings = all_checks()["crossroads"].settings.model_validate(
        space.file.checks.get("crossroads", {})
    ).model_dump()  # fmt: skip
    ends = route_ends(space, settings["between"])
    ends = ends if len(ends) > 1 else list(space.nodes.values())
    if len(ends) > 1:
        patches, traffic = floor_traffic(space, ends, settings["width"] or WIDTH * space.diagonal)
        canvas.layer(Layer(shading=Shading(patches, traffic, "routes passing")))
    canvas.nodes()
    return "Traffic"


def _check(canvas: Canvas, check_id: str) -> str:
    result = verdicts.run_listed(canvas.space, check_id, by_name=True)
    canvas.layer(result.layer)
    canvas.nodes(result.nodes[:6] if result.status != "pass" else ())
    return f"{check_id}: {result.status}"


_VIEWS = {"cells": _cells, "traffic": _traffic}
