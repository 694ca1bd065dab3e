"""Adds, changes, renames and deletes nodes."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from typing import Any, Literal

from gamespace.editor import clicks
from gamespace.editor.clicks import Click
from gamespace.editor.session import Session
from gamespace.editor.worker import validated
from gamespace.errors import KeyPath, MapError
from gamespace.mapfile.edit import Edit, value_at
from gamespace.phrases import counted, listed
from gamespace.report.web.encoder import Data

Value = bool | int | float | str | list[str] | None
"""None takes a key away."""

NodeKey = Literal["team", "tags", "value", "importance", "radius", "respawn", "claim_time"]

# What overrides a key of a node that comes from another file, where None would bring it back.
_CLEARED: dict[str, Value] = {"team": "neutral", "tags": [], "value": 0, "claim_time": 0}
_NAMING_NODES = ("links", "timings", "checks", "variants", "matchups")


def add_node(session: Session, stem: str, at: Click, keys: dict[NodeKey, Value]) -> Data:
    """Adds a node named `stem`, with a number after it if that name is taken."""
    taken = _names(session)
    numbered = (f"{stem}_{number}" for number in count(2))
    name = stem if stem not in taken else next(one for one in numbered if one not in taken)
    given: Data = {key: value for key, value in keys.items() if value is not None}
    entry = {"at": clicks.point(session.worker.latest, at), **given}
    session.draft.apply(Edit(("nodes", name), entry))
    return {"node": name}


def move_node(session: Session, name: str, to: Click) -> Data | None:
    at, storey = clicks.dragged(session.worker.latest, _shown(session, name)["at"], to)
    session.draft.apply(_edit(session, name, "at", at))
    return {"said": f"{name} has left its storey, and is now on the {storey}."} if storey else None


def set_node(session: Session, name: str, keys: dict[NodeKey, Value]) -> None:
    """Changes or clears some keys of a node."""
    for key, value in keys.items():
        is_overriding = value is None and _is_imported(session, name)
        new = _CLEARED.get(key) if is_overriding else value
        session.draft.apply(_edit(session, name, key, new))


def delete_node(session: Session, name: str) -> Data | None:
    """Removes a node and all that cannot stand without it, and says what that was."""
    draft, gone = session.draft, Counter[str]()
    was_imported = _is_imported(session, name)
    _refuse_if_linked_elsewhere(session, name)
    within = ("variants", session.variant or "") if _is_variants_own(session, name) else ()
    while removal := next(_removals(draft.tables(), name, within), None):
        draft.apply(removal[0])
        gone[removal[1]] += 1
    draft.apply(Edit((*within, "nodes", name), False if was_imported else None))
    del gone["own entry"]
    others = listed(counted(number, what) for what, number in gone.items())
    return {"said": f"Deleted {name}, and with it {others}."} if gone else None


def rename_node(session: Session, name: str, to: str) -> Data:
    """Renames a node wherever the file names it."""
    draft, to = session.draft, to.strip()
    if not to or to in _names(session):
        raise MapError(draft.path, f'The name "{to}" is taken.' if to else "A node needs a name.")
    if _is_imported(session, name):
        raise MapError(draft.path, f'"{name}" comes from another file; rename it there.')
    _refuse_if_linked_elsewhere(session, name)
    if draft.has(("nodes", name)):
        draft.rename(("nodes", name), to)
    for key_path, value in _mentions(draft.tables()):
        if isinstance(value, dict) and name in value:
            draft.rename((*key_path, name), to)
        elif value == name:
            draft.apply(Edit(key_path, to))
    return {"node": to}


def _names(session: Session) -> set[str]:
    """The names of all nodes, typed or imported, in the map and its variants."""
    parts = (session.outline, *session.outline["variants"])
    drawn = {node["name"] for part in parts for node in part["nodes"]}
    return drawn | set(session.draft.tables().get("nodes", {}))


def _shown(session: Session, name: str) -> Data:
    """A node as the page shows it. Raises MapError if there is none."""
    variants = (one for one in session.outline["variants"] if one["name"] == session.variant)
    nodes: list[Data] = next(variants, session.outline)["nodes"]
    for node in nodes:
        if node["name"] == name:
            return node
    raise MapError(session.draft.path, f'There is no node "{name}".')


def _is_variants_own(session: Session, name: str) -> bool:
    return all(node["name"] != name for node in session.outline["nodes"])


def _edit(session: Session, name: str, key: str, new: Any) -> Edit:
    """Changes a key where the value on the page comes from: in the variant shown, or the map."""
    is_varied = key in _shown(session, name)["varied"] or _is_variants_own(session, name)
    return Edit(("nodes", name, key), new, variant=session.variant if is_varied else None)


def _is_imported(session: Session, name: str) -> bool:
    """Whether the node would still be there without its entry. Raises MapError if there is none."""
    node = _shown(session, name)
    tables = {key: part for key, part in session.draft.tables().items() if key not in _NAMING_NODES}
    if not _is_variants_own(session, name):
        with suppress(MapError):
            bare = validated(session.draft.path, tables | {"nodes": {}}, session.document)
            return name in bare.file.nodes
    return bool(node["imported"])


def _refuse_if_linked_elsewhere(session: Session, name: str) -> None:
    """Raises MapError if a link in a file that the editor never writes ends at a node."""
    whole = session.document
    maps = [whole, *whole.variants.values()]
    if _is_variants_own(session, name):
        maps = [one for variant, one in whole.variants.items() if variant == session.variant]
    for one in maps:
        for at, link in enumerate(one.file.links):
            if name in (link.start, link.end) and (origin := one.origins["links", at]):
                problem = f'"{name}" stays, since a link ends at it in {origin}.'
                raise MapError(whole.path, f"{problem} Change or remove that link first.")


def _removals(tables: Data, name: str, within: KeyPath) -> Iterator[tuple[Edit, str]]:
    """The edits that take away each mention of a node under a key, each with what it removes."""
    for key, value in _mentions(tables):
        if key[: len(within)] != within:
            continue
        if isinstance(value, dict) and name in value:
            is_own = key == (*within, "nodes")
            yield Edit((*key, name), None), "own entry" if is_own else "variant's change"
        elif value == name and key[-1] in ("from", "to"):
            yield Edit(key[:-1], None), str(key[-3]).removesuffix("s")
        elif value == name:
            holder = key[:-1] if isinstance(key[-1], int) else key
            names = value_at(tables, holder)
            rest = [one for one in names if one != name] if isinstance(names, list) else []
            yield Edit(holder, rest), "timing's stop" if "via" in key else "accept's mention"


def _mentions(tables: Data) -> Iterator[tuple[KeyPath, Any]]:
    """Finds the values that may name a node, such as a link's ends, with their keys."""

    def under(part: Any, key_path: KeyPath) -> Iterator[tuple[KeyPath, Any]]:
        keys = [key for key in key_path if isinstance(key, str)]
        if keys[-1] in ("from", "to", "via", "nodes") and keys[-2] != "csv":
            yield key_path, part
            if isinstance(part, dict):
                return
        if isinstance(part, dict | list):
            for key, inner in part.items() if isinstance(part, dict) else enumerate(part):
                yield from under(inner, (*key_path, key))

    for section in _NAMING_NODES:
        yield from under(tables.get(section), (section,))
