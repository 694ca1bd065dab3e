"""The kinds of source, and which of them a [source] table asks for."""

from functools import cache
from typing import Any

from pydantic import create_model, model_validator

from gamespace.mapfile.source_table import SourceTable
from gamespace.phrases import listed
from gamespace.sources.godot import GodotTable
from gamespace.sources.image import ImageTable
from gamespace.sources.mesh import MeshTable
from gamespace.sources.navmesh import NavmeshTable
from gamespace.sources.tiles import LdtkTable, TiledTable

Kind = type[SourceTable]

KINDS: list[Kind] = [
    ImageTable,
    MeshTable,
    NavmeshTable,
    GodotTable,
    TiledTable,
    LdtkTable,
]


def kind_of(source: object) -> Kind | None:
    """The kind that a [source] table names, if it names exactly one.

    >>> kind_of({"mesh": "level.glb", "up": "z"}).key
    'mesh'
    """
    named = [kind for kind in KINDS if isinstance(source, dict) and kind.key in source]
    return named[0] if len(named) == 1 else None


def model_of(source: object) -> Kind:
    """The model that validates a [source] table: its kind, or one that refuses it with why."""
    kind = kind_of(source)
    if kind is None or not isinstance(source, dict):
        keys = listed(one.key for one in KINDS)
        return _refusal(f'needs exactly one of {keys}, as in image = "map.png"', tuple(KINDS))
    of_others = {key for one in KINDS for key in one.model_fields} - set(kind.model_fields)
    if strays := sorted(of_others & set(source)):
        return _refusal(f"has {strays[0]}, which means nothing beside {kind.key}", tuple(KINDS))
    return kind


@cache
def _refusal(message: str, kinds: tuple[Kind, ...]) -> Kind:
    """A model that fails with `message`, unless it first finds a key that no kind knows."""

    class Refusal(SourceTable):
        @model_validator(mode="after")
        def _refuse(self) -> "Refusal":
            raise ValueError(message)

    keys: dict[str, Any] = {key: (Any, None) for kind in kinds for key in kind.model_fields}
    return create_model("Refusal", __base__=Refusal, **keys)
