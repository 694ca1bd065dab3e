"""A three-way merge of map files, key by key: two people's changes to one file become one."""

from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any

from gamespace.errors import KeyPath
from gamespace.mapfile.edit import APPEND, Edit, Tables


@dataclass
class Merge:
    """The renames, and then the edits, that carry our changes over to their tables."""

    renames: list[tuple[KeyPath, str]] = field(default_factory=list)
    edits: list[Edit] = field(default_factory=list)
    conflicts: list[KeyPath] = field(default_factory=list)  # changed by both, and left as theirs


def merge(base: Tables, ours: Tables, theirs: Tables) -> Merge:
    """Carries the changes from `base` to `ours` over to `theirs`. A point is a single value.

    >>> found = merge({"a": 1, "b": 1}, {"a": 2, "b": 2}, {"a": 1, "b": 3})
    >>> [(edit.key, edit.new) for edit in found.edits], found.conflicts
    ([(('a',), 2)], [('b',)])
    """
    found = Merge()
    _merge_value(found, (), base, ours, theirs)
    return found


def _merge_value(found: Merge, key: KeyPath, base: Any, ours: Any, theirs: Any) -> None:
    if ours in (base, theirs):
        return
    # A whole section, such as [[links]], may go with its last entry. An entry that goes is deleted.
    is_section = len(key) == 1
    both = [side for side in (ours, theirs) if side is not None or not is_section]
    if all(isinstance(side, dict) for side in both) and isinstance(base, dict | None):
        _merge_table(found, key, base or {}, ours or {}, theirs or {})
    elif all(map(_is_entries, both)) and (base is None or _is_entries(base)):
        _merge_entries(found, key, base or [], ours or [], theirs or [])
    elif theirs == base:
        found.edits.append(Edit(key, ours, base))
    else:
        found.conflicts.append(key)


def _merge_table(found: Merge, key: KeyPath, base: Tables, ours: Tables, theirs: Tables) -> None:
    names = list(ours | base)
    if key == ("nodes",):
        # A node that was only renamed keeps its line, with its comment and their changes.
        added = [name for name in ours if name not in base and name not in theirs]
        for old in (name for name in base if name not in ours and name in theirs):
            if new := next((name for name in added if ours[name] == base[old]), None):
                found.renames.append(((*key, old), new))
                added.remove(new)
                names = [name for name in names if name not in (old, new)]
    for name in names:
        _merge_value(found, (*key, name), base.get(name), ours.get(name), theirs.get(name))


def _merge_entries(
    found: Merge, key: KeyPath, base: list[Tables], ours: list[Tables], theirs: list[Tables]
) -> None:
    in_ours, in_theirs = _new_indices(base, ours), _new_indices(base, theirs)
    for at in reversed(range(len(base))):  # so that no removal shifts the index of the next
        our_entry = ours[in_ours[at]] if at in in_ours else None
        if at in in_theirs:
            _merge_value(found, (*key, in_theirs[at]), base[at], our_entry, theirs[in_theirs[at]])
        elif our_entry not in (None, base[at]):
            found.conflicts.append((*key, at))
    their_additions = _additions(theirs, in_theirs)
    for entry in _additions(ours, in_ours):
        if entry not in their_additions:
            found.edits.append(Edit((*key, APPEND), entry))


def _new_indices(old: list[Tables], new: list[Tables]) -> dict[int, int]:
    """The new index of each old entry that is still there, changed or not."""
    matcher = SequenceMatcher(None, [*map(repr, old)], [*map(repr, new)], autojunk=False)
    moved: dict[int, int] = {}
    for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        olds, news = range(old_start, old_end), range(new_start, new_end)
        if len(olds) <= len(news):
            moved |= zip(olds, _most_alike(old[old_start:old_end], new, news), strict=True)
        else:
            moved |= zip(_most_alike(new[new_start:new_end], old, olds), news, strict=True)
    # Entries with nothing in common are a deletion and an addition.
    return {was: now for was, now in moved.items() if _count_shared(old[was], new[now])}


def _most_alike(few: list[Tables], many: list[Tables], among: range) -> list[int]:
    """For each of a few entries, in order, the index of the one that shares most values with it."""
    chosen: list[int] = []
    for at, entry in enumerate(few):
        free = range(chosen[-1] + 1 if chosen else among.start, among.stop - len(few) + at + 1)
        shared = [_count_shared(entry, many[other]) for other in free]
        chosen.append(free[shared.index(max(shared))])
    return chosen


def _count_shared(entry: Tables, other: Tables) -> int:
    """How many values two entries have in common."""
    return sum(other.get(key) == value for key, value in entry.items())


def _additions(entries: list[Tables], new_indices: dict[int, int]) -> list[Tables]:
    """The entries that no old entry became."""
    kept = set(new_indices.values())
    return [entry for at, entry in enumerate(entries) if at not in kept]


def _is_entries(value: Any) -> bool:
    """Whether it is a list of tables, such as [[areas]]."""
    return isinstance(value, list) and all(isinstance(entry, dict) for entry in value)
