"""Proposes to take back one edit that was made since an earlier version of the map."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import shapely

from gamespace.changes.floor import floor_changes
from gamespace.checks.measures.terms import spot
from gamespace.mapfile.edit import edits_between
from gamespace.mapfile.schema import FLOOR
from gamespace.repair import nodes, survey, walls
from gamespace.repair.step import Proposal, explained
from gamespace.repair.symmetry import NearSymmetry
from gamespace.repair.task import Task
from gamespace.repair.versions import Changes

_MOST = 2  # proposals of each kind: for nodes that the cause names, for walls, for other nodes
_FIGURES = "value", "importance", "respawn", "claim_time", "radius"


class _WallEdit(NamedTuple):
    """A place where the walls were changed, and the steps that change them back."""

    shape: Any  # seen from above, as a shapely area
    undoing: Proposal


def proposals(task: Task) -> Iterator[Proposal]:
    """Proposals that each take back the edit of one node, or of the walls on one team's side."""
    return ([replace(step, is_undoing=True) for step in steps] for steps in _in_order(task))


def _in_order(task: Task) -> Iterator[Proposal]:
    """The nodes that the cause names first, then the walls, and then other nodes."""
    for changes in task.changes:
        edited = [steps for steps in _of_nodes(changes) if steps[0].node not in task.pinned]
        named = [steps for steps in edited if steps[0].node in task.cause.nodes]
        yield from named[:_MOST]
        yield from _of_walls(changes)[:_MOST]
        yield from [steps for steps in edited if steps not in named][:_MOST]


def _of_nodes(changes: Changes) -> Iterator[Proposal]:
    """A proposal for each node that was deleted, moved or changed.

    A new node is not deleted: `symmetry` gives it a counterpart instead.
    """
    case, kept = changes.now, set(changes.old_nodes.values())
    for old in changes.then.nodes.values():
        if old.is_marked and old not in kept and old.name not in case.map.nodes:
            steps = nodes.add_again(changes.then, old)
            yield explained(steps, f"{old.name} was deleted {changes.when}")
    for name, old in changes.old_nodes.items():
        node = case.nodes[name]
        moves = nodes.move_back(case, node, old.at, spot(changes.then, old)[2])
        steps = moves + nodes.give_figures(case, node, old, _FIGURES, "as it was")
        if steps and node.is_marked:
            yield explained(steps, f"{name} was {'moved' if moves else 'changed'} {changes.when}")


def _of_walls(changes: Changes) -> list[Proposal]:
    """A proposal for each team's side. Walls that were changed alike on both sides stay."""
    case = changes.now
    edits = list(_typed_areas(changes)) or list(_level_itself(changes))
    if edits and (symmetry := NearSymmetry.of(case)):
        odd = shapely.union_all([one.area for one in symmetry.odd_floor])
        odd |= symmetry.image_of(odd, turns=-1)
        edits = [one for one in edits if (one.shape & odd).area > 0.05 * one.shape.area]
    homes = [*survey.homes(case).values()]
    sides: dict[int, Proposal] = {}
    for shape, steps in edits:
        side = int(np.argmin(shapely.distance(homes, shape))) if homes else 0
        sides.setdefault(side, []).extend(steps)
    why = f"the walls there were changed {changes.when}"
    return [explained(steps, why) for steps in sides.values()]


def _typed_areas(changes: Changes) -> Iterator[_WallEdit]:
    """The entries of [[areas]] that were added, changed or deleted."""
    case = changes.now
    now, then = ({"areas": survey.typed_areas(one)} for one in (case, changes.then))
    for edit in edits_between(now, then):
        entries = [entry for entry in (edit.old, edit.new) if entry]
        if all(entry in now["areas"] and entry in then["areas"] for entry in entries):
            continue  # only its place in the list has changed
        first, last = (survey.shape_of(case, entry) for entry in (entries[0], entries[-1]))
        shape = first if first == last else first ^ last  # if reshaped, only where it differs
        yield _WallEdit(shape, [walls.rewrite_area(case, int(edit.key[1]), edit.new, "as it was")])


def _level_itself(changes: Changes) -> Iterator[_WallEdit]:
    """The floor that the image, tiles or model gained and lost."""
    case, then = changes.now, changes.then
    if case.map.level is then.map.level:
        return
    found: dict[tuple[str, float], list[Any]] = {}
    for change in floor_changes(then, case):
        if change.surface == FLOOR:
            height = float(np.median(change.positions[:, 2]))
            found.setdefault((change.kind, height), []).extend(change.pieces)
    for (kind, height), pieces in found.items():
        # The pieces are of the navmesh, which in a 3D level stops short of the walls.
        near = shapely.union_all(pieces).buffer(2 * case.map.placement.inset + 1e-9)
        new, old = (survey.floor_plan(one, height) for one in (case, then))
        for shape in survey.clusters(case, near & (old - new if kind == "lost" else new - old)):
            if kind == "lost":
                yield _WallEdit(shape, walls.clear(case, shape, height, "as it was"))
            else:
                surface = survey.obstacle_at(then, shape)
                yield _WallEdit(shape, walls.build(case, shape, height, "as it was", surface))
