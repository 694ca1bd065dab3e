"""One change to a map. Repairs, the editor, variants and `diff` all speak of changes as these.

`applied` makes edits in a map file's tables, `Document.edited` in a valid map, and `Draft.apply`
in the file's text. `edits_between` finds them by comparing two maps.
"""

import copy
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from gamespace.errors import KeyPath
from gamespace.phrases import coordinates, number

Tables = dict[str, Any]
"""A map file as plain data."""

APPEND = -1
"""As the last part of a key, the place after a list's last entry."""

# What an entry of each section is called.
_KINDS = {
    "nodes": "node",
    "links": "link",
    "areas": "area",
    "surfaces": "surface",
    "timings": "timing",
    "movement": "profile",
    "variants": "variant",
    "matchups": "matchup",
    "teams": "team",
    "checks": "table",
}
_VERBS = {"added": "add", "removed": "remove", "changed": "change"}


@dataclass(frozen=True)
class Edit:
    """Adds, changes or removes a node, an area, a link or a single value.

    It changes only the map file. To remove a node that a CSV file or scene brings, set it to False.

    >>> print(Edit(("nodes", "drake", "value"), 4, old=3))
    change node drake: value from 3 to 4
    >>> print(Edit(("links", APPEND), {"from": "pit", "to": "roof"}, variant="night"))
    add link: from "pit"; to "roof" (in the variant night)
    """

    key: KeyPath
    new: Any = field(hash=False)  # None removes the key
    old: Any = field(default=None, hash=False)  # None if there was none, or it is not known
    # The variant to change, and not the map. An index then counts that variant's own entries.
    variant: str | None = None
    words: str = field(default="", compare=False)  # its author's description, if any

    @property
    def kind(self) -> str:
        """What sort of thing is edited, such as "node". One in no list of things is a "setting"."""
        return _KINDS.get(str(self.key[0]), "setting") if self.key[1:] else "setting"

    @property
    def name(self) -> str:
        """Which one it is. A list's entries are numbered from 1, and a new one has no name."""
        if self.kind in ("setting", "table"):
            return ".".join(map(str, self.key[:2]))
        if isinstance(name := self.key[1], str):
            return name
        return "" if name == APPEND else str(name + 1)

    @property
    def action(self) -> Literal["added", "removed", "changed"]:
        """What becomes of that thing. To add or remove one of its keys is to change it."""
        if self.kind == "setting" or self.key[2:]:
            return "changed"
        return "removed" if self.new is None else "added" if self.old is None else "changed"

    @property
    def detail(self) -> str:
        """How a changed thing differs, such as "value from 3 to 4"."""
        if self.action != "changed":
            return ""
        if isinstance(self.old, Mapping) and isinstance(self.new, Mapping):
            pairs = {
                key: (self.old.get(key), self.new.get(key)) for key in {**self.new, **self.old}
            }
            return "; ".join(
                f"{_told(key)} from {_typed(key, old)} to {_typed(key, new)}"
                for key, (old, new) in pairs.items()
                if old != new
            )
        key = ".".join(map(str, self.key[2:]))
        origin = "" if self.old is None else f"from {_typed(key, self.old)} "
        return f"{_told(key)} {origin}to {_typed(key, self.new)}".lstrip()

    def __str__(self) -> str:
        what, detail = f"{_VERBS[self.action]} {self.kind} {self.name}".rstrip(), self.detail
        if self.action == "added" and isinstance(self.new, Mapping):
            detail = "; ".join(f"{key} {_typed(key, value)}" for key, value in self.new.items())
        words = self.words or (f"{what}: {detail}" if detail else what)
        return words if self.variant is None else f"{words} (in the variant {self.variant})"

    def as_written(self, tables: Tables) -> "Edit":
        """The same change as it is written in a file that has these tables.

        That differs only for an edit of a variant, which goes under [variants] and must take away
        with `false` whatever it would otherwise inherit.

        >>> tables = {"nodes": {"gold": {"at": [1, 2]}}}
        >>> written = Edit(("nodes", "gold"), None, variant="poor").as_written(tables)
        >>> written.key, written.new
        (('variants', 'poor', 'nodes', 'gold'), False)
        """
        if self.variant is None:
            return self
        is_in_list = any(isinstance(part, int) for part in self.key)
        inherited = None if is_in_list else value_at(tables, self.key)
        return Edit(("variants", self.variant, *self.key), _overriding(inherited, self.new))

    def removes_nothing(self, tables: Tables) -> bool:
        """Whether it removes a named key that these tables do not have."""
        is_removal = self.new is None and isinstance(self.key[-1], str)
        return is_removal and value_at(tables, self.key) is None


def applied(tables: Tables, edits: Iterable[Edit]) -> Tables:
    """New tables with the edits made, in order. They share with the old all that is unchanged.

    Tables on the way to a key are made, and to remove a name that is not there does nothing.
    Raises IndexError for an entry that a list does not have.

    >>> applied({"nodes": {"a": {"at": [1, 2]}}}, [Edit(("nodes", "a", "value"), 5)])
    {'nodes': {'a': {'at': [1, 2], 'value': 5}}}
    """
    edited = dict(tables)
    copies: dict[int, Any] = {}  # by id. Each holder is copied once, however many edits it gets
    for edit in edits:
        written = edit.as_written(edited)
        if written.removes_nothing(edited):
            continue
        holder: Any = edited
        for part, following in zip(written.key, written.key[1:], strict=False):
            inner = holder.get(part) if isinstance(holder, dict) else holder[part]
            if id(inner) not in copies:
                empty: Any = [] if isinstance(following, int) else {}
                inner = holder[part] = copy.copy(inner) if isinstance(inner, dict | list) else empty
                copies[id(inner)] = inner
            holder = inner
        if written.new is None:
            del holder[written.key[-1]]
        elif written.key[-1] == APPEND:
            holder.append(written.new)
        else:
            holder[written.key[-1]] = written.new
    return edited


def edits_between(before: Tables, after: Tables) -> Iterator[Edit]:
    """The edits that turn some tables into others: one for each node, link or other entry.

    >>> before = {"nodes": {"a": {"value": 1}, "b": {}}}
    >>> [str(edit) for edit in edits_between(before, {"nodes": {"a": {"value": 2}}})]
    ['change node a: value from 1 to 2', 'remove node b']
    """
    for section in after | before:
        old, new = before.get(section), after.get(section)
        if isinstance(old, dict | None) and isinstance(new, dict | None):
            old, new = old or {}, new or {}
            for name in new | old:
                if old.get(name) != new.get(name):
                    yield Edit((section, name), new.get(name), old.get(name))
        elif isinstance(old, list | None) and isinstance(new, list | None):
            yield from _list_edits(section, old or [], new or [])
        elif old != new:
            yield Edit((section,), new, old)


def value_at(tables: Any, key: KeyPath) -> Any:
    """What the tables hold at a key, or None."""
    for part in key:
        if isinstance(tables, list):
            tables = tables[part] if isinstance(part, int) and 0 <= part < len(tables) else None
        else:
            tables = tables.get(part) if isinstance(tables, Mapping) else None
    return tables


def _list_edits(section: str, old: list[Any], new: list[Any]) -> Iterator[Edit]:
    """The order of entries counts, since a later area is painted over an earlier one."""
    if len(old) == len(new):
        pairs = enumerate(zip(old, new, strict=True))
        yield from (Edit((section, index), now, was) for index, (was, now) in pairs if was != now)
        return
    kept, removals = 0, []
    for index, entry in enumerate(old):
        if new[kept : kept + 1] == [entry]:
            kept += 1
        else:
            removals.append(Edit((section, index), None, entry))
    yield from reversed(removals)  # so that none shifts the index of the next
    yield from (Edit((section, APPEND), entry) for entry in new[kept:])


def _overriding(inherited: Any, new: Any) -> Any:
    """What a variant must say to have `new` where the map has `inherited`."""
    if new is None and inherited is not None:
        return False
    if isinstance(inherited, dict) and isinstance(new, dict):
        return {key: _overriding(inherited.get(key), new.get(key)) for key in new | inherited}
    return new


def _told(key: str) -> str:
    """The word before "from 3 to 4", which is the key itself unless that would not read."""
    return "moved" if key == "at" else key


def _typed(key: str, value: Any) -> str:
    """A value as a designer would type it."""
    if value is None:
        return "none"
    if key == "at":
        return coordinates(value)
    if isinstance(value, float):
        return number(value)
    return json.dumps(value, ensure_ascii=False, default=str)
