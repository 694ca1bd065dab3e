"""All the walks that tie for shortest, as the steps that they are made of."""

from typing import NamedTuple

import numpy as np

from gamespace.arrays import Bools, Ints, blank
from gamespace.jit import FULL, helper, kernel, with_room
from gamespace.navmesh.mesh.geometry import NEAR, dot, norm, side
from gamespace.navmesh.paths.graph_search import START, Graph, Tree, span
from gamespace.navmesh.paths.links import LinkKind
from gamespace.navmesh.paths.pathfinder import Query


class Steps(NamedTuple):
    """Steps between states of a search. Every chain of them from the start is a shortest walk."""

    tails: Ints
    heads: Ints
    linked: Bools


def fewest_teleports(query: Query, tie: float) -> Graph:
    """A query's graph, in which a link of no length costs a little more than a `tie`.

    Otherwise every chain of teleports ties with every other, and the order of the links decides.
    """
    links = query.graph.links
    least = 4 * tie * (query.links.kinds == LinkKind.PLACED)
    return query.graph._replace(links=links._replace(cost=np.maximum(links.cost, least)))


def tied_steps(backward: Graph, tree: Tree, goals: Ints, tie: float) -> Steps:
    """The steps of every walk to the goal states that is within `tie` of the shortest.

    `backward` is the graph that was searched, with its links turned round. Each step comes after
    all those that lead to it.
    """

    def attempt(room: int) -> Steps | None:
        out = blank(Steps, room, "iib")
        queue = np.empty(len(tree.cost), np.int64)
        queued = np.zeros(len(tree.cost), np.bool_)
        queue[: len(goals)], queued[goals] = goals, True
        count = _tied_steps(backward, tree, tie, queue, len(goals), queued, out)
        if count == FULL:
            return None
        order = np.argsort(tree.rank[out.tails[:count]], kind="stable")
        return Steps(out.tails[order], out.heads[order], out.linked[order])

    goals = np.unique(goals)
    return with_room(attempt, 4096)


@helper
def _same_way(graph: Graph, out: Steps, first: int, count: int, line: complex) -> int:
    """The step among those listed from `first` on that arrives along `line`, or `count`."""
    vertex_count = len(graph.points)
    for step in range(first, count):
        tail, head = out.tails[step] % vertex_count, out.heads[step] % vertex_count
        other = graph.points[tail] - graph.points[head]
        in_line = side(line, other, NEAR * graph.eps) == 0 and dot(line, other) >= 0
        if in_line and not out.linked[step]:
            return step
    return count


@kernel
def _tied_steps(
    graph: Graph, tree: Tree, tie: float, queue: Ints, size: int, queued: Bools, out: Steps
) -> int:
    """A breadth-first search back from the goals, along edges on which the cost adds up.

    Every step leads from an earlier rank to a later one, so the steps form no cycle. Returns their
    count, or FULL.
    """
    vertex_count = len(graph.points)
    count = at = 0
    while at < size:
        state = queue[at]
        at += 1
        vertex, first = state % vertex_count, count
        # A vertex on a corner takes over the corner's steps, in two more rounds: one step of no
        # length from it would hide the others.
        corner = -1
        for kind in range(0 if tree.link[state] == START else 5):
            if kind > 2 and corner < 0:
                break
            is_link = kind == 2
            edges = graph.links if is_link else graph.walks[kind % 3]
            begin, end = span(edges.first, vertex if kind < 3 else corner)
            for edge in range(begin, end):
                to = edges.to[edge]
                line = graph.points[to] - graph.points[vertex]
                if to < graph.corner_count <= vertex and norm(line) <= NEAR * graph.eps:
                    corner = to
                    continue
                before = (
                    state - vertex + to - (vertex_count if is_link and graph.is_hop[edge] else 0)
                )
                if before < 0 or tree.cost[before] + edges.cost[edge] > tree.cost[state] + tie:
                    continue
                # On hills, a walk by way of a link's end may be a little shorter than any found.
                is_shorter = tree.cost[before] + edges.cost[edge] < tree.cost[state] - tie
                if is_shorter and not is_link and to >= graph.corner_count:
                    continue
                if tree.rank[before] < 0 or 0 <= tree.rank[state] <= tree.rank[before]:
                    continue
                if count == len(out.tails):
                    return FULL
                # A line that grazes a corner is one walk, not two: keep the step from the corner.
                step = count if is_link else _same_way(graph, out, first, count, line)
                if step == count:
                    count += 1
                elif tree.rank[before] < tree.rank[out.tails[step]]:
                    continue
                out.tails[step], out.heads[step], out.linked[step] = before, state, is_link
        for step in range(first, count):
            if not queued[out.tails[step]]:
                queued[out.tails[step]] = True
                queue[size] = out.tails[step]
                size += 1
    return count
