"""The named parts of a map that were added, removed or changed."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from gamespace.model.case import Case
from gamespace.phrases import coordinates, number

Action = Literal["added", "removed", "changed"]


@dataclass(frozen=True)
class Edit:
    kind: str  # team, profile, variant, matchup, node, link, surface or table (of a check)
    name: str
    action: Action
    detail: str = ""  # such as "value from 3 to 4"
    variant: str | None = None


def edits(old: Case, new: Case) -> Iterator[Edit]:
    before, after = _parts(old), _parts(new)
    for kind, name in after | before:
        was, now = before.get((kind, name)), after.get((kind, name))
        if was is None or now is None:
            yield Edit(kind, name, "added" if was is None else "removed", "", new.map.variant_name)
        elif was != now:
            detail = "; ".join(
                f"{key} from {_typed(key, was.get(key))} to {_typed(key, now.get(key))}"
                for key in {**now, **was}
                if was.get(key) != now.get(key)
            )
            yield Edit(kind, name, "changed", detail, new.map.variant_name)


def _parts(case: Case) -> dict[tuple[str, str], Mapping[str, Any]]:
    file = case.map.file
    links = {
        " to ".join(
            end if isinstance(end, str) else coordinates(end) for end in (link.start, link.end)
        ): link.model_dump()
        for link in file.links
    }
    kinds: dict[str, Mapping[str, Any]] = {
        "team": {team: {} for team in file.teams},
        "profile": {name: entry.model_dump() for name, entry in file.profiles.items()},
        "variant": {name: {} for name in case.map.file.variants},
        "matchup": {" v ".join(sorted(teams)): {} for teams in file.matchups},
        "node": {name: entry.model_dump() for name, entry in file.nodes.items()},
        "link": links,
        "surface": {name: entry.model_dump() for name, entry in file.surfaces.items()},
        "table": {f"checks.{name}": table for name, table in file.checks.items()},
    }
    return {(kind, name): entry for kind, some in kinds.items() for name, entry in some.items()}


def _typed(key: str, value: Any) -> str:
    if key == "at":
        return coordinates(value)
    if isinstance(value, float):
        return number(value)
    return "none" if value is None else json.dumps(value, ensure_ascii=False, default=str)
