"""Moving a node in the editor, against checking the map afresh."""

import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.measure import Target
from benchmarks.start import RIFT, whole_check
from gamespace.editor.worker import AnalysisWorker
from gamespace.mapfile.draft import Draft
from gamespace.mapfile.edit import Edit
from gamespace.model.case import Case
from gamespace.space import Gamespace

NODES = {"top_river": "a plain node", "drake": "a resource", "blue_fountain": "a base"}


def run(corpus: Path) -> Iterator[str | Target]:
    fresh = min(whole_check().elapsed for _ in range(2))
    yield f"gamespace check on the Rift, whole process: {fresh:.2f} s"
    for profile in ("walk", "flash"):
        for name, kind in NODES.items():
            seconds, with_edit = _move(name, profile)
            yield (
                f"  moving {kind} ({name}), verdicts for {profile}: {seconds:.2f} s; "
                f"with the edit itself {with_edit:.2f} s, or {with_edit / fresh:.0%}"
            )
            yield Target(f"share of a fresh check: {kind}, {profile}", seconds / fresh, most=0.1)


def _move(name: str, profile: str) -> tuple[float, float]:
    """Seconds to the verdicts of the profile on screen: from the changed draft, and the edit."""

    def verdicts(case: Case) -> object:
        return Gamespace(case).check_all(movements=[profile])

    draft = Draft(RIFT)
    worker, from_draft, from_edit = AnalysisWorker(RIFT, draft.tables()), [], []
    x, y = draft.tables()["nodes"][name]["at"]
    for step in range(4):
        start = time.perf_counter()
        draft.apply(Edit(("nodes", name, "at"), [x + 20 * step, y + 10 * step]))
        changed = time.perf_counter()
        worker.put(step, draft.tables())
        worker.ask(step, {"variant": None, "movement": profile, "matchup": None}, verdicts)
        end = time.perf_counter()
        from_draft.append(end - changed)
        from_edit.append(end - start)
    return median(from_draft[1:]), median(from_edit[1:])
