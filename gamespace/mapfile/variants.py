"""Variants: named changes to a map, written as the keys that differ."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import replace

from gamespace.errors import KeyPath, Problem, amending
from gamespace.mapfile.edit import APPEND, Edit, Tables, applied
from gamespace.phrases import suggest

CHANGEABLE = ("source", "csv", "surfaces", "areas", "links", "roles", "nodes", "checks", "timings")

# These lists grow. Any other, such as a point or a node's tags, is replaced.
GROWING = ("areas", "links", "timings", "accept")


def changed(tables: Tables, changes: Tables) -> Tables:
    """Tables with changes laid over them. `false` removes a key, unless that holds a boolean.

    >>> changed({"links": [1], "nodes": {"a": {}, "b": {}}}, {"links": [2], "nodes": {"a": False}})
    {'links': [1, 2], 'nodes': {'b': {}}}
    """
    return applied(tables, _edits(tables, changes, ()))


def _edits(tables: Tables, changes: Tables, under: KeyPath) -> Iterator[Edit]:
    """The edits that some changes stand for, in tables that lie `under` a key."""
    for name, new in changes.items():
        key, old = (*under, name), tables.get(name)
        if new is False and not isinstance(old, bool | None):
            yield Edit(key, None, old)
        elif isinstance(old, dict) and isinstance(new, dict):
            yield from _edits(old, new, key)
        elif name in GROWING and isinstance(old, list) and isinstance(new, list):
            yield from (Edit((*key, APPEND), entry) for entry in new)
        else:
            yield Edit(key, new, old)


def misplaced(tables: Tables, changes: Tables, under: KeyPath) -> Iterator[Problem]:
    """A problem for each key that a variant may not change, or removes though it is not there."""
    for key, entries in changes.items():
        if key not in CHANGEABLE:
            advice = suggest(key, CHANGEABLE)
            yield Problem(f"is not something that a variant changes; {advice}", (*under, key))
        elif key in ("nodes", "surfaces") and isinstance(entries, dict):
            known = tables.get(key, {})
            for name in (name for name, new in entries.items() if new is False):
                if name not in known:
                    advice = suggest(name, known)
                    yield Problem(f"is not there to take away; {advice}", (*under, key, name))


def in_variant(name: str | None) -> AbstractContextManager[None]:
    """Makes the errors of a block say which variant they are about, if any."""
    return amending(lambda problem: replace(problem, variant=name or problem.variant))
