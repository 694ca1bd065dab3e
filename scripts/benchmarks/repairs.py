"""`suggest`: how many planted faults it repairs, and its time against a check.

GAMESPACE_LADDER, as in "Acropolis,ctf3", keeps only the ladder maps with one of those in its name.
"""

import os
import zlib
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import faults
import numpy as np
import shapely

import gamespace
from benchmarks.measure import Target, timed_process
from benchmarks.start import RIFT
from gamespace.checks.framework.margin import span
from gamespace.mapfile.draft import Draft
from gamespace.mapfile.edit import Edit
from gamespace.model.case import Case
from gamespace.model.map import Map
from gamespace.repair.search import suggest
from gamespace.repair.trials import Repair

PLANTS = (
    faults.nearest_resource_moved,
    faults.own_resource_deleted,
    faults.base_moved,
    faults.exits_halved,
    faults.exits_doubled,
)


def planted_faults(corpus: Path) -> Iterator[str | Target]:
    """One fault of each kind in each map that passes. Those that no check catches do not count."""
    parts, outcomes = os.environ.get("GAMESPACE_LADDER", "").split(","), []
    for path in sorted((corpus / "ladder").glob("*/gamespace.toml")):
        if not any(part in path.parent.name for part in parts):
            continue
        space, name = gamespace.load(path), path.parent.name
        if any(result.status == "fail" for result in space.check_all()):
            continue
        case, random = space.case, np.random.default_rng(zlib.crc32(name.encode()))
        for plant in PLANTS:
            edits = plant(case, str(random.choice(case.teams)), random)
            advice = suggest(Case.of(Map.open(case.map.document.edited(edits), case.map)))
            if advice.failing:
                best = next((one for one in advice.repairs if not one.left), None)
                is_aimed = best is not None and _undoes(case, edits[0], best)
                outcomes.append((best is not None, is_aimed))
                how = "not repaired" if best is None else "undone" if is_aimed else "repaired"
                yield f"{name}, {plant.__name__}: {how}" + (f": {best.words}" if best else "")
    repaired, aimed = np.sum(outcomes, axis=0)
    yield f"of {len(outcomes)} faults, {repaired} are repaired, and {aimed} where they were planted"
    yield Target("share of the faults that are repaired", repaired / len(outcomes), least=0.9)
    yield Target("share repaired where they were planted", aimed / len(outcomes), least=0.8)


def _undoes(fair: Case, planted: Edit, repair: Repair) -> bool:
    """Whether a repair edits the node or wall that was planted, or puts a deleted node back."""
    if planted.key == ("areas",):
        areas = shapely.union_all([shapely.Polygon(area["polygon"]) for area in planted.new])
        outlines = [shapely.Polygon(line.positions[:, :2]) for line in repair.before.lines]
        return bool(shapely.intersects(outlines, areas).any())
    if planted.new is not None:
        return any(edit.key == planted.key for edit in repair.edits)
    added = [
        edit.new["at"] for edit in repair.edits if (edit.kind, edit.action) == ("node", "added")
    ]
    misses = [np.linalg.norm(np.subtract(at, fair.node(planted.name).at)) for at in added]
    return bool(min(misses, default=np.inf) < faults.MOVE * span(fair))


def time_taken(corpus: Path) -> Iterator[str | Target]:
    """Whole processes, by processor time."""
    ratios = []
    for path in sorted(RIFT.parents[1].glob("principles/*/unfair.toml")):
        ratios.append(_ratio(path))
        yield f"{path.parent.name}: {ratios[-1]:.1f} times a check"
    yield Target("the slowest of maps/principles, against a check", max(ratios), most=5)
    with TemporaryDirectory() as folder:
        for file in RIFT.parent.iterdir():
            Path(folder, file.name).write_bytes(file.read_bytes())
        draft = Draft(Path(folder, RIFT.name))
        x, y = draft.tables()["nodes"]["blue_fountain"]["at"]
        draft.apply(Edit(("nodes", "blue_fountain", "at"), [x + 1200, y + 1200]))
        draft.save()
        yield Target("the Rift with a fountain moved", _ratio(Path(folder, RIFT.name)), most=10)


def _ratio(path: Path) -> float:
    # An unfair map makes `check` exit 1, which is no error here.
    program = "import runpy, contextlib\nwith contextlib.suppress(SystemExit): "
    program += "runpy.run_module('gamespace', run_name='__main__')"
    check, repair = (timed_process("-c", program, verb, str(path)) for verb in ("check", "suggest"))
    return repair.processor / check.processor
