"""The addon's markers and settings, as the tables of a map file."""

import re
from collections import Counter
from functools import cache
from typing import Any

import numpy as np

from gamespace.mapfile.disk import Unreadable
from gamespace.mapfile.toml import parse_toml
from gamespace.sources.godot.absent import script_text
from gamespace.sources.godot.project import Project
from gamespace.sources.godot.tree import SceneNode
from gamespace.sources.godot.values import External, Resource

_SCRIPT = re.compile(r"(?:^|/)gamespace/(marker_2d|marker_3d|settings)\.gd$")
_HEIR = re.compile(
    r"(?m)^(?:class_name \w+ +)?extends +(?:Gamespace(Marker[23]D|Settings)\b"
    r"|\"[^\"\n]*gamespace/(marker_[23]d|settings)\.gd\")"
)
_FIELDS = ("team", "tags", "value", "claim_time")
_UNSET_IF_NEGATIVE = ("importance", "radius", "respawn")


def addon_nodes(project: Project, nodes: list[SceneNode]) -> dict[str, list[SceneNode]]:
    """The nodes under "marker2d", "marker3d" and "settings", known by their scripts' paths."""

    @cache
    def role(script: External | Resource) -> str:
        match = None
        if isinstance(script, External):
            match = _SCRIPT.search(script.path)
            if not match and (path := project.find(script)):
                match = _SCRIPT.search(path.as_posix())
        match = match or _HEIR.search(script_text(project, script))
        return match[match.lastindex or 0].lower().replace("_", "") if match else ""

    found: dict[str, list[SceneNode]] = {"marker2d": [], "marker3d": [], "settings": []}
    for node in nodes:
        script = node.properties.get("script")
        if isinstance(script, External | Resource) and role(script):
            found[role(script)].append(node)
    return found


def named(markers: list[SceneNode]) -> dict[str, SceneNode]:
    """Markers by their names, or by their paths where several have one name."""
    counts = Counter(marker.name for marker in markers)
    return {one.name if counts[one.name] == 1 else one.path: one for one in markers}


def node_table(marker: SceneNode, dimensions: int) -> dict[str, Any]:
    """A marker as an entry under [nodes]."""
    table = {key: _plain(marker.properties[key]) for key in _FIELDS if key in marker.properties}
    if isinstance(table.get("tags"), list):
        # The inspector adds a tag as an empty line.
        table["tags"] = [tag for tag in table["tags"] if tag != ""]
    table |= {key: it for key in _UNSET_IF_NEGATIVE if (it := marker.number(key, -1)) >= 0}
    return {"at": marker.placed(np.zeros((1, dimensions)))[0].tolist(), **table}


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
    """The profile that the settings' own speed and radius make."""
    keys = {"speed": "speed", "radius": "agent_radius"}
    return {key: value for key, typed in keys.items() if (value := settings.number(typed, 0))}


def _plain(value: Any) -> Any:
    """A value that validation can show. What no map file could hold becomes an empty table."""
    if isinstance(value, list):
        return [item if isinstance(item, str) else {} for item in value]
    return value if isinstance(value, str | int | float) else {}
