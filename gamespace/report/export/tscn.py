"""A map's navmesh and links as a scene for Godot 4: a region, and NavigationLink3D nodes."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from gamespace.arrays import Floats, smallest_of_each
from gamespace.model.agent import Agent
from gamespace.model.case import Case
from gamespace.model.found_links import leap_links
from gamespace.model.link import Link
from gamespace.report.export.formats import exported_agent
from gamespace.report.export.tres import mesh_properties, to_godot

_SPACING = 2.0  # between two links along a ledge, in heights of the agent


def navigation_scene(case: Case, team: str | None = None) -> tuple[bytes, list[str]]:
    """The .tscn file, and notes for its user."""
    agent = exported_agent(case, team)
    properties, notes = mesh_properties(case, agent)
    lines = [
        "[gd_scene format=3]",
        "",
        '[sub_resource type="NavigationMesh" id="Floor"]',
        *properties,
        "",
        '[node name="Navigation" type="NavigationRegion3D"]',
        'navigation_mesh = SubResource("Floor")',
    ]
    counts: Counter[str] = Counter()
    for link in [*_placed(agent), *_spread_out(agent)]:
        name = link.kind.name.title()
        counts[name] += 1
        lines += _node(f"{name}{counts[name]}", link, to_godot(case, link.ends))
    if agent.pathfinder.hops:
        notes.append("Hops are left out, since Godot cannot limit how often a path uses them.")
    return "\n".join([*lines, ""]).encode(), notes


def _placed(agent: Agent) -> Iterator[Link]:
    """The map's own links, with their ends moved to where the agent can stand."""
    whole = agent.profile.map
    ends = agent.stand(whole.link_ends)
    for index in agent.link_numbers:
        link, own = whole.links[index], ends[[2 * index, 2 * index + 1]]
        if own.found.all():
            yield Link(own.positions, link.kind, link.origin, link.length, link.one_way)


def _spread_out(agent: Agent) -> list[Link]:
    """Of the drops and jumps that start close together and join the same floors, the shortest."""
    if not (links := leap_links(agent)):
        return []
    main, height = agent.leaps.links.only(agent.leaps.main), agent.profile.storey_height
    ends = np.array([link.ends for link in links])
    islands = agent.mesh.islands[main.ends.triangles[np.c_[main.tails, main.heads]]]
    keys = np.c_[islands, ends[:, 0, :2] // (_SPACING * height), np.round(ends[..., 2] / height)]
    groups = np.unique(keys, axis=0, return_inverse=True)[1].ravel()
    return [links[at] for at in smallest_of_each(groups, main.lengths)]


def _node(name: str, link: Link, ends: Floats) -> Iterator[str]:
    """The lines of a NavigationLink3D. `ends` are in Godot's axes."""
    start, end = (", ".join(f"{number:.9g}" for number in point) for point in ends)
    straight = float(np.linalg.norm(ends[1] - ends[0]))
    yield ""
    yield f'[node name="{name}" type="NavigationLink3D" parent="."]'
    yield f"bidirectional = {str(not link.one_way).lower()}"
    yield f"start_position = Vector3({start})"
    yield f"end_position = Vector3({end})"
    # Godot charges a link its straight length times this.
    yield f"travel_cost = {link.cost / straight if straight else 1.0:.6f}"
