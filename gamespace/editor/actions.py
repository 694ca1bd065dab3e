"""What the page can do to the draft. Most actions turn clicks and forms into edits."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import count
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field, TypeAdapter, validate_call

from gamespace.editor import clicks
from gamespace.editor.clicks import Click
from gamespace.editor.session import Session
from gamespace.editor.worker import validated
from gamespace.errors import KeyPath, MapError
from gamespace.mapfile.edit import APPEND, Edit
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
    """Offers a function to the page, whose arguments are checked against its signature."""
    config = ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False)
    ACTIONS[function.__name__] = validate_call(config=config)(function)


@_action
def keep_copy(session: Session) -> Data:
    """Writes the draft beside the map file, for when it cannot be saved."""
    return {"said": f"Your version is in {session.keep_copy().name}, beside the map file."}


@_action
def add_node(session: Session, stem: str, at: Click, keys: dict[NodeKey, Value]) -> Data:
    """Adds a node named `stem`, with a number after it if that name is taken."""
    taken = _names(session)
    numbered = (f"{stem}_{number}" for number in count(2))
    name = stem if stem not in taken else next(one for one in numbered if one not in taken)
    given: Data = {key: value for key, value in keys.items() if value is not None}
    entry = {"at": clicks.point(session.worker.latest, at), **given}
    session.draft.apply(Edit(("nodes", name), entry))
    return {"node": name}


@_action
def move_node(session: Session, name: str, to: Click) -> None:
    session.draft.apply(
        Edit(_node_key(session, name, "at"), clicks.point(session.worker.latest, to))
    )


@_action
def set_node(session: Session, name: str, keys: dict[NodeKey, Value]) -> None:
    """Changes or clears some keys of a node."""
    for key, value in keys.items():
        is_overriding = value is None and _is_imported(session, name)
        new = _CLEARED.get(key) if is_overriding else value
        session.draft.apply(Edit(_node_key(session, name, key), new))


@_action
def delete_node(session: Session, name: str) -> None:
    """Removes a node and its links. A timing that names it is left to the designer."""
    draft = session.draft
    draft.apply(Edit(_node_key(session, name), False if _is_imported(session, name) else None))
    for at, link in reversed(list(enumerate(draft.tables().get("links", [])))):
        if name in (link.get("from"), link.get("to")):
            draft.apply(Edit(("links", at), None))


@_action
def rename_node(session: Session, name: str, to: str) -> Data:
    """Renames a node wherever the file names it."""
    draft, to = session.draft, to.strip()
    if not to or to in _names(session):
        raise MapError(draft.path, f'The name "{to}" is taken.' if to else "A node needs a name.")
    if _is_imported(session, name):
        raise MapError(draft.path, f'"{name}" comes from another file; rename it there.')
    draft.rename(_node_key(session, name), to)
    tables = draft.tables()
    for key_path, value in _mentions({key: tables.get(key) for key in _NAMING_NODES}, ()):
        if isinstance(value, dict) and name in value:
            draft.rename((*key_path, name), to)
        elif value == name:
            draft.apply(Edit(key_path, to))
    return {"node": to}


@_action
def add_area(
    session: Session, corners: Annotated[list[Click], Field(min_length=3)], surface: str
) -> None:
    polygon = clicks.polygon(session.worker.latest, corners)
    session.draft.apply(Edit(("areas", APPEND), {"polygon": polygon, "surface": surface}))


@_action
def add_link(session: Session, ends: tuple[Click | str, Click | str], one_way: bool) -> None:
    """Links two places, each a click or a node's name."""
    start, end = (e if isinstance(e, str) else clicks.point(session.worker.latest, e) for e in ends)
    link = {"from": start, "to": end} | ({"one_way": True} if one_way else {})
    session.draft.apply(Edit(("links", APPEND), link))


@_action
def set_entry(
    session: Session,
    of: Listed,
    index: int,
    keys: dict[Literal["surface", "one_way", "length"], Value],
) -> None:
    """Changes or clears some keys of a link or an area."""
    session.draft.apply(*(Edit((of, index, key), value) for key, value in keys.items()))


@_action
def delete_entry(session: Session, of: Listed, index: int) -> None:
    """Removes a link or an area."""
    session.draft.apply(Edit((of, index), None))


@_action
def pick_colour(session: Session, at: Click, surface: str) -> None:
    """Makes the image's colour at a click stand for a surface.

    The first pick also lists the colours that are now floor and wall. Without them, the whole image
    would become the picked surface.
    """
    document = session.document
    if (minimap := document.file.source.minimap(document.path)) is None:
        raise MapError(document.path, "Colours can be picked only from an image.")
    picked = {minimap.colour_at(at.x, at.y): surface}
    if not session.outline["colours"]:
        picked = minimap.present_colours() | picked
        session.draft.apply(Edit(("source", "threshold"), None))
    read = TypeAdapter(Colour).validate_python
    as_typed = {read(typed): typed for typed, _ in session.outline["colours"]}
    for colour, name in picked.items():
        session.draft.apply(Edit(("source", "colors", as_typed.get(colour, colour)), name))


@_action
def drop_colour(session: Session, colour: str) -> None:
    """Forgets a colour. With none left, the image is split into light and dark again."""
    is_last = len(session.outline["colours"]) == 1
    key = ("source", "colors") if is_last else ("source", "colors", colour)
    session.draft.apply(Edit(key, None))


def _names(session: Session) -> set[str]:
    """The names of all nodes, typed or imported."""
    return {*session.imported, *session.draft.tables().get("nodes", {})}


def _node_key(session: Session, name: str, *keys: str) -> KeyPath:
    """The key of a node, or of one of its values. Raises MapError if there is no such node."""
    if name not in _names(session):
        raise MapError(session.draft.path, f'There is no node "{name}".')
    return ("nodes", name, *keys)


def _is_imported(session: Session, name: str) -> bool:
    """Whether the node would still be there without its entry in the map file."""
    tables = {key: part for key, part in session.draft.tables().items() if key not in _NAMING_NODES}
    with suppress(MapError):
        return (
            name
            in validated(session.draft.path, tables | {"nodes": {}}, session.document).file.nodes
        )
    return name in session.imported


def _mentions(part: Any, key_path: KeyPath) -> Iterator[tuple[KeyPath, Any]]:
    """Finds the values that may name a node, such as a link's ends, with their keys."""
    keys = [key for key in key_path if isinstance(key, str)]
    if keys and keys[-1] in ("from", "to", "via", "nodes"):
        yield key_path, part
        if isinstance(part, dict):
            return
    if isinstance(part, dict | list):
        for key, inner in part.items() if isinstance(part, dict) else enumerate(part):
            yield from _mentions(inner, (*key_path, key))
