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
from matplotlib.lines import Line2D

from gamespace.checks.framework import verdicts
from gamespace.checks.framework.registry import all_checks
from gamespace.checks.framework.result import Result
from gamespace.model.case import Case
from gamespace.progress import announce
from gamespace.report import palette
from gamespace.report.files import MARK
from gamespace.report.layers.registry import Drawn, drawn, require_known
from gamespace.report.links import bundles
from gamespace.report.looks import colours_of, heading_of, surface_look
from gamespace.report.outcome import Outcome
from gamespace.report.picture import views
from gamespace.report.picture.canvas import MARKS, Canvas, mark_of
from gamespace.report.picture.fonts import fallbacks
from gamespace.report.picture.lead import Paragraph, lead_of
from gamespace.report.picture.views import View
from gamespace.report.storeys import Storeys, storeys_of

_STYLE: Any = {
    "text.parse_math": False,  # a $ in a name is a dollar
    "text.color": palette.INK,
    "svg.fonttype": "none",
    "svg.hashsalt": "gamespace",
}
_MARGIN, _TITLE, _LINE = 0.2, 0.42, 0.2  # inches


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
    layers = [drawn(case, name) for name in show if name not in results]
    return compose(heading_of(case), panels, list(results.values()), kind, layers=layers)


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
    layers: Sequence[Drawn] = (),
    lead: Sequence[Paragraph] = (),
) -> bytes:
    """Panels, each with its own map, between a `lead` and a list of verdicts.

    The key explains the `layers`.
    """
    return rendered(lambda: _figure(heading, lead, panels, results, panel_inches, layers), kind)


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
    layers: Sequence[Drawn],
) -> Figure:
    """Lays out the heading, the panels, the key and the verdicts. Lengths are in inches."""
    storeys = {case: storeys_of(case) for case, _ in panels}
    plans = [(case, view, n) for case, view in panels for n in range(storeys[case].count)]
    left, low, right, high = storeys[panels[0][0]].extent
    aspect = (high - low) / (right - left)
    # Storeys are easier to compare side by side.
    is_strip = aspect < (0.55 if len(plans) == len(panels) else 0.3) and size >= 7
    columns = 1 if is_strip else min(len(plans), 2)
    rows = -(-len(plans) // columns)
    panel_width = min(size * (1.43 if is_strip else 1), 1.3 * size / aspect)
    panel_height = panel_width * aspect
    column_width = max(panel_width, size / columns + 2) if aspect > 1.3 else panel_width
    width = _MARGIN + columns * (column_width + _MARGIN)
    lines = [line for result in results for line in _verdict_lines(result, width)]
    key = _key(panels[-1][0], storeys[panels[-1][0]]) + _line_key(panels[-1][0], layers)
    widest = max((0.5 + 0.07 * len(str(entry.get_label())) for entry in key), default=1)
    key_columns = max(int((width - _MARGIN) / widest), 1)
    below_key = _LINE * ((max(len(key), 1) - 1) // key_columns)
    foot = 0.45 + below_key + _LINE * len(lines) + (_MARGIN if lines else 0)
    lead_lines = [line for paragraph in lead for line in paragraph.lines(width - 2 * _MARGIN)]
    head = 0.4 + _LINE * len(lead_lines) + (0.1 if lead else 0)
    height = head + rows * (_TITLE + panel_height) + foot
    figure = Figure((width, height), dpi=120, facecolor="white")
    inches = figure.dpi_scale_trans

    def write(x: float, y: float, text: str, **style: object) -> None:
        figure.text(x / width, y / height, text, style, va="baseline")

    room = int(width * 7)  # letters
    heading = heading if len(heading) <= room else heading[: room - 1] + "…"
    write(_MARGIN, height - 0.36, heading, size=15, weight="bold")
    for at, (text, style) in enumerate(lead_lines):
        write(_MARGIN, height - 0.45 - _LINE * (at + 1), text, **style)
    for at, (case, view, storey) in enumerate(plans):
        announce("Drawing")
        x = _MARGIN + at % columns * (column_width + _MARGIN)
        y = height - head - (at // columns + 1) * (_TITLE + panel_height)
        box = (x / width, y / height, panel_width / width, panel_height / height)
        canvas = Canvas(figure.add_axes(box), case, storeys[case], storey)
        canvas.floor()
        title = ": ".join(filter(None, [storeys[case].name(storey).capitalize(), view(canvas)]))
        write(x, y + panel_height + 0.09, title, size=10.5)
        canvas.finish()
    figure.legend(
        handles=key, loc="upper left", bbox_to_anchor=(_MARGIN - 0.1, foot),
        bbox_transform=inches, ncols=key_columns, frameon=False, fontsize=8.5,
        columnspacing=1.2, handletextpad=0.4, handlelength=1.5,
    )  # fmt: skip
    for at, (status, text) in enumerate(lines):
        y = foot - below_key - 0.6 - _LINE * at
        write(_MARGIN, y, status.upper(), size=8.5, weight="bold", color=palette.STATUS.get(status))
        write(_MARGIN + 0.85, y, text, size=9)
    return figure


def _verdict_lines(result: Result, width: float) -> list[tuple[str, str]]:
    if result.status == "skipped":
        return []
    matchup = f" ({' v '.join(result.matchup)})" if result.matchup else ""
    wrapped = textwrap.wrap(f"{result.id}{matchup}: {result.message}", int((width - 1.3) * 14.5))
    return [(result.status if at == 0 else "", text) for at, text in enumerate(wrapped)]


def _key(case: Case, storeys: Storeys) -> list[Line2D]:
    """The key's entries for the kinds of node and the surfaces."""
    colours = colours_of(case.map.file)
    used = {mark_of(node) for node in case.nodes.values()}
    base, *others = MARKS
    teams = case.map.file.teams[:6]
    entries = [(f"{team} base", base.marker, colours[team]) for team in teams]
    entries += [(mark.kind, mark.marker, mark.colour) for mark in others if mark in used]
    surfaces = [
        (name, "s", colours[look.team] if look.team else look.colour or "")
        for name, surface in case.map.file.surfaces.items()
        if (look := surface_look(surface))
    ]
    entries += [("another floor", "s", palette.OTHER_STOREY)] * (storeys.count > 1)
    mark: dict[str, Any] = {"ls": "", "mec": palette.INK, "mew": 0.6, "ms": 7}
    swatch = mark | {"mew": 0, "ms": 9}
    return [
        Line2D([], [], marker=marker, mfc=colour, label=name, **style)
        for style, some in ((mark, entries), (swatch, surfaces[:8]))
        for name, marker, colour in some
    ]


def _line_key(case: Case, layers: Sequence[Drawn]) -> list[Line2D]:
    """The key's entries for the lines of some layers, and for every kind of link that is drawn."""
    colours, entries = colours_of(case.map.file), {}
    for layer, drawing, _ in layers:
        for team in dict.fromkeys(line.team for line in drawing.lines):
            words = f"{team}'s {layer.style.key}" if team else layer.style.key
            entries[words] = colours.get(team or "", layer.style.colour), "-"
    links = [*case.profile.given_links, *(link for one in layers for link in one.drawing.links)]
    one_of_each = {(link.kind, *(link.teams or ())): link for link in links}
    for bundle in bundles(case, one_of_each.values()):
        words = f"{bundle.team}'s {bundle.key}" if bundle.team else bundle.key
        colour = colours.get(bundle.team or "", bundle.colour)
        entries[words] = colour, ":" if bundle.is_dotted else "-"
    return [
        Line2D([], [], color=colour, ls=dashes, label=words)
        for words, (colour, dashes) in entries.items()
    ]
