"""Chooses repairs: it takes a map's causes in turn, and tries the proposals for each."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from gamespace.checks.framework import verdicts
from gamespace.checks.framework.causes import Cause, causes_of
from gamespace.checks.framework.result import Result
from gamespace.mapfile.schema import PINNED
from gamespace.model.case import Case
from gamespace.repair.proposals import proposals
from gamespace.repair.step import Proposal, Step, are_alike
from gamespace.repair.task import Task
from gamespace.repair.trials import Repair, Trials, case_of, excess_of
from gamespace.repair.versions import Changes, Earlier

TRIES = 20  # proposals that are tried on a copy of the map, in all
_TRIES_A_CAUSE = 8
_ALTERNATIVES = 2  # further tries, once a repair mends everything


@dataclass(frozen=True)
class Advice:
    """What is wrong with a map, and the repairs that were found."""

    failing: list[Result]
    causes: list[Cause]
    repairs: list[Repair]  # the best first
    to_build: list[Step]  # changes to a bare navmesh, which can be neither written nor verified
    doubts: list[str]  # where the first repair changes one of two things, and either would do
    is_cut_short: bool  # the tries ran out


def suggest(
    case: Case,
    only: Iterable[str] = (),
    pinned: Iterable[str] = (),
    count: int = 3,
    tries: int = TRIES,
    earlier: Sequence[Earlier] = (),
) -> Advice:
    """Up to `count` repairs of the failing checks, or of `only` some, that harm no other check.

    Nodes that are `pinned`, here or by their tag, are left alone. `earlier` versions of the map,
    the latest first, show which of two counterparts was edited.
    """
    if only := list(only):
        only = [result.id for result in verdicts.check_all(case, only)]  # or raises MapError
    fixed = {case.node(name).name for name in pinned}
    fixed |= {node.name for node in case.nodes.values() if PINNED in map(str.casefold, node.tags)}
    trials = Trials(case, only)
    search = _Search(trials, fixed, tries, earlier)
    found = search.repairs()
    whole = [repair for repair in found if not trials.failing(repair)]
    even = [repair for repair in whole if repair.is_even]
    partial = [repair for repair in found if repair.mended or repair.causes]
    repairs = even or whole or partial
    repairs.sort(key=lambda repair: (len(repair.left), -len(repair.causes), not repair.is_even))
    to_build = [] if whole else [step for steps in search.to_build.values() for step in steps]
    failing, is_cut_short = trials.failing(trials.start), not whole and not search.tries
    doubts = _doubts(repairs, search.one_sided)
    return Advice(failing, trials.causes, repairs[:count], to_build, doubts, is_cut_short)


def _doubts(repairs: list[Repair], one_sided: set[str]) -> list[str]:
    """The first repair's doubts, less those whose other answer was pinned or did not help."""
    own = dict.fromkeys(step.doubt for repair in repairs[:1] for step in repair.steps if step.doubt)
    shared = {step.doubt for repair in repairs[1:] for step in repair.steps}
    return [doubt for doubt in own if doubt in shared or doubt not in one_sided]


class _Search:
    """A greedy search. Where no one proposal mends all, it goes on from the one that helps most."""

    def __init__(
        self, trials: Trials, pinned: Collection[str], tries: int, earlier: Sequence[Earlier]
    ) -> None:
        self._trials, self._pinned, self.tries, self._earlier = trials, pinned, tries, earlier
        # By each cause's message, its first proposal that can be neither written nor tried.
        self.to_build: dict[str, Proposal] = {}
        # The doubts of the proposals that were pinned, or were tried and did not help.
        self.one_sided: set[str] = set()
        # The nodes for which a move has been found that mends everything.
        self._placed: set[str | None] = set()

    def repairs(self) -> list[Repair]:
        """Every repair that helped, whole or partial, in the order in which they were found."""
        made, found, failing = self._trials.start, [], self._trials.failing
        while failing(made) and (further := list(self._one_step_on(made))):
            found += further
            made = min(further, key=lambda repair: excess_of(failing(repair)))
        return found

    def _one_step_on(self, made: Repair) -> Iterator[Repair]:
        """The repairs that add one proposal to those `made`, for the first cause that has any."""
        seen: list[Proposal] = []
        for cause in causes_of(self._trials.failing(made)):
            has_helped = is_mended = False
            for steps in islice(self._allowed(made, cause, seen), _TRIES_A_CAUSE):
                if not self.tries:
                    return
                self.tries -= 1
                if (repair := self._trials.tried(made, steps)) is None:
                    self.one_sided.add(steps[0].doubt)
                    continue
                yield repair
                has_helped, left = True, self._trials.failing(repair)
                if not left and repair.is_even:
                    self.tries, is_mended = min(self.tries, _ALTERNATIVES), True
                    self._placed.update(step.node for step in steps if len(steps) == 1)
                elif steps[0].doubt:
                    continue  # the other answer to a tie may leave less to mend
                elif left and not is_mended and _only_others_fail(made, cause, left):
                    return  # this cause is mended, so the tries go to the next
            if has_helped:
                return

    def _allowed(self, made: Repair, cause: Cause, seen: list[Proposal]) -> Iterator[Proposal]:
        """A cause's proposals that are new, can be tried, and change no node a second time."""
        cause = _in_the_map_itself(cause, made.left)
        fixed = {*self._pinned, *(step.node for step in made.steps if step.node)}
        case = case_of(made.case, cause.result)
        changes = filter(None, (Changes.since(one, case) for one in self._earlier))
        for steps in proposals(Task(case.as_teams(), cause, fixed, list(changes))):
            self.one_sided.update(step.doubt for step in steps if step.node in fixed)
            steps = [
                replace(step, edit=replace(step.edit, variant=cause.result.variant))
                for step in steps
                if step.node not in fixed
            ]
            if all(step.is_one_of_many and step.node in self._placed for step in steps):
                continue  # a rougher place for the same node is no real choice
            if not all(step.can_be_tried for step in steps):
                self.to_build.setdefault(cause.message, steps)
            elif not any(are_alike(case, steps, one) for one in seen):
                seen.append(steps)
                yield steps


def _only_others_fail(made: Repair, cause: Cause, left: list[Result]) -> bool:
    """Whether the failures that are `left` come only from other causes, which were there before."""
    own = {cause.listed.identity}
    before = {one.identity for result in made.left for one in result.findings} - own
    return all(other.listed.identity in before for other in causes_of(left))


def _in_the_map_itself(cause: Cause, results: list[Result]) -> Cause:
    """A variant's cause as found in the map itself, if it is there too and so is mended there."""
    own = (
        replace(cause, finding=finding.root, listed=finding, result=result)
        for result in results
        for finding in result.findings
        if result.variant is None and finding.identity == cause.listed.identity
    )
    return next(own, cause) if cause.result.variant else cause
