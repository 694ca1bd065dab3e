"""`suggest`: how many planted faults it repairs, and its time against a check.

GAMESPACE_LADDER, as in "Acropolis,ctf3", keeps only the ladder maps with one of those in its name.
GAMESPACE_SEED, a number, draws other faults.
"""

import os
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, Self

import faults
import numpy as np
import shapely
from PIL import Image

import gamespace
from benchmarks.measure import Target, timed_process
from benchmarks.start import RIFT
from gamespace.checks.framework.margin import span
from gamespace.mapfile.draft import Draft
from gamespace.mapfile.edit import Edit
from gamespace.model.case import Case
from gamespace.model.map import Map
from gamespace.repair.search import Advice, suggest
from gamespace.repair.trials import Repair
from gamespace.repair.versions import Earlier

PLANTS = (
    faults.nearest_resource_moved,
    faults.nearest_resource_moved_nearer,
    faults.own_resource_deleted,
    faults.base_moved,
    faults.exits_halved,
    faults.exits_doubled,
)
SEED = int(os.environ.get("GAMESPACE_SEED", "0"))
WITH, WITHOUT = "with the earlier version", "from the map alone"


class Outcome(NamedTuple):
    """What `suggest` made of one fault."""

    is_repaired: bool  # every check passes after its first repair
    is_aimed: bool  # and that repair edits what was planted
    is_offered: bool  # or it says that it cannot tell, and another repair does
    is_guess: bool  # it says that it cannot tell

    @classmethod
    def of(cls, advice: Advice, undoes: Callable[[Repair], bool]) -> Self:
        whole = [repair for repair in advice.repairs if not repair.left]
        is_aimed, is_guess = any(map(undoes, whole[:1])), bool(advice.doubts)
        return cls(
            bool(whole), is_aimed, is_aimed or (is_guess and any(map(undoes, whole))), is_guess
        )


def planted_faults(corpus: Path) -> Iterator[str | Target]:
    """One fault of each kind in each map that passes. Those that no check catches do not count.

    Each is repaired twice: as in the editor or a git repository, and with nothing but the map.
    """
    outcomes: dict[str, list[Outcome]] = {WITH: [], WITHOUT: []}
    for name, fair, unfair, planted in _unfair_maps(corpus):
        for mode, earlier in {WITH: [Earlier(fair, "since it was fair")], WITHOUT: []}.items():
            if not (advice := suggest(unfair, earlier=earlier)).failing:
                break
            outcomes[mode].append(last := Outcome.of(advice, partial(_undoes, fair, planted)))
            how = "undone" if last.is_aimed else "repaired" if last.is_repaired else "not repaired"
            words = "".join(f": {repair.words}" for repair in advice.repairs[:1])
            yield f"{name}, {mode}: {how}{', by a guess' * last.is_guess}{words}"
    for mode, some in outcomes.items():
        repaired, aimed, offered, guesses = np.sum(some, axis=0)
        yield (
            f"{mode}: of {len(some)} faults, {repaired} are repaired, and {aimed} where they were "
            f"planted. It says of {guesses} that it cannot tell; counting its equals, {offered}"
        )
        yield Target(f"share repaired {mode}", repaired / len(some), least=0.9)
        yield Target(f"share repaired where planted, {mode}", aimed / len(some), least=0.8)


def _unfair_maps(corpus: Path) -> Iterator[tuple[str, Case, Case, Edit]]:
    """A name, the fair map, the map with a fault for a random team, and that fault."""
    parts = os.environ.get("GAMESPACE_LADDER", "").split(",")
    for path in sorted((corpus / "ladder").glob("*/gamespace.toml")):
        name = path.parent.name
        if not any(part in name for part in parts):
            continue
        space = gamespace.load(path)
        if any(result.status == "fail" for result in space.check_all()):
            continue
        fair, random = space.case, np.random.default_rng(zlib.crc32(name.encode()) + SEED)
        for plant in PLANTS:
            for edit in plant(fair, str(random.choice(fair.teams)), random):
                with TemporaryDirectory() as folder:
                    document = fair.map.document.edited([_without_trace(fair, edit, Path(folder))])
                    unfair = Case.of(Map.open(document, fair.map))
                    yield f"{name}, {plant.__name__}", fair, unfair, edit


def _without_trace(fair: Case, fault: Edit, folder: Path) -> Edit:
    """A fault that does not give itself away by an odd coordinate or a typed area.

    A node moves by whole pixels, and walls are painted into a copy of the image.
    """
    if fault.key[2:] == ("at",):
        old = fair.node(fault.name).at
        return Edit(fault.key, (old + np.round(np.subtract(fault.new, old))).tolist())
    if fault.key != ("areas",):
        return fault
    is_floor = np.array(Image.open(fair.map.document.source_path).convert("1"))
    y, x = np.indices(is_floor.shape) + 0.5
    for area in fault.new:
        # A slanted wall of one pixel would have gaps, so it is drawn a little thicker.
        shape = shapely.Polygon(area["polygon"]).buffer(0.25 * (area["surface"] == "wall"))
        is_floor[shapely.intersects_xy(shape, x, y)] = area["surface"] == "floor"
    Image.fromarray(is_floor).save(folder / "map.png")
    return Edit(("source", "image"), str(folder / "map.png"))


def _undoes(fair: Case, planted: Edit, repair: Repair) -> bool:
    """Whether a repair edits just the planted node, or mostly the planted wall."""
    if planted.key == ("areas",):
        areas = shapely.union_all([shapely.Polygon(area["polygon"]) for area in planted.new])
        edited = shapely.union_all([shapely.Polygon(one.positions) for one in repair.before.lines])
        return bool((edited & areas.buffer(fair.map.resolution)).area > edited.area / 2)
    if planted.new is not None:
        return [edit.key for edit in repair.edits] == [planted.key]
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
