"""A comparison as a picture: the map before, and the map after."""

from dataclasses import replace
from typing import Any

import shapely
from matplotlib.colors import to_rgba
from matplotlib.patches import Patch, PathPatch

from gamespace.changes import Comparison, FloorChange, WalkChange
from gamespace.checks.framework.drawing import Drawing, Line, Ring
from gamespace.checks.framework.result import Result
from gamespace.checks.measures.terms import spot, walk_from_base
from gamespace.mapfile.schema import FLOOR
from gamespace.model import queries
from gamespace.model.case import Case
from gamespace.report import palette
from gamespace.report.looks import heading_of
from gamespace.report.picture.canvas import Canvas, path_of
from gamespace.report.picture.figure import compose
from gamespace.report.picture.views import View, cells_and_routes
from gamespace.report.shapes import rings
from gamespace.report.text import wording
from gamespace.space import Gamespace

_MOST_WALKS, _MOST_VERDICTS = 4, 12
_LOOKS = {"lost": (palette.FAULT, "xxxx"), "gained": (palette.GAINED, "////")}


def diff_picture(comparison: Comparison, kind: str) -> bytes:
    """Draws one profile and variant: the first that got worse, or else the first that changed."""
    old, new = comparison.old, comparison.new
    changed = [one for one in wording.by_weight(comparison.checks) if one.trend != "same"]
    verdicts = [_verdict(one.latest, wording.sentence(one), one.trend) for one in changed]
    verdicts = verdicts[:_MOST_VERDICTS]
    if old is None:
        return compose(f"{new.name}: a new map", [(new.case, cells_and_routes)], verdicts, kind)
    variant, movement = _case_to_draw(comparison, old)
    was, now = (one.case.variant(variant).using(movement) for one in (old, new))
    panels = [(was, _side(comparison, is_after=False)), (now, _side(comparison, is_after=True))]
    return compose(f"{heading_of(now)}: what changed", panels, verdicts, kind)


def _case_to_draw(comparison: Comparison, old: Gamespace) -> tuple[str | None, str | None]:
    """A variant and a profile that both maps have."""
    changed: list[Any] = [*(one.latest for one in comparison.regressions), *comparison.walks]
    cases = [
        (one.variant, one.movement)
        for one in changed
        if one.variant in (None, *old.variants) and one.movement in old.movements
    ]
    if not comparison.regressions:
        cases.sort(key=lambda case: (case[0] is not None, comparison.new.movements.index(case[1])))
    return cases[0] if cases else (next((one.variant for one in comparison.floor), None), None)


def _verdict(result: Result, sentence: str, trend: str) -> Result:
    # A check that stopped running has to be listed too, and never as a pass.
    status: Any = "stopped" if trend == "stopped" else result.status
    return replace(
        result, id=f"{result.id} ({result.case})", matchup=None, message=sentence, status=status
    )


def _side(comparison: Comparison, *, is_after: bool) -> View:
    def draw(canvas: Canvas) -> str:
        case, kind = canvas.case, "gained" if is_after else "lost"
        chosen = case.map.variant_name, case.movement
        floor = [
            c for c in comparison.floor if (c.kind, c.variant) == (kind, case.map.variant_name)
        ]
        _floor(canvas, floor, kind)
        whole = replace(
            comparison, walks=[w for w in comparison.walks if (w.variant, w.movement) == chosen]
        )
        walks = wording.notable_walks(whole)[:_MOST_WALKS]
        handovers = {
            h.resource: h for h in comparison.handovers if (h.variant, h.movement) == chosen
        }
        handed = [
            Ring(spot(case, case.nodes[name]), team=team, label=f"{name}: {team or 'nobody'} first")
            for name, one in handovers.items()
            for team in [one.after if is_after else one.before]
        ]
        canvas.draw(Drawing([line for w in walks for line in _line(case, w, is_after)], handed))
        named = {walk.goal for walk in walks} | {
            edit.name for edit in comparison.edits if edit.kind == "node"
        }
        canvas.nodes(names=False)
        for name in sorted(named & set(case.nodes) - set(handovers)):
            if canvas.is_here(case.map.node_places[case.nodes[name].index].positions)[0]:
                canvas.labels.add(spot(case, case.nodes[name]), name, rank=1)
        return "After" if is_after else "Before"

    return draw


def _line(case: Case, walk: WalkChange, is_after: bool) -> list[Line]:
    label = wording.walk_size(walk.before, walk.seconds_before)
    if is_after:
        change = wording.walk_change(walk).partition(", ")[0]
        label = f"{wording.walk_size(walk.after, walk.seconds_after)} ({change})"
    if walk.start is None:
        lines = walk_from_base(case, walk.team, case.nodes[walk.goal])
        return [replace(line, label=label) for line in lines]
    agent = case.agent(walk.team)
    ends = queries.places(case, [walk.start, walk.goal], agent)
    found = agent.pathfinder.walk(ends[0], ends[1])
    return [Line(found.places.positions, walk.team, label)] if found else []


def _floor(canvas: Canvas, changes: list[FloorChange], kind: str) -> None:
    """Floor is filled and other surfaces are hatched, with a key above the panel."""
    colour, hatch = _LOOKS[kind]
    key = {}
    for change in changes:
        pieces = change.pieces[canvas.is_here(change.positions)]
        if not len(pieces):
            continue
        is_floor = change.surface == FLOOR
        look: dict[str, Any] = {"ec": colour, "lw": 0.9, "fc": to_rgba(colour, 0.7 * is_floor)}
        look |= {} if is_floor else {"hatch": hatch, "lw": 0.4}
        shape = shapely.union_all(
            shapely.buffer(pieces, 1e-6 * canvas.case.map.diagonal, quad_segs=1)
        )
        canvas.axes.add_artist(PathPatch(path_of(rings(shape)), zorder=3.5, **look))
        label = f"{'floor' if is_floor else 'other surface'} {kind}"
        key[label] = Patch(label=label, **look)
    if key:
        canvas.axes.legend(
            handles=list(key.values()), loc="lower right", bbox_to_anchor=(1, 1), ncols=2,
            frameon=False, fontsize=8.5, borderaxespad=0.1, columnspacing=1.2,
        )  # fmt: skip
