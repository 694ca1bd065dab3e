"""The order in which the ways to mend a cause are tried: the likeliest first."""

from collections.abc import Iterator
from itertools import chain, islice, tee

from gamespace.checks.base_exits import TooFewExits
from gamespace.checks.connected import CutOff
from gamespace.checks.framework.margin import DEFAULT_SHARE, span
from gamespace.checks.gank_length import ShortGank
from gamespace.checks.measures.terms import fronts
from gamespace.checks.neutral_distance import NearerFront
from gamespace.checks.reasons.resource_findings import (
    BetterPlacedBase,
    LongerWaysOut,
    QuickerResource,
    RicherResource,
)
from gamespace.checks.spawn_sight import ExposedBase
from gamespace.checks.spawn_trap import SealedBase
from gamespace.checks.timings import MissedTiming
from gamespace.repair import advised, undoing
from gamespace.repair.remedies import remedies
from gamespace.repair.step import Proposal, explained
from gamespace.repair.symmetry import NearSymmetry, OddNode, odd_nodes, odd_walls, reopening
from gamespace.repair.task import Task

# Findings whose own remedies are tried before symmetry: a symmetric map can have them too, or
# they are about figures and not places.
_NOT_OF_SYMMETRY = CutOff, ExposedBase, ShortGank, MissedTiming, RicherResource, QuickerResource
# Findings that compare no teams, so that every side of a symmetric map may have one.
_OF_ANY_SIDE = CutOff, ExposedBase, MissedTiming, SealedBase, TooFewExits
_MOST_RELATED = 2  # other findings about the same things, whose remedies are tried too
_MOST_ODD_NODES = 3
_MOST_AT_ONCE = 8  # findings that one proposal mends


def proposals(task: Task) -> Iterator[Proposal]:
    """The proposals for a cause, none of them empty. Each is computed only when it is asked for.

    Taking back an edit comes first. Then come restoring symmetry and the finding's own remedies,
    in the order that suits the kind of finding. What the cause itself advises is always among them.
    """
    case, finding, findings = task.case, task.cause.finding, task.cause.result.findings
    related = [one for one in findings if not one.subjects.isdisjoint(finding.subjects)]
    others = [one for one in related if one is not finding][:_MOST_RELATED]
    singly = chain.from_iterable(remedies(one, case) for one in [finding, *others])
    own, within_rooms = tee(filter(None, chain(_on_every_side(task), singly)))
    is_every_front = isinstance(finding, NearerFront) and len(related) == len(fronts(case))
    is_own_first = is_every_front or isinstance(finding, _NOT_OF_SYMMETRY)
    # A base that strayed alone is left to the clues, which may tell which of the two it was.
    added, moves = list(advised.additions(finding, case)), list(advised.base_moves(finding, case))
    moves += advised.goal_moves(finding, case, by_symmetry=True)
    restoring = chain(
        added,
        (steps for steps in moves if len(steps) > 1),
        _restoring_symmetry(task, within_rooms),
        moves,
    )
    rest = chain(own, restoring) if is_own_first else chain(restoring, own)
    rest = chain(rest, advised.goal_moves(finding, case, by_symmetry=False))
    is_walled_off = isinstance(finding, CutOff) and not finding.obstacle.gap
    if is_walled_off and (symmetry := NearSymmetry.of(case)):
        # A door that is shut on one side only is best opened as the other side has it.
        rest = chain(reopening(symmetry), rest)
    return filter(None, chain(undoing.proposals(task), advised.marked(rest, added + moves)))


def _on_every_side(task: Task) -> Iterator[Proposal]:
    """Mends a fault that all sides of a symmetric map have, at once: one by one would be unfair."""
    kind = type(task.cause.finding)
    alike = [one for one in task.cause.result.findings if type(one) is kind]
    if (
        issubclass(kind, _OF_ANY_SIDE)
        and 1 < len(alike) <= _MOST_AT_ONCE
        and NearSymmetry.of(task.case)
    ):
        for each in zip(*(remedies(one, task.case) for one in alike), strict=False):
            moved = [step.node for steps in each for step in steps if step.node]
            if all(each) and len(moved) == len(set(moved)):
                yield list({step.effect: step for steps in each for step in steps}.values())


def _restoring_symmetry(task: Task, own: Iterator[Proposal]) -> Iterator[Proposal]:
    """Proposals that restore symmetry: of the suspect nodes, then the walls, then other nodes.

    Where a guess between two twins might take the wrong one out of its room, the first two of the
    finding's `own` remedies come before it, since those keep every node in its room.
    """
    if (symmetry := NearSymmetry.of(task.case)) is None:
        return
    every = odd_nodes(task, symmetry)
    suspects = [odd for odd in every if _is_suspect(task, odd, every)]
    for odd in suspects[:_MOST_ODD_NODES]:
        if odd.may_evict_the_wrong_one:
            stray = odd.stray.node.name
            either = sorted(islice(own, 2), key=lambda steps: steps[0].node != stray)
            yield from (explained(steps, doubt=odd.doubt) for steps in either)
        yield from odd.proposals()
    yield from odd_walls(task, symmetry)
    others = (odd for odd in every if odd not in suspects and not odd.is_base)
    for odd in islice(others, _MOST_ODD_NODES):
        yield from odd.proposals()


def _is_suspect(task: Task, odd: OddNode, every: list[OddNode]) -> bool:
    """Whether the cause points at an odd node.

    Spawns are often a little uneven, so a base is suspect only if it is off by more than the
    margin, and the checks blame it or no other node is farther off.
    """
    cause = task.cause
    is_named = any(node.name in cause.nodes for node in odd.nodes)
    is_farthest = odd.miss >= max((one.miss for one in every if not one.is_lone), default=0)
    if not odd.is_base:
        # Such a cause names the base, though one stray flag or mine can be all that it rests on.
        return is_named or (is_farthest and isinstance(cause.finding, BetterPlacedBase))
    if "symmetry" in cause.checks:
        return is_named or is_farthest
    is_blamed = is_named and not isinstance(cause.finding, LongerWaysOut)
    return odd.miss > DEFAULT_SHARE * span(task.case) and (is_blamed or is_farthest)
