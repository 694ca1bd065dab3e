"""A list of via walks: each follows one search tree, takes an edge, and follows another back."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, Records
from gamespace.navmesh.mesh.places import Places
from gamespace.navmesh.paths.graph_search import START, WALKED, Tree
from gamespace.navmesh.paths.straying import Chains, Corridor, first_walk

VIA = np.dtype([("cost", "f8"), ("length", "f8"), ("tail", "i8"), ("head", "i8"), ("link", "i8")])
"""An edge from a state of one search to a state of another, with the cost of the whole walk.

The head is -1 if the walk ends at the tail.
"""


class Course(NamedTuple):
    """A way through the graph, before its geodesics are traced."""

    vertices: Ints
    linked: Bools
    lengths: Floats  # as far as each vertex
    hops: Ints  # used as far as each vertex
    length: float  # with the penalty of the goal's side


@dataclass(frozen=True)
class ViaWalks:
    """Some via walks into one goal."""

    vias: Records
    rows: Ints  # for each walk, the one of the `trees` that it begins in
    trees: Sequence[Tree]
    rest: Tree  # the search back from the goal
    places: Places  # of the graph's vertices

    def course(self, at: int) -> Course:
        """The way to a via edge, along it, and on to the goal."""
        so_far, via, rest = self.trees[self.rows[at]], self.vias[at], self.rest
        states = so_far.states_to(via["tail"])
        linked, lengths = list(so_far.link[states[1:]] >= 0), so_far.length[states]
        hops, vertices = np.divmod(states, len(self.places))
        whole = lengths[-1] + via["length"]
        if via["head"] >= 0:
            onward = rest.states_to(via["head"])[::-1]
            linked += [via["link"] >= 0, *(rest.link[onward[:-1]] >= 0)]
            whole += rest.length[via["head"]]
            lengths = np.append(lengths, whole - rest.length[onward])
            hops_left, later = np.divmod(onward, len(self.places))
            hops = np.append(hops, hops[-1] + hops_left[0] - hops_left)
            vertices = np.append(vertices, later)
        return Course(vertices, np.array(linked, np.bool_), lengths, hops, float(whole))

    def first_apart(self, among: range, others: Sequence[Corridor]) -> int:
        """The first walk `among` some that is apart from all `others`, or the end of the range."""
        return first_walk(self._chains, among, others, is_apart=True)

    def twins(self, at: int, corridor: Corridor, slack: float) -> Iterator[Course]:
        """The walks that are not apart from walk `at`, and within `slack` of its length.

        Each leaves the walk once and joins it again, and the nearest in length is first. The list
        must be in order, and whole up to `slack` past the walk.
        """
        course, row = self.course(at), self.rows[at]
        count = np.searchsorted(self.vias["cost"], self.vias[at]["cost"] + slack)
        rows, vias = self.rows[:count], self.vias[:count]
        # With the walk grafted into both trees, each via walk becomes a detour from it.
        onward = course.hops * len(self.places) + course.vertices
        so_far = _grafted(self.trees[row], onward, course.lengths, course.linked)
        back = ((course.hops[-1] - course.hops) * len(self.places) + course.vertices)[::-1]
        rest = _grafted(self.rest, back, course.length - course.lengths[::-1], course.linked[::-1])
        trees = [*self.trees[:row], so_far, *self.trees[row + 1 :]]

        tails, heads = vias["tail"], vias["head"]
        lengths = np.array([tree.length for tree in trees])[rows, tails] + vias["length"]
        changes = np.abs(lengths + np.where(heads < 0, 0, rest.length[heads]) - course.length)
        ties = np.flatnonzero(changes < slack)
        ties = ties[np.argsort(changes[ties])]
        is_on_walk = np.isin(tails[ties], onward) & np.isin(heads[ties], [*back, -1])
        ties = ties[~is_on_walk | (rows[ties] != row)]

        detours, tie = replace(self, vias=vias[ties], rows=rows[ties], trees=trees, rest=rest), 0
        while tie < len(ties):
            tie = first_walk(detours._chains, range(tie, len(ties)), [corridor], is_apart=False)
            if tie < len(ties):
                yield detours.course(tie)
            tie += 1

    @cached_property
    def _chains(self) -> Chains:
        ends = self.vias["tail"].copy(), self.vias["head"].copy()
        behind, ahead = np.array([_previous(tree) for tree in self.trees]), _previous(self.rest)
        return Chains(self.rows, *ends, behind, ahead, self.places.points, self.places.heights)


def last_marked(tree: Tree, is_marked: Bools) -> Ints:
    """For each state, the last marked one on the way to it, or else the start of that way."""
    passes = ~is_marked & (tree.cost < np.inf) & (tree.link != START)
    found = np.where(passes, tree.parent, np.arange(len(passes)))
    while passes[found].any():
        found = found[found]
    return found


def _previous(tree: Tree) -> Ints:
    """For each state, the one before it, or -1 where the search began."""
    return np.where(tree.link == START, -1, tree.parent)


def _grafted(tree: Tree, states: Ints, lengths: Floats, linked: Bools) -> Tree:
    """The tree in which the way to each of the `states` of a walk is that walk."""
    parent, link = tree.parent.copy(), tree.link.copy()
    parent[states[1:]], link[states[1:]] = states[:-1], np.where(linked, 0, WALKED)
    is_on_walk, extra = np.zeros(len(link), np.bool_), np.zeros(len(link))
    is_on_walk[states] = True
    extra[states] = np.nan_to_num(lengths - tree.length[states], neginf=0)
    length = tree.length + extra[last_marked(tree, is_on_walk)]
    length[states] = lengths
    return tree._replace(parent=parent, link=link, length=length)
