"""Faults to plant in a fair map, and noise that must not count as one.

Each function returns the edits that make its fault for one team, or none if the map has no room
for it. Sizes are shares of the shortest walk between rival bases.
"""

import numpy as np
import shapely
from numpy.random import Generator

from gamespace.checks.framework.margin import DEFAULT_SHARE, span
from gamespace.checks.measures.exits.enclosures import enclosure
from gamespace.checks.measures.exits.widths import find_exits
from gamespace.checks.measures.terms import bases, from_bases, near_length, resources
from gamespace.mapfile.edit import Edit
from gamespace.model.case import Case
from gamespace.model.map import Map
from gamespace.model.node import Node

MOVE = 0.1
_CLOSE = 0.1  # a move may miss its length by this share of it
_MOST_CUTS = 8  # that widening a base's exits may take


def shaken(case: Case, random: Generator) -> list[Edit]:
    """Every node moves by a quarter of the default margin, in a direction that no wall bars."""
    step, edits = DEFAULT_SHARE * span(case) / 4, []
    floor = case.map.level.shapes["floor"]
    for node in case.nodes.values():
        turns = random.uniform(0, 2 * np.pi, 20)
        ends = (node.at + step * np.c_[np.cos(turns), np.sin(turns)]).tolist()
        clear = (end for end in ends if floor.covers(shapely.LineString([node.at, end])))
        edits += [Edit(("nodes", node.name, "at"), end) for end in list(clear)[:1]]
    return edits


def nearest_resource_moved(case: Case, team: str, random: Generator) -> list[Edit]:
    """The team's nearest resource outside its base is put that much farther from it."""
    return _nearest_resource_shifted(case, team, MOVE * span(case), random)


def nearest_resource_moved_nearer(case: Case, team: str, random: Generator) -> list[Edit]:
    """The same resource is put that much nearer."""
    return _nearest_resource_shifted(case, team, -MOVE * span(case), random)


def _nearest_resource_shifted(case: Case, team: str, by: float, random: Generator) -> list[Edit]:
    nodes = resources(case)
    walks = from_bases(case, nodes)[team]
    nearest = int(np.where(walks > near_length(case, None), walks, np.inf).argmin())
    move = abs(by)
    from_home = _walks_from(case, team, bases(case, team)[0])
    is_so_far = np.abs(from_home - walks[nearest] - by) < _CLOSE * move
    from_old = np.where(is_so_far, _walks_from(case, team, nodes[nearest]), np.inf)
    return _moved(
        case,
        nodes[nearest],
        (from_old < np.inf) & (from_old <= from_old.min() + _CLOSE * move),
        random,
    )


def own_resource_deleted(case: Case, team: str, random: Generator) -> list[Edit]:
    """Any one resource goes that the team is first to, by more than the length of a move."""
    nodes = resources(case)
    walks = from_bases(case, nodes)
    leads = np.min([walks[other] for other in walks if other != team], axis=0)
    own = [
        node
        for node, rival, walk in zip(nodes, leads, walks[team], strict=True)
        if rival > walk + MOVE * span(case) and not node.is_base
    ]
    return [Edit(("nodes", own[random.integers(len(own))].name), None)] if own else []


def base_moved(case: Case, team: str, random: Generator) -> list[Edit]:
    """The base moves in any direction."""
    base, move = bases(case, team)[0], MOVE * span(case)
    return _moved(case, base, np.abs(_walks_from(case, team, base) - move) < _CLOSE * move, random)


def base_moved_alone(case: Case, team: str, random: Generator) -> list[Edit]:
    """The base moves in any direction, and a resource that it stands on stays where it is.

    The corpus gives a StarCraft base the value of its mine, so `base_moved` moves the two.
    """
    base, edits = bases(case, team)[0], base_moved(case, team, random)
    if edits and base.is_resource:
        mine = {"at": list(base.at), "value": base.value}
        edits += [Edit(("nodes", base.name, "value"), None), Edit(("nodes", f"{team}_mine"), mine)]
    return edits


def base_moved_along(case: Case, team: str, random: Generator) -> list[Edit]:
    """The base moves mostly towards the other bases or away, which changes its walk to them.

    A move across that way may change no walk at all, as round a base's only ramp.
    """
    base, move = bases(case, team)[0], MOVE * span(case)
    rivals = [node.index for other in case.teams if other != team for node in bases(case, other)]
    field, agent = case.agent(team).field(rivals), case.agent(team)
    change = field.over(case.profile.patches()) - field.lengths(agent.nodes[base.index])
    is_moved = np.abs(_walks_from(case, team, base) - move) < _CLOSE * move
    return _moved(case, base, is_moved & (np.abs(change) > move / 2), random)


def exits_halved(case: Case, team: str, random: Generator) -> list[Edit]:
    """A wall is built across half of each passage out of a walled base."""
    exits = find_exits(case, None)[team]
    if not exits.ways_out:
        return []
    halves = [shapely.LineString([ends[0], ends.mean(axis=0)]) for ends in exits.cordon.passages]
    walls = shapely.buffer(halves, case.map.resolution / 2, cap_style="flat")
    return [Edit(("areas",), [_area(wall, "wall") for wall in walls])]


def exits_doubled(case: Case, team: str, random: Generator) -> list[Edit]:
    """Walls are cut back round the passages out of a walled base, until it has twice the width."""
    exits = find_exits(case, None)[team]
    cut, wanted, areas = exits.cordon, 2 * exits.cordon.width, []
    for _ in range(_MOST_CUTS if exits.ways_out else 0):
        middles = shapely.points(cut.passages.mean(axis=1)[:, :2])
        discs = shapely.buffer(middles, cut.widths * wanted / cut.width / 2, quad_segs=4)
        areas += [_area(disc, "floor") for disc in discs]
        edits = [Edit(("areas",), list(areas))]
        widened = Case.of(Map.open(case.map.document.edited(edits)))
        cut = enclosure(widened, team).cordon(exits.radius, shun=exits.shun)
        if cut.width >= (1 - _CLOSE) * wanted:
            return edits
    return []


def _walks_from(case: Case, team: str, node: Node) -> np.ndarray:
    return case.agent(team).field([node.index]).over(case.profile.patches())


def _moved(case: Case, node: Node, patches: np.ndarray, random: Generator) -> list[Edit]:
    spots = np.flatnonzero(patches)
    if not len(spots):
        return []
    place = case.profile.patches().places[random.choice(spots)]
    return [Edit(("nodes", node.name, "at"), list(case.map.to_coordinates(place.positions)[0]))]


def _area(shape: shapely.Polygon, surface: str) -> dict[str, object]:
    return {"polygon": shapely.get_coordinates(shape)[:-1].tolist(), "surface": surface}
