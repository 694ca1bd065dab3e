"""The search for repairs. Every one that it returns was verified by running all checks again."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from gamespace.checks.framework import verdicts
from gamespace.checks.framework.measurement import NOISE
from gamespace.checks.framework.result import Result
from gamespace.checks.measures.terms import bases
from gamespace.mapfile.schema import PINNED
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.repair.edits import Edit, Slider, sliders
from gamespace.repair.trials import OutOfTries, Repair, Trials, excess_of, has_turned

"""The tag of a node that must stay as it is."""

TRIES = 1500
_SIZES = (0, 0.01, 0.02, 0.04, 0.07, 0.11, 0.16, 0.23, 0.32, 0.44, 0.6, 0.8, 1.0)
_HALVINGS = 6
_MOST_NODES, _MOST_EDITS, _ROUNDS = 4, 3, 8


@dataclass(frozen=True)
class Advice:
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
    repairs = search.mending(failing, count, tries // 2 if len(ids) > 1 else tries) if ids else []
    # Where nothing mends them all, each check gets its share of the tries that are left.
    for at, check_id in enumerate(ids if len(ids) > 1 and not repairs else ()):
        if not any(old.id == check_id for repair in repairs for old, _ in repair.mended):
            own = [result for result in failing if result.id == check_id]
            repairs += search.mending(own, 1, trials.tries // (len(ids) - at))
    repairs.sort(key=lambda repair: (len(repair.left), len(repair.edits), repair.size))
    return Advice(failing, repairs[:count], search.ran_out)


class _Probe(NamedTuple):
    """A slider that is being followed, and the target checks along it."""

    slider: Slider
    others: list[Edit]  # those that are made besides
    start: list[Result]  # at size 0
    near: list[Result]  # at the last size that was tried


class _Search:
    def __init__(self, trials: Trials, pinned: Collection[str]) -> None:
        self._trials, self._case, self._pinned, self.ran_out = trials, trials.case, pinned, False
        self._sliders: dict[str, Slider] = {}  # the one that gave each edit

    def mending(self, targets: list[Result], count: int, tries: int) -> list[Repair]:
        """Repairs of one edit, or else of the edit that helps most and then one more, and so on."""
        self._trials.allow(tries)
        repairs: list[Repair] = []
        made: list[Edit] = []
        try:
            # One node is taken as far as it will go before a second is touched.
            for most in (1, _MOST_EDITS):
                for _ in range(0 if repairs else _ROUNDS):
                    tried: list[tuple[float, list[Edit]]] = []
                    for repair in self._one_more(made, most, targets, count, tried):
                        repairs.append(repair)  # one by one, since the tries may run out
                    now = excess_of(self._trials.judged(made, targets) or targets)
                    least = min((excess for excess, _ in tried), default=now)
                    if repairs or least >= 0.97 * now:
                        break
                    enough = least + 0.1 * (now - least)
                    made = _most_promising([edits for excess, edits in tried if excess <= enough])
            repairs = [self._trimmed(repair, targets) for repair in repairs]
        except OutOfTries:
            self.ran_out = True
        best = {
            tuple((e.node, e.key) for e in r.edits): r
            for r in sorted(repairs, key=lambda r: -r.size)
        }
        return list(best.values())

    def _one_more(
        self,
        made: list[Edit],
        most: int,
        targets: list[Result],
        count: int,
        tried: list[tuple[float, list[Edit]]],
    ) -> Iterator[Repair]:
        """Adds an edit, or redoes one. Every slider is tried at one size before any at the next."""
        probes = []
        moved = {edit.node: edit.new for edit in made if edit.key == "at"}
        now = self._trials.judged(made, targets) or targets
        for node in dict.fromkeys(
            [*map(self._case.node, moved), *_suspects(self._case, now, self._pinned)]
        ):
            others = [edit for edit in made if edit.node != node.name]
            if len(others) < most and (start := self._trials.judged(others, targets)):
                probes += [
                    _Probe(slider, others, start, start) for slider in sliders(self._case, node)
                ]
                if node.name in moved:
                    further = sliders(self._case, node, moved[node.name])
                    probes += [_Probe(slider, others, now, now) for slider in further]
        found: set[tuple[str, str]] = set()
        first = None
        for step, (low, high) in enumerate(pairwise(_SIZES)):
            if first is not None and (len(found) >= count or step > first + 2):
                return
            onward = []
            for slider, others, start, near in probes:
                edit = slider(high)
                if edit is not None and (edit.node, edit.key) in found and step != first:
                    continue
                far = edit and self._trials.judged([*others, edit], targets)
                if edit is None or not far:
                    onward.append(_Probe(slider, others, start, near))
                    continue
                tried.append((excess_of(far), [*others, edit]))
                self._sliders[edit.words] = slider
                if excess_of(far) == 0 or has_turned(near, far):
                    repair = self._least(others, slider, (low, high), near, targets, tried)
                    if repair is not None:
                        found.add((edit.node, edit.key))
                        first = step if first is None else first
                        yield repair
                        continue
                # A slider that only makes things worse is not followed far.
                if excess_of(far) <= excess_of(start) + NOISE or step < 1:
                    onward.append(_Probe(slider, others, start, far))
            probes = onward

    def _least(
        self,
        made: list[Edit],
        slider: Slider,
        sizes: tuple[float, float],
        near: list[Result],
        targets: list[Result],
        tried: list[tuple[float, list[Edit]]],
    ) -> Repair | None:
        """The smallest edit between two sizes that passes, or else the larger size, if verified."""
        low, high = sizes
        passing: list[Edit] = []
        size = high
        for _ in range(_HALVINGS + 1):
            edit = slider(size)
            results = edit and self._trials.judged([*made, edit], targets)
            if edit and results:
                tried.append((excess_of(results), [*made, edit]))
                self._sliders[edit.words] = slider
                passing += [edit] * (excess_of(results) == 0)
            if results and (excess_of(results) == 0 or has_turned(near, results)):
                high = size
            else:
                low = size
            size = (low + high) / 2
        options = {edit.words: edit for edit in [*passing[-1:], *passing[:1]]}
        return next(
            filter(None, (self._trials.verified([*made, e]) for e in options.values())), None
        )

    def _trimmed(self, repair: Repair, targets: list[Result]) -> Repair:
        """The repair with each of its earlier edits, which were guesses, as small as will do."""
        for guess in repair.edits[:-1]:
            others = [edit for edit in repair.edits if edit.node != guess.node]
            near = self._trials.judged(others, targets) or targets
            smaller = self._least(
                others, self._sliders[guess.words], (0, guess.size), near, targets, []
            )
            repair = smaller if smaller and smaller.size < repair.size else repair
        return repair


def _most_promising(helpful: list[list[Edit]]) -> list[Edit]:
    """Of steps that help about equally, one with few edits, from the middle of its range.

    Another fault hides how far the last edit should go, and the middle is the best guess.
    """
    lead = min(helpful, key=lambda edits: (len(edits), edits[-1].size))[-1]
    way = lead.node, lead.direction
    alike = [edits for edits in helpful if (edits[-1].node, edits[-1].direction) == way]
    middle = (lead.size + max(edits[-1].size for edits in alike)) / 2
    return min(alike, key=lambda edits: abs(edits[-1].size - middle))


def _suspects(case: Case, results: Sequence[Result], pinned: Collection[str]) -> list[Node]:
    """The resources that are blamed most, and then the bases."""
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
