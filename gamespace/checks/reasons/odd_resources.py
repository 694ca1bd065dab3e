"""Tells why a resource is nearer to one team: it lacks a copy, or strayed, or a wall intervenes."""

from dataclasses import replace

import numpy as np

from gamespace.checks.framework.margin import span
from gamespace.checks.measures.runs import shortest_run
from gamespace.checks.measures.symmetry.copies import Copies
from gamespace.checks.measures.symmetry.counterparts import layout_between
from gamespace.checks.measures.symmetry.layout import Layout, image_on_floor
from gamespace.checks.measures.terms import are_alike, bases, from_base, values_of
from gamespace.checks.reasons.detours import blocked_at, is_by_walls, straight_lines
from gamespace.checks.reasons.misplaced import Misplaced
from gamespace.checks.reasons.resource_findings import NearerResource
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.phrases import name_parts

_MIDDLE = 0.1  # in spans: a resource that is this near its own image is meant to be shared


def with_reason(case: Case, found: NearerResource, resources: list[Node]) -> NearerResource:
    """The same finding, with all that the map shows of why the two walks differ."""
    best, worst = str(found.favours), str(found.against)
    layout, lack = layout_between(case, best, worst), None
    is_lone = found.own == found.counterpart
    if not found.is_in_place:
        own, theirs = (Copies.of(case, one, best, resources) for one in _pair(found))
        # Two that each match a third team's were paired only for want of their own counterparts.
        are_apart = own.present and theirs.present
        if are_apart or (is_lone and not _is_shared(case, found, layout, resources)):
            lack = own
        if lack and worst in lack.missing:
            return _at_nearest_copy(case, found, lack)
    if not lack and (misplaced := Misplaced.behind(case, best, worst, *_pair(found))):
        return replace(found, misplaced=misplaced)
    short, long = (
        shortest_run(case, team, bases(case, team), [goal])
        for team, goal in zip((best, worst), _pair(found), strict=True)
    )
    near, far = (straight_lines(case, bases(case, run.team), [run.end])[0] for run in (short, long))
    if is_by_walls(found.length, far - near):
        return replace(found, is_by_walls=True, wall=blocked_at(case, short, long))
    if is_lone and not lack:
        return replace(found, misplaced=Misplaced.by_walks(case, best, worst, found.own))
    return replace(found, lack=lack) if is_lone else found


def _pair(found: NearerResource) -> tuple[Node, Node]:
    return found.own, found.counterpart


def _is_shared(
    case: Case, found: NearerResource, layout: Layout | None, resources: list[Node]
) -> bool:
    """Whether a resource with no counterpart is near enough to the middle to belong there.

    It may be twice as far if it is the only one of its kind, and twice again if the middle has
    room for it, as a mirror's axis always has.
    """
    node = found.own
    is_unique = are_alike(values_of([node]), values_of(resources)).sum() == 1
    miss, has_room = found.length, True
    if layout and image_on_floor(case, layout.symmetry, node):
        misses = layout.misses(case, resources, resources).diagonal()
        miss = max(miss, misses[resources.index(node)])
        has_room = layout.symmetry.axis is not None or misses.min() > layout.slack
        is_unique = is_unique or _has_a_name_of_its_own(case, node, resources)
    leeway = (4 if has_room else 2) if is_unique else 1
    return bool(miss <= leeway * _MIDDLE * span(case))


def _has_a_name_of_its_own(case: Case, node: Node, resources: list[Node]) -> bool:
    """Whether it is named as "rocket" is: not for a team, and not as one of a numbered series.

    Weapons often have one value, so only their names tell them apart.
    """
    words, sides = _words(node.name), {word for team in case.teams for word in _words(team)}
    is_in_series = any(_words(other.name) == words for other in resources if other != node)
    return not (node.team or is_in_series) and sides.isdisjoint(words)


def _words(name: str) -> list[str]:
    """The words of a name, without its numbers.

    >>> _words("RedMine_2")
    ['red', 'mine']
    """
    return [part for part in name_parts(name) if not part.isdigit()]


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
