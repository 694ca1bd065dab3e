"""What a scene adds to a map file. The two are validated as one, and the file wins a clash."""

import copy
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Protocol

from gamespace.errors import MapError
from gamespace.mapfile.messages import spelled
from gamespace.mapfile.variants import GROWING

SCENE_SUFFIXES = (".tscn", ".scn", ".tres", ".res")


class Additions:
    """A map file's tables, with what a scene's nodes have added and which node added what."""

    def __init__(self, scene: Path, own: dict[str, Any]) -> None:
        self._scene, self.tables = scene, copy.deepcopy(own)
        self.origins: dict[str, str] = {}  # each marker's path in the scene
        self.credits: dict[str, str] = {}  # by key, as it is spelled

    def add(self, tables: dict[str, Any], node: str) -> None:
        self._add(self.tables, tables, (), f'the node "{node}" in {self._scene.name}')

    def _add(
        self, into: dict[str, Any], tables: dict[str, Any], under: tuple[str, ...], credit: str
    ) -> None:
        for name, new in tables.items():
            key = (*under, name)
            is_open = isinstance(new, list if name in GROWING else dict)
            if is_open and not under:
                into.setdefault(name, type(new)())
            old = into.get(name)
            if name not in into:
                into[name], self.credits[spelled(key)] = copy.deepcopy(new), credit
            elif isinstance(old, dict) and isinstance(new, dict):
                self._add(old, new, key, credit)
            elif isinstance(old, list) and isinstance(new, list) and name in GROWING:
                self.credits |= {spelled((*key, len(old) + k)): credit for k in range(len(new))}
                old += new


class Scene(Protocol):
    def additions(self, own: dict[str, Any]) -> Additions: ...


@contextmanager
def crediting(credits: Mapping[str, str]) -> Iterator[None]:
    """Makes the errors of a block name the scene's node that a faulty key came from."""
    try:
        yield
    except MapError as error:
        raise MapError(error.path, *(_credited(one, credits) for one in error.problems)) from None


def _credited(problem: str, credits: Mapping[str, str]) -> str:
    keys = (problem[:end] for end, letter in enumerate(problem) if letter in " .[:")
    credit = next((credits[key] for key in keys if key in credits), None)
    return f"{problem} (from {credit})" if credit else problem
