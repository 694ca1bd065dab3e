"""What a designer waits for after an edit of the Rift in the editor, against a fresh check.

The page first shows a headline for the case on screen, and then the verdict of all the cases.
"""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import gamespace
from benchmarks.measure import Target, Time, timed, typical
from benchmarks.start import RIFT, whole_check
from gamespace.editor.questions import Glance, Question, Scene, Verdicts
from gamespace.editor.worker import AnalysisWorker
from gamespace.mapfile.draft import Draft
from gamespace.mapfile.edit import APPEND, Edit

NODES = {"top_river": "a plain node", "drake": "a resource", "blue_fountain": "a base"}
PROFILES = ("walk", "flash")
ROUNDS = 3


class Wait(NamedTuple):
    """The seconds from an edit to each answer."""

    on_screen: Time
    all_cases: Time

    def __str__(self) -> str:
        return f"the case on screen after {self.on_screen}, and all after {self.all_cases}"


def moves(_corpus: Path) -> Iterator[str | Target]:
    fresh = min(whole_check() for _ in range(2))
    yield f"gamespace check on the Rift, whole process: {fresh}"
    editor = _Editor()
    for profile in PROFILES:
        for name, kind in NODES.items():
            wait = editor.typical_wait(partial(_move, name), profile)
            yield f"  moving {kind} ({name}), {profile}: {wait}"
            share = wait.on_screen.elapsed / fresh.elapsed
            yield Target(f"{kind}, {profile} on screen, share of a fresh check", share, most=0.1)


def wall(_corpus: Path) -> Iterator[str | Target]:
    editor = _Editor()
    fresh = typical(timed(lambda: gamespace.load(RIFT).check_all())[0] for _ in range(ROUNDS))
    yield f"Working out all of the Rift again, in a running process: {fresh}"
    for profile in PROFILES:
        wait = editor.typical_wait(_wall, profile)
        yield f"  drawing a wall, {profile}: {wait}"
        for what, time in ((f"{profile} on screen", wait.on_screen), ("all cases", wait.all_cases)):
            yield Target(f"a wall, {what}, share of that", time.elapsed / fresh.elapsed, most=0.5)


def _move(name: str, draft: Draft, _number: int) -> Edit:
    x, y = draft.tables()["nodes"][name]["at"]
    return Edit(("nodes", name, "at"), [x + 10, y + 5])


def _wall(_draft: Draft, number: int) -> Edit:
    """A block in the middle lane, each a little farther along."""
    at = 6200 + 200 * number
    corners = [[at, at], [at + 150, at], [at + 150, at + 150], [at, at + 150]]
    return Edit(("areas", APPEND), {"polygon": corners, "surface": "wall"})


class _Editor:
    """Makes edits in memory, and asks the editor's worker what its page would ask."""

    def __init__(self) -> None:
        self._draft, self._revision = Draft(RIFT), 0
        self._worker = AnalysisWorker(RIFT, self._draft.tables())
        self._ask(Verdicts(), PROFILES[0])

    def typical_wait(self, change: Callable[[Draft, int], Edit], profile: str) -> Wait:
        waits = [self._wait(change(self._draft, self._revision), profile) for _ in range(ROUNDS)]
        return Wait(*map(typical, zip(*waits, strict=True)))

    def _wait(self, edit: Edit, profile: str) -> Wait:
        def until_headline() -> None:
            self._draft.apply(edit)
            self._revision += 1
            self._worker.put(self._revision, self._draft.tables())
            if edit.kind == "area":
                self._ask(Scene(), profile)
            self._ask(Glance(), profile)

        first, _ = timed(until_headline)
        rest, _ = timed(partial(self._ask, Verdicts(), PROFILES[0]))
        return Wait(first, Time(first.elapsed + rest.elapsed, first.processor + rest.processor))

    def _ask(self, question: Question, profile: str) -> None:
        case = {"variant": None, "movement": profile, "matchup": None}
        self._worker.ask(self._revision, case, question.answer)
