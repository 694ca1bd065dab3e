"""What can be edited, read straight from the draft, so that an invalid map can still be mended."""

import math
from typing import Any

from gamespace.mapfile.read import Document
from gamespace.mapfile.schema import BASE, NodeEntry, standard_tags
from gamespace.report.looks import teams_of
from gamespace.report.web.encoder import Data
from gamespace.report.web.scene import teams
from gamespace.sources.spatial.models import AXES

_FIGURES = ("value", "importance", "radius", "respawn", "claim_time")


def outline(document: Document, tables: Data, imported: Data) -> Data:
    """The draft's nodes, links, areas and colours, as the page draws and lists them.

    `document` is the last valid map, and `imported` has the nodes that come from other files.
    An entry without a readable position is left out.
    """
    file = document.file

    def from_above(point: Any) -> list[float] | None:
        if not (isinstance(point, list) and len(point) in (2, 3) and all(map(_is_figure, point))):
            return None
        return point if len(point) == 2 else [point[axis] for axis in AXES[file.source.up_axis][:2]]

    typed = _table(tables.get("nodes"))
    entries = {
        name: imported.get(name, {}) | _table(typed.get(name))
        for name in imported | typed
        if typed.get(name) is not False
    }
    nodes = {
        name: {"name": name, "xy": xy, "imported": name in imported, **_node(entry)}
        for name, entry in entries.items()
        if (xy := from_above(entry.get("at")))
    }

    def end(typed: Any) -> Any:
        return nodes.get(typed, {}).get("xy") if isinstance(typed, str) else from_above(typed)

    links = [
        {"index": at, "ends": ends, "one_way": link.get("one_way") is True}
        | {"length": link["length"] if _is_figure(link.get("length")) else None}
        for at, link in _listed(tables.get("links"))
        if all(ends := [end(link.get("from")), end(link.get("to"))])
    ]
    areas = [
        {"index": at, "corners": corners, "surface": str(area.get("surface"))}
        for at, area in _listed(tables.get("areas"))
        if isinstance(area.get("polygon"), list)
        if all(corners := [*map(from_above, area["polygon"])])
    ]
    playing = [node["team"] for node in nodes.values() if node["team"] and BASE in node["tags"]]
    others = [node["team"] for node in nodes.values() if node["team"]]
    colours = _table(_table(tables.get("source")).get("colors"))
    return {
        "name": document.name,
        "nodes": list(nodes.values()),
        "links": links,
        "areas": areas,
        "teams": teams([*playing, *others, *teams_of(file)]),
        "varied": [[name, [*_table(one.get("nodes"))]] for name, one in file.variants.items()],
        "surfaces": list(file.all_surfaces),
        "colours": [[colour, str(surface)] for colour, surface in colours.items()],
    }


def _node(entry: Data) -> Data:
    """A node's keys, with its team and tags as the reader would understand them."""
    tags, team = entry.get("tags", []), entry.get("team")
    tags = [str(tag) for tag in tags] if isinstance(tags, list) else [str(tags)]
    team = NodeEntry.team_or_none(team) if isinstance(team, str) else None
    return {
        "at": entry["at"],
        "team": team,
        "tags": standard_tags(tags, team),
        **{key: entry[key] for key in _FIGURES if _is_figure(entry.get(key))},
    }


def _is_figure(value: Any) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)


def _table(value: Any) -> Data:
    return value if isinstance(value, dict) else {}


def _listed(value: Any) -> list[tuple[int, Data]]:
    return list(enumerate(map(_table, value))) if isinstance(value, list) else []
