"""The search for repairs. Every one that it returns was verified by running all checks again."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from gamespace.checks.framework import verdicts
from gamespace.checks.framework.result import Result
from gamespace.checks.framework.standings import NOISE
from gamespace.checks.measures.terms import bases
from gamespace.errors import KeyPath
from gamespace.mapfile.schema import PINNED
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.repair.candidates import Candidate, Slider, sliders
from gamespace.repair.trials import OutOfTries, Repair, Trials, excess_of, has_turned

TRIES = 1500
# The sizes at which each slider is tried, and how often the last step is then bisected.
_SIZES = (0, 0.01, 0.02, 0.04, 0.07, 0.11, 0.16, 0.23, 0.32, 0.44, 0.6, 0.8, 1.0)
_HALVINGS = 6
_MOST_NODES, _MOST_EDITS, _ROUNDS = 4, 3, 8


@dataclass(frozen=True)
class Advice:
    """The checks that fail, and the repairs that were found for them."""

    failing: list[Result]
    repairs: list[Repair]  # the best first
    is_cut_short: bool  # the tries ran out


def suggest(
    case: Case,
    only: Iterable[str] = (),
    pinned: Iterable[str] = (),
    count: int = 3,
    tries: int = TRIES,
) -> Advice:
    """The smallest edits found that make failing checks, or `only` some, pass and harm none."""
    only = [result.id for result in verdicts.check_all(case, only)] if (only := list(only)) else []
    pinned, trials = {case.node(name).name for name in pinned}, Trials(case, tries)
    search = _Search(trials, pinned)
    failing = [r for r in trials.before if r.status == "fail" and (r.id in only or not only)]
    ids = list(dict.fromkeys(result.id for result in failing))
    repairs = (
        search.repairs_for(failing, count, tries // 2 if len(ids) > 1 else tries) if ids else []
    )
    # Where nothing mends them all, each check gets its share of the tries that are left.
    for at, check_id in enumerate(ids if len(ids) > 1 and not repairs else ()):
        if not any(old.id == check_id for repair in repairs for old, _ in repair.mended):
            own = [result for result in failing if result.id == check_id]
            repairs += search.repairs_for(own, 1, trials.tries // (len(ids) - at))
    repairs.sort(key=lambda repair: (len(repair.left), len(repair.edits), repair.size))
    return Advice(failing, repairs[:count], search.ran_out)


class _Probe(NamedTuple):
    """A slider that is being followed, and the target checks along it."""

    slider: Slider
    others: list[Candidate]  # those that are made besides
    start: list[Result]  # at size 0
    near: list[Result]  # at the last size that was tried


class _Search:
    """A greedy search. It follows every slider of the suspect nodes, and bisects where one passes.

    `targets` are the failing results to mend. `tried` collects each set of candidates that was
    judged, with its excess, from which the next round starts.
    """

    def __init__(self, trials: Trials, pinned: Collection[str]) -> None:
        self._trials, self._case, self._pinned, self.ran_out = trials, trials.case, pinned, False
        self._sliders: dict[str, Slider] = {}  # the one that gave each edit

    def repairs_for(self, targets: list[Result], count: int, tries: int) -> list[Repair]:
        """Seeks repairs of one edit. Failing that, keeps the most helpful and adds another."""
        self._trials.allow(tries)
        repairs: list[Repair] = []
        made: list[Candidate] = []
        try:
            # One node is taken as far as it will go before a second is touched.
            for most in (1, _MOST_EDITS):
                for _ in range(0 if repairs else _ROUNDS):
                    tried: list[tuple[float, list[Candidate]]] = []
                    for repair in self._one_more(made, most, targets, count, tried):
                        repairs.append(repair)  # one by one, since the tries may run out
                    now = excess_of(self._trials.judged(made, targets) or targets)
                    least = min((excess for excess, _ in tried), default=now)
                    if repairs or least >= 0.97 * now:
                        break
                    enough = least + 0.1 * (now - least)
                    made = _most_promising([some for excess, some in tried if excess <= enough])
            repairs = [self._trimmed(repair, targets) for repair in repairs]
        except OutOfTries:
            self.ran_out = True
        best = {
            tuple(edit.key for edit in r.edits): r for r in sorted(repairs, key=lambda r: -r.size)
        }
        return list(best.values())

    def _one_more(
        self,
        made: list[Candidate],
        most: int,
        targets: list[Result],
        count: int,
        tried: list[tuple[float, list[Candidate]]],
    ) -> Iterator[Repair]:
        """Finds the repairs that add one edit to those `made`, or replace one, up to `most` in all.

        Every slider is tried at one size before any at the next, so small repairs come first.
        """
        probes = []
        moved = {one.node: one.edit.new for one in made if one.edit.key[-1] == "at"}
        now = self._trials.judged(made, targets) or targets
        for node in dict.fromkeys(
            [*map(self._case.node, moved), *_suspects(self._case, now, self._pinned)]
        ):
            others = [one for one in made if one.node != node.name]
            if len(others) < most and (start := self._trials.judged(others, targets)):
                probes += [
                    _Probe(slider, others, start, start) for slider in sliders(self._case, node)
                ]
                if node.name in moved:
                    further = sliders(self._case, node, moved[node.name])
                    probes += [_Probe(slider, others, now, now) for slider in further]
        found: set[KeyPath] = set()  # the keys that have given a repair
        first = None  # the step at which the first repair was found
        for step, (low, high) in enumerate(pairwise(_SIZES)):
            if first is not None and (len(found) >= count or step > first + 2):
                return
            onward = []
            for slider, others, start, near in probes:
                candidate = slider(high)
                if candidate is not None and candidate.edit.key in found and step != first:
                    continue
                far = candidate and self._trials.judged([*others, candidate], targets)
                if candidate is None or not far:
                    onward.append(_Probe(slider, others, start, near))
                    continue
                tried.append((excess_of(far), [*others, candidate]))
                self._sliders[str(candidate.edit)] = slider
                if excess_of(far) == 0 or has_turned(near, far):
                    repair = self._bisected(others, slider, (low, high), near, targets, tried)
                    if repair is not None:
                        found.add(candidate.edit.key)
                        first = step if first is None else first
                        yield repair
                        continue
                # A slider that only makes things worse is not followed far.
                if excess_of(far) <= excess_of(start) + NOISE or step < 1:
                    onward.append(_Probe(slider, others, start, far))
            probes = onward

    def _bisected(
        self,
        made: list[Candidate],
        slider: Slider,
        sizes: tuple[float, float],
        near: list[Result],
        targets: list[Result],
        tried: list[tuple[float, list[Candidate]]],
    ) -> Repair | None:
        """The repair with the smallest passing edit between two sizes of a slider.

        If that harms another check, the largest passing edit is verified instead.
        """
        low, high = sizes
        passing: list[Candidate] = []
        size = high
        for _ in range(_HALVINGS + 1):
            candidate = slider(size)
            results = candidate and self._trials.judged([*made, candidate], targets)
            if candidate and results:
                tried.append((excess_of(results), [*made, candidate]))
                self._sliders[str(candidate.edit)] = slider
                passing += [candidate] * (excess_of(results) == 0)
            if results and (excess_of(results) == 0 or has_turned(near, results)):
                high = size
            else:
                low = size
            size = (low + high) / 2
        options = {str(candidate.edit): candidate for candidate in [*passing[-1:], *passing[:1]]}
        return next(
            filter(None, (self._trials.verified([*made, e]) for e in options.values())), None
        )

    def _trimmed(self, repair: Repair, targets: list[Result]) -> Repair:
        """The repair with each of its earlier edits, which were guesses, as small as will do."""
        for guess in repair.candidates[:-1]:
            others = [candidate for candidate in repair.candidates if candidate.node != guess.node]
            near = self._trials.judged(others, targets) or targets
            smaller = self._bisected(
                others, self._sliders[str(guess.edit)], (0, guess.size), near, targets, []
            )
            repair = smaller if smaller and smaller.size < repair.size else repair
        return repair


def _most_promising(helpful: list[list[Candidate]]) -> list[Candidate]:
    """Of steps that help about equally, one with few edits, from the middle of its range.

    Another fault hides how far the last edit should go, and the middle is the best guess.
    """
    lead = min(helpful, key=lambda step: (len(step), step[-1].size))[-1]
    way = lead.node, lead.direction
    alike = [step for step in helpful if (step[-1].node, step[-1].direction) == way]
    middle = (lead.size + max(step[-1].size for step in alike)) / 2
    return min(alike, key=lambda step: abs(step[-1].size - middle))


def _suspects(case: Case, results: Sequence[Result], pinned: Collection[str]) -> list[Node]:
    """The nodes worth changing: the resources that are blamed most, and then the bases."""
    failing = [result for result in results if not result.passed]
    ranked = sorted((rank, name) for r in failing for rank, name in enumerate(r.nodes))
    blamed = [case.nodes[name] for _, name in ranked if name in case.nodes]
    homes = [base for team in case.teams for base in bases(case, team)]

    def free(nodes: Iterable[Node]) -> list[Node]:
        return [
            node
            for node in dict.fromkeys(nodes)
            if node.name not in pinned and PINNED not in map(str.casefold, node.tags)
        ]

    resources = free(node for node in blamed if node.is_resource and not node.is_base)
    resources = resources or free(n for n in case.nodes.values() if n.is_resource and not n.is_base)
    homes = free([*(node for node in blamed if node.is_base), *homes])
    return resources[:_MOST_NODES] + homes[:_MOST_NODES]
