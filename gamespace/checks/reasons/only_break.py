"""Finds the one node that breaks a map's symmetry, to explain a sum over the whole map.

A sum, such as the traffic, says who is ahead but not why. Where all else is symmetric, that node
is the reason.
"""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from gamespace.checks.framework.margin import DEFAULT_SHARE, span
from gamespace.checks.framework.standings import Standings
from gamespace.checks.measures.symmetry.counterparts import layout_between
from gamespace.checks.measures.symmetry.layout import image_on_floor
from gamespace.checks.measures.terms import (
    Coordinates,
    from_base,
    names_of,
    node_walks,
    reached_by_any,
)
from gamespace.checks.reasons.misplaced import Misplaced, Strays
from gamespace.checks.reasons.odd_bases import FindingFromBase, Move, OddBase
from gamespace.checks.reasons.resource_findings import nearer_than
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.phrases import coordinates, listed
from gamespace.units import Quantity, Unit


@dataclass(frozen=True, kw_only=True)
class OnlyBreak(FindingFromBase):
    """One node is out of place on a map that is otherwise symmetric."""

    words: str
    misplaced: Misplaced | None = None  # unless it is a base, which is `odd`, or has no counterpart
    vacancies: tuple[Coordinates, ...] = ()  # where its counterparts belong, if it has none

    @property
    def subjects(self) -> set[Hashable]:
        return {*self.nodes}

    @property
    def missing_at(self) -> tuple[Coordinates, ...]:
        return self.vacancies

    @property
    def message(self) -> str:
        return self.words

    @property
    def advice(self) -> str:
        if remedy := self.odd or self.misplaced:
            return remedy.advice
        places = listed(map(coordinates, self.vacancies))
        return f"Add one like it at {places}, or delete {self.nodes[0]}."


def only_break(
    case: Case, standings: Standings, tolerance: float, counted: Sequence[Node]
) -> OnlyBreak | None:
    """The base, or the one of the `counted` nodes, that accounts for a sum that fails."""
    best, worst = standings.best, standings.worst
    if standings.gap <= tolerance or layout_between(case, best, worst) is None:
        return None
    strays, margin = Strays.of(case, best), DEFAULT_SHARE * span(case)
    # A node that is only nudged may be odd too, and is no cause.
    moves = {
        node: move
        for node in strays.odd
        if node in counted
        if not (move := _move_of(strays, node)) or _length(case, move) > margin
    }
    if odd := OddBase.between(case, best, worst):
        if not set(odd.names).issuperset(names_of(moves)):
            return None
        size, words = _out_of_place(case, odd.remedies[0][0])
        return OnlyBreak(size=size, words=words, nodes=odd.names, odd=odd)
    rest = [node for node in counted if node not in moves]
    if not moves or not _are_other_walks_even(case, best, worst, rest):
        return None
    known = [move for move in moves.values() if move]
    if known and {known[0].node, known[0].model}.issuperset(moves):
        return _moved(case, known)
    return _lone(strays, *moves) if len(moves) == 1 else None


def _move_of(strays: Strays, node: Node) -> Move | None:
    """The shorter of an odd node's moves to its counterpart's image, and to the middle."""
    case = strays.case
    moves = [strays.to_vacancy(node), strays.to_middle(node, case.teams, span(case) / 4)]
    return min(filter(None, moves), key=lambda move: _length(case, move), default=None)


def _are_other_walks_even(case: Case, best: str, worst: str, nodes: list[Node]) -> bool:
    """Whether two teams' walks to counterparts agree, so that no wall is to blame as well."""
    layout, nodes = layout_between(case, best, worst), reached_by_any(case, nodes)
    if layout is None or not nodes:
        return layout is not None
    misses = layout.misses(case, nodes, nodes)
    own, theirs = from_base(case, best, nodes), from_base(case, worst, nodes)[misses.argmin(axis=1)]
    is_even = np.isclose(own, theirs, rtol=0, atol=layout.slack)
    return all(compress(is_even, misses.min(axis=1) <= layout.slack))


def _lone(strays: Strays, node: Node) -> OnlyBreak | None:
    """Tells a node that has no counterpart, if there is floor for each that it lacks."""
    images = [image_on_floor(strays.case, one.symmetry, node) for one in strays.layouts.values()]
    if len(vacancies := tuple(filter(None, images))) < len(strays.case.teams) - 1:
        return None
    size, words = Quantity(1, Unit.COUNT), f"{node.name} has no counterpart"
    return OnlyBreak(size=size, words=words, nodes=(node.name,), vacancies=vacancies)


def _moved(case: Case, moves: list[Move]) -> OnlyBreak:
    """Tells a move by the walks that it evens or, where those are even already, by its length."""
    moves = sorted(moves, key=lambda move: node_walks(case, [move.node]).min())
    move = moves[0]
    walks = node_walks(case, pair := [move.node, move.model])
    if move.node == move.model:
        misplaced, teams = Misplaced.to_middle(move), (walks[:, 0].argmin(), walks[:, 0].argmax())
    else:
        misplaced, teams = Misplaced.to_images(case, moves), tuple(walks.argmin(axis=0))
    (near, best, own), (far, worst, other) = sorted(
        (float(walks[team, at]), case.teams[team], pair[at].name) for at, team in enumerate(teams)
    )
    if best != worst and DEFAULT_SHARE * span(case) < far - near < np.inf:
        size, times = case.travel(far - near), (case.travel(near), case.travel(far))
        words = nearer_than((best, worst), (own, other), size, times)
    else:
        size, words = _out_of_place(case, move)
    nodes = names_of(one.node for one in moves)
    return OnlyBreak(size=size, words=words, nodes=nodes, misplaced=misplaced)


def _out_of_place(case: Case, move: Move) -> tuple[Quantity, str]:
    """The length of a move, and a message that gives it."""
    size, node, model = case.travel(_length(case, move)), move.node.name, move.model.name
    place = "the middle" if node == model else f"where it would match {model}"
    return size, f"{node} is {size.in_full} from {place}"


def _length(case: Case, move: Move) -> float:
    """In plan view, and in the map's units."""
    start, end = case.map.to_positions([move.node.at, move.to])[:, :2]
    return float(np.linalg.norm(end - start))
