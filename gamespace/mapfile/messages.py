"""Turns pydantic's validation errors into problems, in the words and keys of the map file."""

import json
from collections.abc import Iterator
from typing import Any, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from gamespace.errors import KeyPath, Problem
from gamespace.phrases import number, suggest

_LISTS_OF_TABLES = (("areas",), ("links",), ("timings",))
_TOP_LEVEL_KEYS = ("format", "name", "snap", "margin", "asymmetric", "matchups")

_EXPECTED = {
    "float_type": "must be a number",
    "finite_number": "must be a finite number",
    "int_type": "must be a whole number",
    "bool_type": "must be true or false",
    "string_type": "must be text in quotes",
    "list_type": "must be a list in [square brackets]",
    "dict_type": "must be a table",
    "model_type": "must be a table",
    "greater_than": "must be more than {gt}",
    "greater_than_equal": "must be at least {ge}",
    "less_than_equal": "must be at most {le}",
    "too_short": "needs at least {min_length} entries",
    "too_long": "has more than {max_length:,} entries, which is the limit",
    "literal_error": "must be {expected}",
    "value_error": "{error}",
}

# How to write the keys that are most often left out or given another form. * is any name.
_EXAMPLES = {
    "source": '[source] and, under it, image = "minimap.png"',
    "source.bounds": "bounds = { left = 0, top = 0, right = 120, bottom = 80 }",
    "source.colors": 'colors = { "#ffffff" = "floor", "#000000" = "wall" }, with the quotes',
    "nodes": "[nodes.drake] and, under it, at = [120, 45]",
    "nodes.*": "[nodes.drake] and, under it, at = [120, 45]",
    "nodes.*.at": "at = [120, 45]",
    "movement.*": "[movement.walk] and, under it, speed = 5",
    "checks.*": "[checks.crossroads] and, under it, enabled = false",
    "checks.*.accept": 'accept = [{ gap = 0.05, reason = "it is meant" }]',
    "movement.*.hop": "hop = { distance = 400, uses = 1 }",
    "movement.*.jump": "jump = { height = 1, distance = 4 }",
    "movement.*.layers": "layers = [1, 2]",
    "matchups.*": 'matchups = [["north", "south"], ["east", "west"]]',
    "timings.*.seconds": "seconds = [10, 15]",
    "timings.*.lead": 'lead = { team = "blue", over = "red", seconds = [5, 12] }',
    "links.*.from": 'from = [120, 45], or from = "drake"',
    "links.*.to": 'to = [120, 45], or to = "drake"',
}


def faulty_keys(error: ValidationError, model: type[BaseModel]) -> set[KeyPath]:
    """The keys of the map file at which validation failed."""
    return {_follow(model, detail["loc"])[0] for detail in error.errors()}


def problems(
    error: ValidationError, model: type[BaseModel], under: KeyPath = ()
) -> Iterator[Problem]:
    """A problem for each faulty key of a table that lies `under` a key of the file."""
    by_key: dict[KeyPath, ErrorDetails] = {}
    for detail in error.errors():
        key = _follow(model, detail["loc"])[0]
        # A value with two allowed forms fails both. Keep the failure of the form that was meant.
        if key not in by_key or by_key[key]["type"].endswith("_type"):
            by_key[key] = detail
    for key, detail in by_key.items():
        if not any(other != key and other[: len(key)] == key for other in by_key):
            table = _follow(model, key[:-1])[1]
            whole = (*under, *key)
            if _is_stray_node(detail):
                yield Problem("looks like a node; put it under a [nodes] heading", whole)
                continue
            advice = _advice(detail["type"], whole)
            yield Problem(_complaint(detail, table) + advice, whole, _shown_value(detail))


def _is_stray_node(detail: ErrorDetails) -> bool:
    """Whether an unknown key holds what looks like a node, and so is under the wrong heading."""
    value = detail["input"]
    return detail["type"] == "extra_forbidden" and isinstance(value, dict) and "at" in value


def _advice(kind: str, key: KeyPath) -> str:
    """A clause that says where or how to write a key, for one of pydantic's kinds of error."""
    if kind == "extra_forbidden":
        is_stray = len(key) > 1 and key[-1] in _TOP_LEVEL_KEYS
        return f" (the map's own {key[-1]} goes above the first [table])" if is_stray else ""
    if kind not in ("missing", "too_short") and not kind.endswith("_type"):
        return ""
    starred = [part if at != 1 or key[0] == "source" else "*" for at, part in enumerate(key)]
    example = _EXAMPLES.get(".".join(map(str, starred)))
    return f"; write, for example, {example}" if example else ""


def _complaint(detail: ErrorDetails, table: Any) -> str:
    """What is wrong with a value, in words that follow its key."""
    kind, value = detail["type"], detail["input"]
    if kind == "missing":
        return "is missing"
    if kind == "extra_forbidden":
        word = str(detail["loc"][-1])
        return f"is not a known key; {suggest(word, _fields(table))}"
    if kind == "too_short" and not value:
        return "is empty"
    if kind == "list_type" and isinstance(value, dict) and detail["loc"] in _LISTS_OF_TABLES:
        return f"must be written [[{detail['loc'][0]}]], with two brackets"
    context = detail.get("ctx", {})
    facts = context | {name: number(one) for name, one in context.items() if isinstance(one, float)}
    if "expected" in facts:
        facts["expected"] = facts["expected"].replace("'", '"')
    return _EXPECTED[kind].format(**facts) if kind in _EXPECTED else detail["msg"].lower()


def _shown_value(detail: ErrorDetails) -> str | None:
    """The faulty value as it would be typed, unless that is long or says nothing."""
    kind, value = detail["type"], detail["input"]
    if kind in ("missing", "extra_forbidden") or (kind == "too_short" and not value):
        return None
    typed = json.dumps(value, ensure_ascii=False, default=str)
    typed = str(value) if kind == "finite_number" else typed
    is_shown = len(typed) <= 60 and "{" not in typed and detail["loc"][-1:] != ("[key]",)
    return typed if is_shown else None


def _fields(table: type[BaseModel]) -> dict[str, Any]:
    """The type of each of a table's keys, by the name that the file uses."""
    return {field.alias or name: field.annotation for name, field in table.model_fields.items()}


def _follow(kind: Any, location: KeyPath) -> tuple[KeyPath, Any]:
    """The parts of pydantic's location that are keys of the file, and the type found there."""
    key: list[str | int] = []
    for part in location:
        kind = _container(kind)
        if isinstance(kind, type) and issubclass(kind, BaseModel):
            kind = _fields(kind).get(str(part))
        elif get_origin(kind) is dict or (get_origin(kind) is list and isinstance(part, int)):
            kind = get_args(kind)[-1]
        else:
            continue
        if part != "[key]":
            key.append(part)
    return tuple(key), _container(kind)


def _container(kind: Any) -> Any:
    """The table or list inside an optional or annotated type."""
    if get_origin(kind) in (None, dict, list):
        return kind
    return _container(get_args(kind)[0])
