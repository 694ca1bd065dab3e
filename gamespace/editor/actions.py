"""What the page can do to the draft. Each action's arguments are checked against its signature."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, TypeAdapter, validate_call

from gamespace.editor import clicks, image
from gamespace.editor.bench import validated
from gamespace.editor.clicks import Click
from gamespace.editor.session import Session
from gamespace.errors import MapError
from gamespace.mapfile.edit import KeyPath
from gamespace.mapfile.fields import Colour
from gamespace.report.web.encoder import Data

Value = bool | int | float | str | list[str] | None
"""None takes a key away."""

NodeKey = Literal["team", "tags", "value", "importance", "radius", "respawn", "claim_time"]
Listed = Literal["links", "areas"]

ACTIONS: dict[str, Callable[..., Data | None]] = {
    method.__name__: method
    for method in (Session.undo, Session.redo, Session.save, Session.reload, Session.follow)
}

# What overrides a key of a node that comes from another file, where None would bring it back.
_CLEARED: dict[str, Value] = {"team": "neutral", "tags": [], "value": 0, "claim_time": 0}
_NAMING_NODES = ("links", "timings", "checks", "variants", "matchups")


def _action(function: Callable[..., Data | None]) -> None:
    config = ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False)
    ACTIONS[function.__name__] = validate_call(config=config)(function)


@_action
def keep_copy(session: Session) -> Data:
    return {"said": f"Your version is in {session.keep_copy().name}, beside the map file."}


@_action
def add_node(session: Session, stem: str, at: Click, keys: dict[NodeKey, Value]) -> Data:
    taken = _names(session)
    numbered = (f"{stem}_{number}" for number in count(2))
    name = stem if stem not in taken else next(one for one in numbered if one not in taken)
    given = {key: value for key, value in keys.items() if value is not None}
    session.draft.set(("nodes", name), {"at": clicks.point(session.bench.floor, at), **given})
    return {"node": name}


@_action
def move_node(session: Session, name: str, to: Click) -> None:
    session.draft.set(_node(session, name, "at"), clicks.point(session.bench.floor, to))


@_action
def set_node(session: Session, name: str, keys: dict[NodeKey, Value]) -> None:
    for key, value in keys.items():
        is_overriding = value is None and _is_imported(session, name)
        _put(session, _node(session, name, key), _CLEARED.get(key) if is_overriding else value)


@_action
def delete_node(session: Session, name: str) -> None:
    """Its links go with it. A timing that names it is for the designer to decide on."""
    draft = session.draft
    _put(session, _node(session, name), False if _is_imported(session, name) else None)
    for at, link in reversed(list(enumerate(draft.tables().get("links", [])))):
        if name in (link.get("from"), link.get("to")):
            draft.remove(("links", at))


@_action
def rename_node(session: Session, name: str, to: str) -> Data:
    draft, to = session.draft, to.strip()
    if not to or to in _names(session):
        raise MapError(draft.path, f'The name "{to}" is taken.' if to else "A node needs a name.")
    if _is_imported(session, name):
        raise MapError(draft.path, f'"{name}" comes from another file; rename it there.')
    draft.rename(_node(session, name), to)
    tables = draft.tables()
    for key_path, value in _mentions({key: tables.get(key) for key in _NAMING_NODES}, ()):
        if isinstance(value, dict) and name in value:
            draft.rename((*key_path, name), to)
        elif value == name:
            draft.set(key_path, to)
    return {"node": to}


@_action
def add_area(
    session: Session, corners: Annotated[list[Click], Field(min_length=3)], surface: str
) -> None:
    polygon = clicks.polygon(session.bench.floor, corners)
    session.draft.append(("areas",), {"polygon": polygon, "surface": surface})


@_action
def add_link(session: Session, ends: tuple[Click | str, Click | str], one_way: bool) -> None:
    start, end = (e if isinstance(e, str) else clicks.point(session.bench.floor, e) for e in ends)
    link = {"from": start, "to": end} | ({"one_way": True} if one_way else {})
    session.draft.append(("links",), link)


@_action
def set_entry(
    session: Session,
    of: Listed,
    index: int,
    keys: dict[Literal["surface", "one_way", "length"], Value],
) -> None:
    for key, value in keys.items():
        _put(session, (of, index, key), value)


@_action
def delete_entry(session: Session, of: Listed, index: int) -> None:
    session.draft.remove((of, index))


@_action
def pick_colour(session: Session, at: Click, surface: str) -> None:
    """The first pick starts from the split into light and dark, or all would be one surface."""
    document = session.document
    picked = {image.colour_at(document, at): surface}
    if not session.outline["colours"]:
        picked = image.present_colours(document) | picked
        _put(session, ("source", "threshold"), None)
    read = TypeAdapter(Colour).validate_python
    as_typed = {read(typed): typed for typed, _ in session.outline["colours"]}
    for colour, name in picked.items():
        session.draft.set(("source", "colors", as_typed.get(colour, colour)), name)


@_action
def drop_colour(session: Session, colour: str) -> None:
    is_last = len(session.outline["colours"]) == 1
    session.draft.remove(("source", "colors") if is_last else ("source", "colors", colour))


def _names(session: Session) -> set[str]:
    return {*session.imported, *session.draft.tables().get("nodes", {})}


def _node(session: Session, name: str, *keys: str) -> KeyPath:
    if name not in _names(session):
        raise MapError(session.draft.path, f'There is no node "{name}".')
    return ("nodes", name, *keys)


def _put(session: Session, key_path: KeyPath, value: Value) -> None:
    if value is not None:
        session.draft.set(key_path, value)
    elif session.draft.has(key_path):
        session.draft.remove(key_path)


def _is_imported(session: Session, name: str) -> bool:
    """Whether the node would still be there without its entry in the map file."""
    tables = {key: part for key, part in session.draft.tables().items() if key not in _NAMING_NODES}
    with suppress(MapError):
        return name in validated(session.draft.path, tables | {"nodes": {}}).file.nodes
    return name in session.imported


def _mentions(part: Any, key_path: KeyPath) -> Iterator[tuple[KeyPath, Any]]:
    """Each value under a key that names nodes."""
    keys = [key for key in key_path if isinstance(key, str)]
    if keys and keys[-1] in ("from", "to", "via", "nodes"):
        yield key_path, part
        if isinstance(part, dict):
            return
    if isinstance(part, dict | list):
        for key, inner in part.items() if isinstance(part, dict) else enumerate(part):
            yield from _mentions(inner, (*key_path, key))
