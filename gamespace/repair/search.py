"""The search for repairs. Every one that it returns was verified by running all checks again."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from gamespace.errors import MapError
from gamespace.model.node import Node
from gamespace.principles.registry import Absolute, all_checks
from gamespace.principles.result import NOISE, Result
from gamespace.principles.terms import bases
from gamespace.principles.verdicts import run
from gamespace.progress import announce
from gamespace.repair.edits import Edit, Slider, applied, sliders
from gamespace.space import Gamespace

PINNED = "pinned"
"""The tag of a node that must stay as it is."""

TRIES = 1500
_SIZES = (0, 0.01, 0.02, 0.04, 0.07, 0.11, 0.16, 0.23, 0.32, 0.44, 0.6, 0.8, 1.0)
_HALVINGS = 6
_MOST_NODES, _MOST_EDITS, _ROUNDS = 4, 3, 8
_VERIFYING = 6  # tries that running all checks counts as


@dataclass(frozen=True)
class Repair:
    edits: list[Edit]
    mended: list[tuple[Result, Result]]  # each check that it makes pass, before and after
    left: list[Result]  # those that still fail, and by no more than they did

    @property
    def size(self) -> float:
        return sum(edit.size for edit in self.edits)


@dataclass(frozen=True)
class Advice:
    failing: list[Result]
    repairs: list[Repair]  # the best first
    is_cut_short: bool  # the tries ran out


def suggest(
    space: Gamespace,
    only: Iterable[str] = (),
    pinned: Iterable[str] = (),
    count: int = 3,
    tries: int = TRIES,
) -> Advice:
    """The smallest edits found that make failing checks, or `only` some, pass and harm none."""
    only = [result.id for result in space.check_all(only)] if (only := list(only)) else []
    search = _Search(space, {space.node(name).name for name in pinned}, tries)
    failing = [r for r in search.before if r.status == "fail" and (r.id in only or not only)]
    ids = list(dict.fromkeys(result.id for result in failing))
    repairs = search.mending(failing, count, tries // 2 if len(ids) > 1 else tries) if ids else []
    # Where nothing mends them all, each check gets its share of the tries that are left.
    for at, check_id in enumerate(ids if len(ids) > 1 and not repairs else ()):
        if not any(old.id == check_id for repair in repairs for old, _ in repair.mended):
            own = [result for result in failing if result.id == check_id]
            repairs += search.mending(own, 1, search.tries // (len(ids) - at))
    repairs.sort(key=lambda repair: (len(repair.left), len(repair.edits), repair.size))
    return Advice(failing, repairs[:count], search.ran_out)


class _OutOfTries(Exception):
    pass


class _Search:
    def __init__(self, space: Gamespace, pinned: Collection[str], tries: int) -> None:
        self.space, self.pinned, self.tries, self.ran_out = space, pinned, tries, False
        self.before = space.check_all()
        self._floor = 0  # the tries to keep for later
        self._lines: dict[str, Slider] = {}  # the one that each edit is on
        self._seen: dict[tuple[str, ...], list[Result] | None] = {}

    def mending(self, targets: list[Result], count: int, tries: int) -> list[Repair]:
        """Repairs of one edit, or else of the edit that helps most and then one more, and so on."""
        self._floor, self._seen = self.tries - tries, {}
        repairs: list[Repair] = []
        made: list[Edit] = []
        try:
            # One node is taken as far as it will go before a second is touched.
            for most in (1, _MOST_EDITS):
                for _ in range(0 if repairs else _ROUNDS):
                    tried: list[tuple[float, list[Edit]]] = []
                    for repair in self._one_more(made, most, targets, count, tried):
                        repairs.append(repair)  # one by one, since the tries may run out
                    now = _excess(self._judged(made, targets) or targets)
                    least = min((excess for excess, _ in tried), default=now)
                    if repairs or least >= 0.97 * now:
                        break
                    enough = least + 0.1 * (now - least)
                    made = _most_promising([edits for excess, edits in tried if excess <= enough])
            repairs = [self._trimmed(repair, targets) for repair in repairs]
        except _OutOfTries:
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
        """Adds an edit, or redoes one. Every line is tried at one size before any at the next."""
        lines = []
        moved = {edit.node: edit.new for edit in made if edit.key == "at"}
        now = self._judged(made, targets) or targets
        for node in dict.fromkeys([*map(self.space.node, moved), *self._suspects(self.space, now)]):
            others = [edit for edit in made if edit.node != node.name]
            if len(others) < most and (start := self._judged(others, targets)):
                lines += [(line, others, start, start) for line in sliders(self.space, node)]
                if node.name in moved:
                    onward_lines = sliders(self.space, node, moved[node.name])
                    lines += [(line, others, now, now) for line in onward_lines]
        found: set[tuple[str, str]] = set()
        first = None
        for step, (low, high) in enumerate(pairwise(_SIZES)):
            if first is not None and (len(found) >= count or step > first + 2):
                return
            onward = []
            for line, others, start, near in lines:
                edit = line(high)
                if edit is not None and (edit.node, edit.key) in found and step != first:
                    continue
                far = edit and self._judged([*others, edit], targets)
                if edit is None or not far:
                    onward.append((line, others, start, near))
                    continue
                tried.append((_excess(far), [*others, edit]))
                self._lines[edit.words] = line
                if _excess(far) == 0 or _has_turned(near, far):
                    repair = self._least(others, line, (low, high), near, targets, tried)
                    if repair is not None:
                        found.add((edit.node, edit.key))
                        first = step if first is None else first
                        yield repair
                        continue
                # A line that only makes things worse is not followed far.
                if _excess(far) <= _excess(start) + NOISE or step < 1:
                    onward.append((line, others, start, far))
            lines = onward

    def _least(
        self,
        made: list[Edit],
        line: Slider,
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
            edit = line(size)
            results = edit and self._judged([*made, edit], targets)
            if edit and results:
                tried.append((_excess(results), [*made, edit]))
                self._lines[edit.words] = line
                passing += [edit] * (_excess(results) == 0)
            if results and (_excess(results) == 0 or _has_turned(near, results)):
                high = size
            else:
                low = size
            size = (low + high) / 2
        options = {edit.words: edit for edit in [*passing[-1:], *passing[:1]]}
        return next(filter(None, (self._verified([*made, e]) for e in options.values())), None)

    def _trimmed(self, repair: Repair, targets: list[Result]) -> Repair:
        """The repair with each of its earlier edits, which were guesses, as small as will do."""
        for guess in repair.edits[:-1]:
            others = [edit for edit in repair.edits if edit.node != guess.node]
            near = self._judged(others, targets) or targets
            smaller = self._least(
                others, self._lines[guess.words], (0, guess.size), near, targets, []
            )
            repair = smaller if smaller and smaller.size < repair.size else repair
        return repair

    def _verified(self, edits: list[Edit]) -> Repair | None:
        self._spend(_VERIFYING)
        try:
            pairs = list(zip(self.before, self._edited(edits).check_all(), strict=True))
        except MapError:
            return None
        if any(_is_harmed(old, new) for old, new in pairs):
            return None
        mended = [(old, new) for old, new in pairs if old.status == "fail" and new.passed]
        return Repair(edits, mended, [new for _, new in pairs if new.status == "fail"])

    def _judged(self, edits: list[Edit], targets: list[Result]) -> list[Result] | None:
        """The target checks after some edits, or None if those make the map invalid."""
        key = tuple(edit.words for edit in edits)
        if key not in self._seen:
            self._spend(1)
            try:
                space = self._edited(edits)
                # A moved base turns the lattice, which moves results by a hair and costs seconds.
                space.ground.lattice = self.space.ground.lattice
                self._seen[key] = [
                    run(space.variant(old.variant).using(old.movement, old.matchup), old.id)
                    for old in targets
                ]
            except MapError:
                self._seen[key] = None
            announce(f"Trying to {' and '.join(key) or 'change nothing'}")
        return self._seen[key]

    def _edited(self, edits: list[Edit]) -> Gamespace:
        if not edits:
            return self.space
        return Gamespace(applied(self.space.ground.document, edits), previous=self.space)

    def _spend(self, tries: int) -> None:
        if self.tries - tries < self._floor:
            raise _OutOfTries
        self.tries -= tries

    def _suspects(self, space: Gamespace, results: Sequence[Result]) -> list[Node]:
        """The resources that are blamed most, and then the bases."""
        failing = [result for result in results if not result.passed]
        ranked = sorted((rank, name) for r in failing for rank, name in enumerate(r.nodes))
        blamed = [space.nodes[name] for _, name in ranked if name in space.nodes]
        homes = [base for team in space.teams for base in bases(space, team)]

        def free(nodes: Iterable[Node]) -> list[Node]:
            return [
                node
                for node in dict.fromkeys(nodes)
                if node.name not in self.pinned and PINNED not in map(str.casefold, node.tags)
            ]

        resources = free(node for node in blamed if node.is_resource and not node.is_base)
        resources = resources or free(
            n for n in space.nodes.values() if n.is_resource and not n.is_base
        )
        homes = free([*(node for node in blamed if node.is_base), *homes])
        return resources[:_MOST_NODES] + homes[:_MOST_NODES]


def _most_promising(helpful: list[list[Edit]]) -> list[Edit]:
    """Of steps that help about equally, one with few edits, from the middle of its range.

    Another fault hides how far the last edit should go, and the middle is the best guess.
    """
    lead = min(helpful, key=lambda edits: (len(edits), edits[-1].size))[-1]
    way = lead.node, lead.direction
    alike = [edits for edits in helpful if (edits[-1].node, edits[-1].direction) == way]
    middle = (lead.size + max(edits[-1].size for edits in alike)) / 2
    return min(alike, key=lambda edits: abs(edits[-1].size - middle))


def _excess(results: Sequence[Result]) -> float:
    """How far the checks are from passing. One that stops running is no nearer."""
    return sum(
        1.0 if result.gap is None else max(result.gap - (result.tolerance or 0), NOISE * 10)
        for result in results
        if not result.passed
    )


def _has_turned(near: Sequence[Result], far: Sequence[Result]) -> bool:
    """Whether a check has gone from one team's favour to another's, past where it is even."""
    return any(
        not one.passed
        and not other.passed
        and not issubclass(all_checks()[one.id].settings, Absolute)
        and _extremes(one) == _extremes(other)[::-1]
        for one, other in zip(near, far, strict=True)
        if one.values and other.values
    )


def _extremes(result: Result) -> tuple[str, str]:
    ranked = sorted(result.values, key=result.values.__getitem__)
    return ranked[0], ranked[-1]


def _is_harmed(old: Result, new: Result) -> bool:
    if old.status != "skipped" and new.status == "skipped":
        return True
    if old.status == "fail" and new.status == "fail":
        return (new.gap or 0) > (old.gap or 0) + 0.005
    return new.status == "fail"
