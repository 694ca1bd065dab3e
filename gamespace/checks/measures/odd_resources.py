"""Tells why a resource is nearer to one team: it lacks a copy, or strayed, or a wall is in the way.

With two teams, either of two counterparts may have strayed. With more, the other sides decide.
"""

from dataclasses import replace

import numpy as np

from gamespace.checks.framework.margin import span
from gamespace.checks.measures.copies import Copies
from gamespace.checks.measures.counterparts import layout_between
from gamespace.checks.measures.detours import blocked_at, is_by_walls, straight_lines
from gamespace.checks.measures.layout import Layout, image_on_floor
from gamespace.checks.measures.odd_bases import Move
from gamespace.checks.measures.resource_findings import NearerResource
from gamespace.checks.measures.runs import shortest_run
from gamespace.checks.measures.terms import are_alike, bases, from_base, values_of
from gamespace.model.case import Case
from gamespace.model.node import Node

_MIDDLE = 0.1  # in spans: a resource that is this near its own image is meant to be shared


def with_reason(case: Case, found: NearerResource, resources: list[Node]) -> NearerResource:
    """The same finding, with all that the map shows of why the two walks differ."""
    best, worst = str(found.favours), str(found.against)
    layout, lack = layout_between(case, best, worst), None
    if not found.is_in_place:
        own, theirs = (Copies.of(case, one, best, resources) for one in _pair(found))
        if layout and bool(own.present) != bool(theirs.present):
            return replace(found, stray=_stray(case, found, layout, is_own=not own.present))
        # Two that each match a third team's were paired only for want of their own counterparts.
        is_alone = found.own == found.counterpart and not _is_shared(case, found, layout, resources)
        if own.present or is_alone:
            lack = own
        if lack and worst in lack.missing:
            return _at_nearest_copy(case, found, lack)
    short, long = (
        shortest_run(case, team, bases(case, team), [goal])
        for team, goal in zip((best, worst), _pair(found), strict=True)
    )
    near, far = (straight_lines(case, bases(case, run.team), [run.end])[0] for run in (short, long))
    if is_by_walls(found.length, far - near):
        return replace(found, is_by_walls=True, wall=blocked_at(case, short, long))
    return replace(found, lack=lack) if found.own == found.counterpart else found


def _pair(found: NearerResource) -> tuple[Node, Node]:
    return found.own, found.counterpart


def _stray(case: Case, found: NearerResource, layout: Layout, *, is_own: bool) -> Move | None:
    """The move that puts one of a pair at the other's image."""
    stray, model = _pair(found) if is_own else _pair(found)[::-1]
    to = image_on_floor(case, (layout.reversed if is_own else layout).symmetry, model)
    return Move(stray, model, to) if to else None


def _is_shared(
    case: Case, found: NearerResource, layout: Layout | None, resources: list[Node]
) -> bool:
    """Whether a resource with no counterpart is near enough to the middle to belong there.

    It may be twice as far if no other has its value, and twice again if none lies in the middle.
    """
    node, (near, far) = found.own, found.walks
    if 2 * near.amount < far.amount:
        return False
    is_unique = are_alike(values_of([node]), values_of(resources)).sum() == 1
    miss, is_middle_empty = found.length, True
    if layout and image_on_floor(case, layout.symmetry, node):
        misses = layout.misses(case, resources, resources).diagonal()
        miss = max(miss, misses[resources.index(node)])
        is_middle_empty = misses.min() > layout.slack
    leeway = (4 if is_middle_empty else 2) if is_unique else 1
    return bool(miss <= leeway * _MIDDLE * span(case))


def _at_nearest_copy(case: Case, found: NearerResource, lack: Copies) -> NearerResource:
    """The finding for a lack, measured to the copy that the harmed team must go to instead."""
    owned = {str(found.favours): found.own} | lack.present
    nears = np.array([from_base(case, team, [node])[0] for team, node in owned.items()])
    fars = from_base(case, found.against, [*owned.values()])
    # Copies that are equally near stand in the order of their teams, as in every check.
    order = [(round(far / span(case), 7), team) for far, team in zip(fars, owned, strict=True)]
    at = min(range(len(order)), key=lambda at: (not nears[at] < fars[at], order[at]))
    team, length = order[at][1], float(fars[at] - nears[at])
    if not length > 0:
        return found
    return replace(
        found,
        size=case.travel(length),
        length=length,
        nodes=(owned[team].name,),
        favours=team,
        own=owned[team],
        counterpart=owned[team],
        walks=(case.travel(nears[at]), case.travel(fars[at])),
        lack=replace(lack, present=dict(sorted(owned.items()))),
    )
