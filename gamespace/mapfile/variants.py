"""Variants: named changes to a map, written as the keys that differ."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

from gamespace.errors import KeyPath, Problem, amending
from gamespace.phrases import suggest

CHANGEABLE = ("source", "csv", "surfaces", "areas", "links", "nodes", "checks", "timings")

# These lists grow. Any other, such as a point or a node's tags, is replaced.
GROWING = ("areas", "links", "timings", "accept")


def changed(tables: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """Tables with changes laid over them. `false` takes away what is not itself true or false."""
    merged = dict(tables)
    for key, new in changes.items():
        old = tables.get(key)
        if new is False and not isinstance(old, bool | None):
            del merged[key]
        elif isinstance(old, dict) and isinstance(new, dict):
            merged[key] = changed(old, new)
        elif key in GROWING and isinstance(old, list) and isinstance(new, list):
            merged[key] = old + new
        else:
            merged[key] = new
    return merged


def misplaced(tables: dict[str, Any], changes: dict[str, Any], under: KeyPath) -> Iterator[Problem]:
    """What a variant tries to change but cannot."""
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
