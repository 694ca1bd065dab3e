"""The named parts of a map that were added, removed or changed."""

from collections import Counter
from dataclasses import replace

from gamespace.mapfile.edit import Edit, Tables, edits_between
from gamespace.mapfile.schema import MapFile
from gamespace.model.case import Case
from gamespace.phrases import coordinates


def named_edits(old: Case, new: Case) -> list[Edit]:
    """The edits between two maps, wherever their parts were typed. Removals come last."""
    edits = edits_between(_named_parts(old.map.file), _named_parts(new.map.file))
    ordered = sorted(edits, key=lambda edit: edit.action == "removed")
    return [replace(edit, variant=new.map.variant_name) for edit in ordered]


def _named_parts(file: MapFile) -> Tables:
    """A map's parts under the names that a designer knows them by, so that order does not count.

    Areas are left out, since the comparison of the floors shows what they did.
    """
    return {
        **file.model_dump(include={"margin", "snap", "asymmetric"}),
        "teams": {team: {} for team in file.teams},
        "movement": {name: entry.model_dump() for name, entry in file.profiles.items()},
        "variants": {name: {} for name in file.variants},
        "matchups": {" v ".join(sorted(teams)): {} for teams in file.matchups},
        "nodes": {name: entry.model_dump() for name, entry in file.nodes.items()},
        "links": _named_links(file),
        "surfaces": {name: entry.model_dump() for name, entry in file.surfaces.items()},
        "checks": file.checks,
    }


def _named_links(file: MapFile) -> Tables:
    """Each link under its ends, as "a to b". A second between the same ends is "a to b (2)"."""
    named: Tables = {}
    counts = Counter[str]()
    for link in sorted(file.links, key=lambda link: (link.teams or [], link.movement or [])):
        ends = (end if isinstance(end, str) else coordinates(end) for end in (link.start, link.end))
        name = " to ".join(ends)
        counts[name] += 1
        named[name if counts[name] == 1 else f"{name} ({counts[name]})"] = link.model_dump()
    return named
