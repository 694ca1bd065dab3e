"""A map and its verdicts as one PNG or SVG picture."""

import io
import textwrap
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from gamespace.checks.framework import verdicts
from gamespace.checks.framework.registry import all_checks
from gamespace.checks.framework.result import Result
from gamespace.model.case import Case
from gamespace.progress import announce
from gamespace.report import palette
from gamespace.report.files import MARK
from gamespace.report.layers.registry import require_known
from gamespace.report.looks import blamed, colours_of, faults_in, heading_of
from gamespace.report.outcome import Outcome
from gamespace.report.picture import views
from gamespace.report.picture.canvas import Canvas
from gamespace.report.picture.fonts import fallbacks
from gamespace.report.picture.key import Key
from gamespace.report.picture.lead import Paragraph, lead_of
from gamespace.report.picture.sheet import LINE, MARGIN, Sheet
from gamespace.report.picture.views import View
from gamespace.report.storeys import storeys_of

_STYLE: Any = {
    "text.parse_math": False,  # a $ in a name is a dollar
    "text.color": palette.INK,
    "svg.fonttype": "none",
    "svg.hashsalt": "gamespace",
}
_PANEL_INCHES = 7.0  # the usual width of a panel
_ABOVE_TITLE, _UNDER_TITLE = 0.33, 0.09  # inches from the baseline of a panel's title
_HEADING_LETTERS, _VERDICT_LETTERS = 7, 14.5  # that fit in an inch
# A map's aspect is its height over its width. Maps below the first two are stacked in one column
# of wider panels; storeys are easier to compare side by side, so with them it takes a lower one.
_STRIP_ASPECT, _STRIP_ASPECT_OF_STOREYS, _TALL_ASPECT = 0.55, 0.3, 1.3
_STRIP_WIDTH = 1.43  # in usual widths
_HEADING: dict[str, Any] = {"size": 15, "weight": "bold"}
_STATUS: dict[str, Any] = {"size": 8.5, "weight": "bold"}


def picture(case: Case, kind: str, show: Sequence[str] = ()) -> bytes:
    """A panel for each layer or check in `show`. By default, the verdict above an overview."""
    require_known(case, show)
    if not show:
        return _overview(case, kind)
    results = {
        name: verdicts.worst(
            verdicts.run_listed(one, name, by_name=True) for one in case.matchups()
        )
        for name in all_checks()
        if name in show
    }
    chosen = [
        views.verdict(results[name]) if name in results else views.layer(name) for name in show
    ]
    panels = [(case, view) for view in chosen]
    return compose(heading_of(case), panels, list(results.values()), kind)


def _overview(case: Case, kind: str) -> bytes:
    """The default picture. It draws one case, but gives the causes and verdicts of all."""
    outcome = Outcome.even_if_unfinished(case)
    results = [verdicts.worst(r for r in outcome.results if r.id == name) for name in all_checks()]
    if len({result.case for result in outcome.results}) > 1:
        results = [_with_case_named(result) for result in results]
    halos = [name for cause in outcome.causes for name in blamed(cause)]
    first = partial(views.cells_and_routes, blamed=halos, faults=faults_in(case, outcome.causes))
    panels: list[tuple[Case, View]] = [(case, first)]
    if len(case.nodes) > 1:
        panels.append((case, views.traffic_and_sight))
    if all(result.status == "skipped" for result in outcome.results):
        return compose(heading_of(case), panels, [], kind)
    heading = f"{case.map.name} {outcome.verdict}"
    return compose(heading, panels, results, kind, lead=lead_of(outcome, case))


def _with_case_named(worst: Result) -> Result:
    """A check's worst result, with its case in its title unless it is a pass."""
    title = worst.id if worst.status == "pass" else f"{worst.id} ({worst.case})"
    return replace(worst, id=title, matchup=None)


def compose(
    heading: str,
    panels: Sequence[tuple[Case, View]],
    results: Sequence[Result],
    kind: str,
    panel_inches: float = _PANEL_INCHES,
    lead: Sequence[Paragraph] = (),
) -> bytes:
    """A PNG or SVG file of panels, each with its own map, between a `lead` and some verdicts."""
    return rendered(lambda: _figure(heading, lead, panels, results, panel_inches), kind)


def rendered(draw: Callable[[], Figure], kind: str) -> bytes:
    """The figure that `draw` makes, as a PNG or SVG file."""
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        figure = draw()
        if families := fallbacks(figure):
            matplotlib.rcParams["font.family"] = [*matplotlib.rcParams["font.family"], *families]
            figure = draw()
        announce("Saving the picture")
        saved = io.BytesIO()
        metadata = {"Software": MARK} if kind == "png" else {"Creator": MARK, "Date": None}
        figure.savefig(saved, format=kind, metadata=metadata)
    return saved.getvalue()


def _figure(
    heading: str,
    lead: Sequence[Paragraph],
    panels: Sequence[tuple[Case, View]],
    results: Sequence[Result],
    size: float,
) -> Figure:
    """Lays out the heading, the lead, the panels, the key and the verdicts, from the top down."""
    storeys = {case: storeys_of(case) for case, _ in panels}
    slots = [(case, view, n) for case, view in panels for n in range(storeys[case].count)]
    left, low, right, high = storeys[panels[0][0]].extent
    aspect = (high - low) / (right - left)
    columns, column_width, panel_width = _columns(
        len(slots), aspect, size, has_storeys=len(slots) > len(panels)
    )
    sheet = Sheet(MARGIN + columns * (column_width + MARGIN))

    room = int(sheet.width * _HEADING_LETTERS)
    sheet.down(0.36)
    sheet.write(heading if len(heading) <= room else heading[: room - 1] + "…", _HEADING)
    sheet.down(0.09 if lead else 0.04)
    for text, style in (line for one in lead for line in one.lines(sheet.width - 2 * MARGIN)):
        sheet.down(LINE)
        sheet.write(text, style)

    key = Key(colours_of(panels[-1][0].map.file))
    for row in (slots[at : at + columns] for at in range(0, len(slots), columns)):
        sheet.down(_ABOVE_TITLE)
        for column, (case, view, storey) in enumerate(row):
            announce("Drawing")
            indent = column * (column_width + MARGIN)
            axes = sheet.panel(indent, _UNDER_TITLE, panel_width, panel_width * aspect)
            canvas = Canvas(axes, case, storeys[case], storey, key)
            canvas.floor()
            title = filter(None, [storeys[case].name(storey).capitalize(), view(canvas)])
            sheet.write(": ".join(title), {"size": 10.5}, indent)
            canvas.finish()
        sheet.down(_UNDER_TITLE + panel_width * aspect)

    sheet.legend(key)
    for status, text in (line for one in results for line in _verdict_lines(one, sheet.width)):
        sheet.down(LINE)
        sheet.write(status.upper(), _STATUS | {"color": palette.STATUS.get(status)})
        sheet.write(text, {"size": 9}, indent=0.85)
    return sheet.finished()


def _columns(
    count: int, aspect: float, size: float, *, has_storeys: bool
) -> tuple[int, float, float]:
    """For `count` panels: the number of columns, and a column's and a panel's width in inches."""
    strip_aspect = _STRIP_ASPECT_OF_STOREYS if has_storeys else _STRIP_ASPECT
    if aspect < strip_aspect and size >= _PANEL_INCHES:
        return 1, _STRIP_WIDTH * size, _STRIP_WIDTH * size
    columns = min(count, 2)
    if aspect <= _TALL_ASPECT:
        return columns, size, size
    # A tall map gets a narrow panel, in a column that still has room for the text.
    panel_width = _TALL_ASPECT * size / aspect
    return columns, max(panel_width, size / columns + 2), panel_width


def _verdict_lines(result: Result, width: float) -> list[tuple[str, str]]:
    """A verdict, wrapped for a sheet that is `width` inches wide. The first line has the status."""
    if result.status == "skipped":
        return []
    matchup = f" ({' v '.join(result.matchup)})" if result.matchup else ""
    room = int((width - 1.3) * _VERDICT_LETTERS)  # less the margins and the status
    wrapped = textwrap.wrap(f"{result.id}{matchup}: {result.message}", room)
    return [(result.status if at == 0 else "", text) for at, text in enumerate(wrapped)]
