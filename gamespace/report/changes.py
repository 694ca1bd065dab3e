"""What a comparison draws on the map before an edit and after it, in a picture or on a page."""

from dataclasses import replace
from typing import Any, NamedTuple

import shapely

from gamespace.changes import Comparison, FloorChange, WalkChange
from gamespace.checks.framework.drawing import Drawing, Line, Ring
from gamespace.checks.measures.terms import spot, walk_from_base
from gamespace.mapfile.schema import FLOOR
from gamespace.model import queries
from gamespace.model.case import Case
from gamespace.report import palette
from gamespace.report.storeys import storeys_of
from gamespace.report.text import wording
from gamespace.space import Gamespace

_MOST_WALKS = 4
_HANDOVER_KEY = "resource that changed hands"
_SEAM = 1e-6  # of the floor's diagonal: pieces of floor are grown by this, so that they merge
_COLOURS = {"lost": palette.FAULT, "gained": palette.GAINED}


class ChangedArea(NamedTuple):
    """Floor or another surface, on one storey, that only one version of the map has."""

    shape: Any  # a shapely area, seen from above
    storey: int
    key: str  # what the key calls it
    colour: str
    is_floor: bool


class Side(NamedTuple):
    """The changes as they show on one version of a case."""

    drawing: Drawing  # the walks that changed most, and the resources that changed hands
    areas: list[ChangedArea]
    named: list[str]  # the nodes to label


def side(comparison: Comparison, case: Case, *, is_after: bool, is_alone: bool = False) -> Side:
    """The changes on a case of the new map, or else of the old.

    A side marks the floor that only it has. If it `is_alone` in view, also the floor that it lacks.
    """
    chosen = case.map.variant_name, case.movement
    own = [walk for walk in comparison.walks if (walk.variant, walk.movement) == chosen]
    walks = wording.notable_walks(replace(comparison, walks=own))[:_MOST_WALKS]
    first_there = {
        one.resource: one.after if is_after else one.before
        for one in comparison.handovers
        if (one.variant, one.movement) == chosen and one.resource in case.nodes
    }
    rings = [
        Ring(
            spot(case, case.nodes[name]),
            team=team,
            label=f"{name}: {team or 'nobody'} first",
            key=_HANDOVER_KEY,
        )
        for name, team in first_there.items()
    ]
    lines = [line for walk in walks for line in _line(case, walk, is_after)]
    edited = {edit.name for edit in comparison.edits if edit.kind == "node"}
    named = (edited | {walk.goal for walk in walks}) & (case.nodes.keys() - first_there.keys())
    has_all = is_alone and storeys_of(case).count == 1  # floor that is not there has no storey
    kinds = [*_COLOURS] if has_all else ["gained" if is_after else "lost"]
    floor = [one for one in comparison.floor if one.kind in kinds and one.variant == chosen[0]]
    areas = [area for change in floor for area in _areas(case, change)]
    return Side(Drawing(lines, rings), areas, sorted(named))


def case_to_draw(comparison: Comparison, old: Gamespace) -> tuple[str | None, str | None]:
    """A variant and profile of both maps: the first that got worse, or else that changed."""
    changed: list[Any] = [*(one.latest for one in comparison.regressions), *comparison.walks]
    cases = [
        (one.variant, one.movement)
        for one in changed
        if one.variant in (None, *old.variants) and one.movement in old.movements
    ]
    if not cases:
        return next((one.variant for one in comparison.floor), None), None
    if not comparison.regressions:  # the map itself before its variants, and profiles in order
        cases.sort(key=lambda case: (case[0] is not None, comparison.new.movements.index(case[1])))
    return cases[0]


def _line(case: Case, walk: WalkChange, is_after: bool) -> list[Line]:
    """A changed walk as it runs in one version, labelled with its time or length."""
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


def _areas(case: Case, change: FloorChange) -> list[ChangedArea]:
    """The pieces of a change, merged into one area for each storey."""
    storeys, is_floor = storeys_of(case).of(change.positions), change.surface == FLOOR
    key, colour = f"{'floor' if is_floor else 'other surface'} {change.kind}", _COLOURS[change.kind]
    pieces = shapely.buffer(change.pieces, _SEAM * case.map.diagonal, quad_segs=1)
    return [
        ChangedArea(shapely.union_all(pieces[storeys == storey]), storey, key, colour, is_floor)
        for storey in sorted(set(storeys.tolist()))
    ]
