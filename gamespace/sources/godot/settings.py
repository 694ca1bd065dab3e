"""A project's settings: project.godot, the files that override it, and feature overrides."""

import re
from collections.abc import Callable

PROJECT_FILE, OVERRIDE_FILE = "project.godot", "override.cfg"

# The feature tags of a game that the editor runs, on any 64-bit desktop. Those of one system, such
# as "windows", are left out, so that a verdict is the same on every machine.
_FEATURES = {"pc", "64", "single", "threads", "debug", "editor", "editor_runtime"}

_TEXT = r'"(?:[^"\\]++|\\.)*+"'
# Comments and texts are matched too, so that nothing inside them is taken for a setting.
_TOKEN = re.compile(
    rf"^[ \t]*\[(?P<section>[\w/]+)\]"
    rf'|^[ \t]*(?P<key>[^\s=;"]++|{_TEXT})[ \t]*=[ \t]*(?P<value>{_TEXT}|[^\s;"]*)'
    rf"|;[^\n]*|{_TEXT}",
    re.MULTILINE | re.DOTALL,
)


def read_settings(read: Callable[[str], bytes]) -> dict[str, str]:
    """Each setting's value as the game sees it, by its whole name. Texts lose their quotes.

    `read` gives the bytes of a file by its path in the project, or none if there is no such file.

    >>> project = b"[navigation]\\n3d/margin.pc=2\\n3d/margin.web=3\\n3d/margin=1"
    >>> read_settings(lambda name: project)["navigation/3d/margin"]
    '2'
    """
    written = _parsed(read(PROJECT_FILE))
    if written.get("application/config/disable_project_settings_override") != "true":
        written |= _parsed(read(OVERRIDE_FILE))
        own = _with_features(written).get("application/config/project_settings_override", "")
        if own.startswith("res://"):  # user:// differs from one machine to the next
            written |= _parsed(read(own.removeprefix("res://")))
    return _with_features(written)


def _parsed(content: bytes) -> dict[str, str]:
    settings, prefix = {}, ""
    for token in _TOKEN.finditer(content.decode("utf-8-sig", "replace")):
        if token["section"]:
            prefix = f"{token['section']}/"
        elif token["key"]:
            settings[prefix + token["key"].strip('"')] = token["value"].strip('"')
    return settings


def _with_features(written: dict[str, str]) -> dict[str, str]:
    """Puts in place of each setting the first of its overrides, such as "name.pc", that applies."""
    features = _FEATURES | set(written.get("_custom_features", "").split(","))
    settings = dict(written)
    for key, value in reversed(written.items()):
        name, *tags = key.split(".")
        if features.intersection(tags):
            settings[name] = value
    return settings
