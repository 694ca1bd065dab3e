"""What can be edited, read straight from the draft, so that an invalid map can still be mended."""

import math
from collections.abc import Iterator
from typing import Any

from gamespace.mapfile.edit import value_at
from gamespace.mapfile.read import Document
from gamespace.mapfile.schema import BASE, NodeEntry, standard_tags
from gamespace.mapfile.variants import changed
from gamespace.report.looks import teams_of
from gamespace.report.web.encoder import Data
from gamespace.report.web.scene import teams
from gamespace.sources.image import ImageTable
from gamespace.sources.spatial.models import AXES

_FIGURES = ("value", "importance", "radius", "respawn", "claim_time")


def outline(document: Document, tables: Data) -> Data:
    """The draft's nodes, links, areas, profiles and colours, as the page draws and lists them.

    `document` is the last valid map. An entry without a readable position is left out.
    """
    file, placed = document.file, _placed(document, tables, None)
    playing = [node["team"] for node in placed["nodes"] if node["team"] and BASE in node["tags"]]
    others = [node["team"] for node in placed["nodes"] if node["team"]]
    colours = _table(value_at(tables, ("source", "colors")))
    return placed | {
        "name": document.name,
        "variants": [
            {"name": name, **_placed(document, tables, name)} for name in document.variants
        ],
        "teams": teams([*playing, *others, *teams_of(file)]),
        "profiles": [
            profile.model_dump(include={"speed", "radius", "height"})
            | _figures(value_at(tables, ("movement", name)), ("speed", "radius", "height"))
            | {"name": name}
            for name, profile in file.profiles.items()
        ],
        "surfaces": list(file.all_surfaces),
        "colours": [[colour, str(surface)] for colour, surface in colours.items()],
        "is_image": isinstance(file.source, ImageTable),
        "is_flat": file.source.is_flat,
    }


def plan_axes(document: Document, point: list[float]) -> list[int]:
    """Which of a point's numbers are its x and y when the map is seen from above."""
    return [0, 1] if len(point) == 2 else list(AXES[document.file.source.up_axis][:2])


def _placed(whole: Document, own_tables: Data, variant: str | None) -> Data:
    """The nodes, links and areas of the map, or of one of its variants."""
    document = whole if variant is None else whole.variants[variant]
    changes = _changes(own_tables, variant)
    tables = changed(own_tables, changes)

    def from_above(point: Any) -> list[float] | None:
        if not (isinstance(point, list) and len(point) in (2, 3) and all(map(_is_figure, point))):
            return None
        x, y = (point[axis] for axis in plan_axes(document, point))
        return [x, y * document.stretch]

    def end(typed: Any) -> Any:
        return nodes.get(typed, {}).get("xy") if isinstance(typed, str) else from_above(typed)

    def listed(of: str) -> Iterator[tuple[Data, Data]]:
        """Each entry of a list, after the key that finds it. A variant's own come last."""
        entries = _list(tables.get(of))
        inherited = len(entries) - len(_list(changes.get(of)))
        for at, entry in enumerate(entries):
            index, owner = (at, None) if at < inherited else (at - inherited, variant)
            yield {"of": of, "index": index, "variant": owner}, _table(entry)

    typed, varied = _table(tables.get("nodes")), _table(changes.get("nodes"))
    imported = _imported(document, changed(whole.own_tables, _changes(whole.own_tables, variant)))
    entries = {
        name: imported.get(name, {}) | _table(typed.get(name))
        for name in imported | typed
        if typed.get(name) is not False
    }
    nodes = {
        name: {"name": name, "xy": xy, "imported": name in imported, **_node(entry)}
        | {"varied": list(_table(varied.get(name)))}
        for name, entry in entries.items()
        if (xy := from_above(entry.get("at")))
    }
    links = [
        {"key": key, "points": ends, **_link(link)}
        for key, link in listed("links")
        if all(ends := [end(link.get("from")), end(link.get("to"))])
    ]
    areas = [
        {"key": key, "points": corners, "surface": str(area.get("surface"))}
        for key, area in listed("areas")
        if (corners := [*map(from_above, _list(area.get("polygon")))]) and all(corners)
    ]
    return {"nodes": list(nodes.values()), "links": links, "areas": areas}


def _changes(tables: Data, variant: str | None) -> Data:
    return {} if variant is None else _table(value_at(tables, ("variants", variant)))


def _imported(document: Document, tables: Data) -> Data:
    """The nodes of a valid map that have keys from another file, given its own tables."""
    typed = _table(tables.get("nodes"))
    return {
        name: node.model_dump(exclude_unset=True)
        for name, node in document.file.nodes.items()
        if node.model_fields_set - _table(typed.get(name)).keys()
    }


def _node(entry: Data) -> Data:
    """A node's keys, with its team and tags as the reader would understand them."""
    team = entry.get("team")
    team = NodeEntry.team_or_none(team) if isinstance(team, str) else None
    tags = standard_tags(_names(entry.get("tags", [])), team)
    return {"at": entry["at"], "team": team, "tags": tags, **_figures(entry, _FIGURES)}


def _link(entry: Data) -> Data:
    return {
        "one_way": entry.get("one_way") is True,
        "teams": _names(entry.get("teams", [])),
        "joins_a_node": any(isinstance(entry[end], str) for end in ("from", "to")),
        **_figures(entry, ("length",)),
    }


def _figures(entry: Any, keys: tuple[str, ...]) -> Data:
    return {key: entry[key] for key in keys if _is_figure(_table(entry).get(key))}


def _is_figure(value: Any) -> bool:
    return isinstance(value, int | float) and math.isfinite(value)


def _names(value: Any) -> list[str]:
    return [str(name) for name in value] if isinstance(value, list) else [str(value)]


def _table(value: Any) -> Data:
    return value if isinstance(value, dict) else {}


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
