"""The order in which the ways to mend a cause are tried: the likeliest first."""

from collections.abc import Iterator
from itertools import chain, islice

from gamespace.checks.base_exits import TooFewExits
from gamespace.checks.connected import CutOff
from gamespace.checks.framework.margin import DEFAULT_SHARE, span
from gamespace.checks.gank_length import ShortGank
from gamespace.checks.measures.resource_findings import (
    BetterPlacedBase,
    LongerWaysOut,
    QuickerResource,
    RicherResource,
)
from gamespace.checks.measures.terms import fronts
from gamespace.checks.neutral_distance import NearerFront
from gamespace.checks.spawn_sight import ExposedBase
from gamespace.checks.spawn_trap import SealedBase
from gamespace.checks.timings import MissedTiming
from gamespace.repair import undoing
from gamespace.repair.remedies import remedies
from gamespace.repair.step import Proposal, explained
from gamespace.repair.symmetry import NearSymmetry, OddNode, odd_nodes, odd_walls
from gamespace.repair.task import Task

# Faults that a symmetric map can have too, or that no move of a node or wall would mend.
_NOT_OF_SYMMETRY = CutOff, ExposedBase, ShortGank, MissedTiming, RicherResource, QuickerResource
_OF_ANY_SIDE = CutOff, ExposedBase, MissedTiming, SealedBase, TooFewExits
_MOST_ODD_NODES = 3
_MOST_AT_ONCE = 8


def proposals(task: Task) -> Iterator[Proposal]:
    """Each is computed only when it is asked for."""
    case, finding, findings = task.case, task.cause.finding, task.cause.result.findings
    related = [one for one in findings if not one.subjects.isdisjoint(finding.subjects)]
    singly = chain.from_iterable(remedies(one, case) for one in [finding, *related[1:3]])
    own = filter(None, chain(_on_every_side(task), singly))
    is_own_first = isinstance(finding, _NOT_OF_SYMMETRY) or (
        isinstance(finding, NearerFront) and len(related) == len(fronts(case))
    )
    restoring = _restoring_symmetry(task, own)
    rest = chain(own, restoring) if is_own_first else chain(restoring, own)
    return filter(None, chain(undoing.proposals(task), rest))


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
                yield list({str(step): step for steps in each for step in steps}.values())


def _restoring_symmetry(task: Task, own: Iterator[Proposal]) -> Iterator[Proposal]:
    """The suspect nodes first, then the walls, and then other nodes.

    Before a guess that would take a node out of its room comes the first of the `own` remedies,
    which takes none out.
    """
    if (symmetry := NearSymmetry.of(task.case)) is None:
        return
    every = odd_nodes(task, symmetry)
    suspects = [odd for odd in every if _is_suspect(task, odd, every)]
    for odd in suspects[:_MOST_ODD_NODES]:
        if odd.may_evict_the_wrong_one:
            yield explained(next(own, []), doubt=odd.doubt)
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
