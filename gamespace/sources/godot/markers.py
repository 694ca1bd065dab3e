"""The addon's markers and settings, as the tables of a map file."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from gamespace.mapfile.disk import Unreadable
from gamespace.mapfile.toml import MOST_NESTING, parse_toml
from gamespace.sources.godot.project import Project
from gamespace.sources.godot.scripts import header_of
from gamespace.sources.godot.tree import SceneNode
from gamespace.sources.godot.values import External, Resource

_SCRIPT = re.compile(r"(?:^|/)gamespace/(marker_2d|marker_3d|settings)\.gd$")
_CLASSES = {
    "GamespaceMarker2D": "marker_2d",
    "GamespaceMarker3D": "marker_3d",
    "GamespaceSettings": "settings",
}
_METADATA = "metadata/gamespace"
_FIELDS = ("team", "tags", "value", "claim_time")
_UNSET_IF_NEGATIVE = ("importance", "radius", "respawn")


@dataclass(frozen=True)
class AddonNodes:
    """The nodes of a scene that the addon has made or marked."""

    markers: dict[int, list[SceneNode]]  # those of 2 dimensions, and those of 3
    marked: list[SceneNode]  # the game's own nodes, to which the dock has given a marker's fields
    settings: list[SceneNode]


def addon_nodes(project: Project, nodes: list[SceneNode]) -> AddonNodes:
    """Finds the markers and settings by their scripts, and the marked nodes by their metadata."""
    role_of = cache(partial(_role, project))
    found = AddonNodes({2: [], 3: []}, [], [])
    by_role = {
        "marker_2d": found.markers[2],
        "marker_3d": found.markers[3],
        "settings": found.settings,
    }
    for node in nodes:
        if node.script and (role := role_of(node.script, node.type, node.scene)):
            by_role[role].append(node)
        elif _METADATA in node.properties:
            found.marked.append(node)
    return found


def _role(project: Project, script: External | Resource, kind: str | None, scene: Path) -> str:
    """The name of the addon's script that a script is or inherits from, or "" if none."""
    for _ in range(MOST_NESTING):  # scripts may extend each other in a circle
        file = scene
        if isinstance(script, External):
            file = project.find(script) or Path(script.path)
            if match := _SCRIPT.search(script.path) or _SCRIPT.search(file.as_posix()):
                return match[1]
        _, base, typed = header_of(project.script_text(script))
        if base in _CLASSES:
            return _CLASSES[base]
        if typed:
            script = External(typed, None, file)
        # Most scripts extend the engine's classes, and no other script need be opened for those.
        elif base not in ("", kind, "Node", "Node2D", "Node3D") and base in project.script_classes:
            path = project.script_classes[base]
            script = External(path.name, None, path)
        else:
            break
    return ""


def named(markers: list[SceneNode]) -> dict[str, SceneNode]:
    """Markers by their names, or by their paths where several have one name."""
    counts = Counter(marker.name for marker in markers)
    return {one.name if counts[one.name] == 1 else one.path: one for one in markers}


def node_table(marker: SceneNode, dimensions: int) -> dict[str, Any]:
    """A marker as an entry under [nodes]."""
    if not isinstance(fields := marker.properties.get(_METADATA, {}), dict):
        raise marker.fault("has the metadata gamespace, which is not a dictionary")
    at = marker.point(dimensions)
    if _METADATA in marker.properties:  # its other properties are the game's
        marker = replace(marker, properties=fields)
    table = {key: _plain(marker.properties[key]) for key in _FIELDS if key in marker.properties}
    if isinstance(table.get("tags"), list):
        # The inspector adds a tag as an empty line.
        table["tags"] = [tag for tag in table["tags"] if tag != ""]
    table |= {key: it for key in _UNSET_IF_NEGATIVE if (it := marker.number(key, -1)) >= 0}
    return {"at": at, **table}


def settings_tables(settings: SceneNode) -> dict[str, Any]:
    """The map file's tables that a settings node holds as TOML text."""
    text = settings.properties.get("toml", "")
    if not isinstance(text, str):
        raise settings.fault("has a toml that is not text")
    try:
        tables = parse_toml(text)
    except Unreadable as error:
        raise settings.fault(f"has a toml that {error}") from None
    if "source" in tables:
        raise settings.fault("has [source] in its toml; remove it, since the scene is the source")
    return tables


def plain_profile(settings: SceneNode) -> dict[str, Any]:
    """The profile that the settings' own speed, radius and height make."""
    keys = {"speed": "speed", "radius": "agent_radius", "height": "agent_height"}
    return {key: value for key, typed in keys.items() if (value := settings.number(typed, 0))}


def _plain(value: Any) -> Any:
    """A field as validation can show it. What no map file could hold becomes an empty table."""
    if isinstance(value, list):
        return [item if isinstance(item, str) else {} for item in value]
    return value if isinstance(value, str | int | float) else {}
