"""Proposals that do just what a cause advises, where it knows the points at which things belong."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from gamespace.arrays import Floats
from gamespace.checks.framework.finding import Finding
from gamespace.checks.measures.terms import Coordinates, spot
from gamespace.checks.neutral_distance import NearerFront
from gamespace.checks.reasons.missing_bases import MissingBases
from gamespace.checks.reasons.odd_bases import FindingFromBase, Move, OddBase
from gamespace.checks.reasons.only_break import OnlyBreak
from gamespace.checks.reasons.resource_findings import NearerResource
from gamespace.checks.reasons.run_findings import UnevenRun
from gamespace.checks.reasons.spawn_findings import FewerSpawns
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.repair import nodes, tiles
from gamespace.repair.step import Proposal, between_sides, explained


def additions(finding: Finding, case: Case) -> Iterator[Proposal]:
    """Gives every team that lacks a resource or a spawn its copy."""
    if isinstance(finding, NearerResource) and finding.lack:
        own, owner, steps = finding.own, str(finding.favours), Proposal()
        for team, at in finding.lack.missing.items():
            taken = [step.node for step in steps]
            steps += nodes.add_like(case, own, _position(case, own, at), owner, team, taken)
        yield steps
    elif isinstance(finding, FewerSpawns):
        yield _adding_bases(case, finding.missing)
    elif isinstance(finding, FindingFromBase) and isinstance(finding.odd, MissingBases):
        yield _adding_bases(case, finding.odd)


def base_moves(finding: Finding, case: Case) -> Iterator[Proposal]:
    """Puts back a base that is out of place, with all that strayed along with it."""
    if isinstance(finding, FindingFromBase) and isinstance(finding.odd, OddBase):
        names = [moves[0].node.name for moves in finding.odd.remedies]
        doubt = nodes.doubt_between(names) if names[1:] else ""
        for moves in finding.odd.remedies:
            yield explained([step for move in moves for step in _moving(case, move)], doubt=doubt)


def goal_moves(finding: Finding, case: Case, *, by_symmetry: bool) -> Iterator[Proposal]:
    """Moves a goal that is known to be out of place. Of two that may be, the clues choose."""
    if isinstance(finding, NearerResource | UnevenRun | NearerFront | OnlyBreak):
        found = finding.misplaced
        if found and len(found.moves) == 1 and found.is_by_symmetry == by_symmetry:
            yield _moving(case, found.moves[0])


def marked(proposals: Iterable[Proposal], advised: list[Proposal]) -> Iterator[Proposal]:
    """The same proposals, with each step marked that is among the `advised`."""
    effects = {step.effect for steps in advised for step in steps}
    for steps in proposals:
        yield [replace(step, is_advised=step.effect in effects) for step in steps]


def _adding_bases(case: Case, missing: MissingBases) -> Proposal:
    steps = Proposal()
    for name, at in zip(missing.names, missing.places, strict=False):  # there may be no places
        model, taken = case.nodes[name], [step.node for step in steps]
        steps += nodes.add_like(case, model, _position(case, model, at), *missing.teams, taken)
    return steps


def _moving(case: Case, move: Move) -> Proposal:
    position = _position(case, move.model, move.to)
    purpose = between_sides(case) if move.node == move.model else f"to match {move.model.name}"
    return nodes.move(case, move.node, position, purpose)


def _position(case: Case, model: Node, at: Coordinates) -> Floats:
    """A point as a position that lies on the tiles and at the height of a node's own."""
    position = case.map.to_positions([at])[0]
    position[2] = spot(case, model)[2]
    return tiles.snapped_like(case, model, position)
