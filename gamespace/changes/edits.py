"""The named parts of a map that were added, removed or changed."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import fmean
from typing import TypeVar

from gamespace.mapfile.edit import Edit, Tables, edits_between
from gamespace.mapfile.schema import Area, Link, MapFile, Timing
from gamespace.model.case import Case
from gamespace.phrases import coordinates

Entry = TypeVar("Entry", Area, Link, Timing)


def named_edits(old: Case, new: Case) -> list[Edit]:
    """The edits between two maps, wherever their parts were typed. Removals come last."""
    edits = edits_between(_named_parts(old.map.file), _named_parts(new.map.file))
    ordered = sorted(edits, key=lambda edit: edit.action == "removed")
    return [replace(edit, variant=new.map.variant_name) for edit in ordered]


def _named_parts(file: MapFile) -> Tables:
    """A map's parts under the names that a designer knows them by, so that order does not count."""
    links = sorted(file.links, key=lambda link: (link.teams or [], link.movement or []))
    return {
        **file.model_dump(include={"margin", "snap", "asymmetric"}),
        "teams": {team: {} for team in file.teams},
        "movement": {name: entry.model_dump() for name, entry in file.profiles.items()},
        "variants": {name: {} for name in file.variants},
        "matchups": {" v ".join(sorted(teams)): {} for teams in file.matchups},
        "nodes": {name: entry.model_dump() for name, entry in file.nodes.items()},
        "links": _by_name(links, _link_name),
        "areas": _by_name(file.areas, _area_name),
        "timings": _by_name(file.timings, _timing_name),
        "surfaces": {name: entry.model_dump() for name, entry in file.surfaces.items()},
        "checks": file.checks,
    }


def _by_name(entries: Sequence[Entry], name_of: Callable[[Entry], str]) -> Tables:
    """A list's entries by name. A second of the same name is, for instance, "a to b (2)"."""
    named: Tables = {}
    counts = Counter[str]()
    for entry in entries:
        name = name_of(entry)
        counts[name] += 1
        named[name if counts[name] == 1 else f"{name} ({counts[name]})"] = entry.model_dump()
    return named


def _link_name(link: Link) -> str:
    ends = link.start, link.end
    return " to ".join(end if isinstance(end, str) else coordinates(end) for end in ends)


def _area_name(area: Area) -> str:
    """Its surface and the mean of its corners, as in "wall at [50, 30]"."""
    return f"{area.surface} at {coordinates(list(map(fmean, zip(*area.polygon, strict=False))))}"


def _timing_name(timing: Timing) -> str:
    return f"{timing.start or timing.team or 'the bases'} to {timing.end}"
