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
from gamespace.report.looks import colours_of, heading_of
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
_TITLE = 0.42  # inches above each panel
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
    """The causes, and each check's worst result, are those of the whole map."""
    outcome = Outcome.even_if_unfinished(case)
    results = [verdicts.worst(r for r in outcome.results if r.id == name) for name in all_checks()]
    if len({result.case for result in outcome.results}) > 1:
        results = [
            replace(
                one, id=one.id if one.status == "pass" else f"{one.id} ({one.case})", matchup=None
            )
            for one in results
        ]
    blamed = [name for cause in outcome.causes for name in cause.nodes[:1]]
    panels: list[tuple[Case, View]] = [(case, partial(views.cells_and_routes, blamed=blamed))]
    panels += [(case, views.traffic_and_sight)] * (len(case.nodes) > 1)
    if all(result.status == "skipped" for result in outcome.results):
        return compose(heading_of(case), panels, [], kind)
    heading = f"{case.map.name} {outcome.verdict}"
    return compose(heading, panels, results, kind, lead=lead_of(outcome, case))


def compose(
    heading: str,
    panels: Sequence[tuple[Case, View]],
    results: Sequence[Result],
    kind: str,
    panel_inches: float = 7.0,
    lead: Sequence[Paragraph] = (),
) -> bytes:
    """Panels, each with its own map, between a `lead` and a list of verdicts."""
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
    plans = [(case, view, n) for case, view in panels for n in range(storeys[case].count)]
    left, low, right, high = storeys[panels[0][0]].extent
    aspect = (high - low) / (right - left)
    # Storeys are easier to compare side by side.
    is_strip = aspect < (0.55 if len(plans) == len(panels) else 0.3) and size >= 7
    columns = 1 if is_strip else min(len(plans), 2)
    panel_width = min(size * (1.43 if is_strip else 1), 1.3 * size / aspect)
    column_width = max(panel_width, size / columns + 2) if aspect > 1.3 else panel_width
    sheet = Sheet(MARGIN + columns * (column_width + MARGIN))

    room = int(sheet.width * 7)  # letters
    sheet.down(0.36)
    sheet.write(heading if len(heading) <= room else heading[: room - 1] + "…", _HEADING)
    sheet.down(0.09 if lead else 0.04)
    for text, style in (line for one in lead for line in one.lines(sheet.width - 2 * MARGIN)):
        sheet.down(LINE)
        sheet.write(text, style)

    key = Key(colours_of(panels[-1][0].map.file))
    for row in (plans[at : at + columns] for at in range(0, len(plans), columns)):
        sheet.down(_TITLE - 0.09)
        for column, (case, view, storey) in enumerate(row):
            announce("Drawing")
            indent = column * (column_width + MARGIN)
            axes = sheet.panel(indent, 0.09, panel_width, panel_width * aspect)
            canvas = Canvas(axes, case, storeys[case], storey, key)
            canvas.floor()
            title = filter(None, [storeys[case].name(storey).capitalize(), view(canvas)])
            sheet.write(": ".join(title), {"size": 10.5}, indent)
            canvas.finish()
        sheet.down(0.09 + panel_width * aspect)

    sheet.legend(key)
    for status, text in (line for one in results for line in _verdict_lines(one, sheet.width)):
        sheet.down(LINE)
        sheet.write(status.upper(), _STATUS | {"color": palette.STATUS.get(status)})
        sheet.write(text, {"size": 9}, indent=0.85)
    return sheet.finished()


def _verdict_lines(result: Result, width: float) -> list[tuple[str, str]]:
    if result.status == "skipped":
        return []
    matchup = f" ({' v '.join(result.matchup)})" if result.matchup else ""
    wrapped = textwrap.wrap(f"{result.id}{matchup}: {result.message}", int((width - 1.3) * 14.5))
    return [(result.status if at == 0 else "", text) for at, text in enumerate(wrapped)]
