"""What the layers show of a playtest, kept on disk until the recordings or the floor change.

The editor asks for it after every edit, and Godot's dock in a new process after every save. Most
edits only move a resource, which changes nothing that players did.
"""

import json
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from hashlib import sha256
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np
from platformdirs import user_cache_path

from gamespace.cache import key_of
from gamespace.errors import MapError
from gamespace.mapfile import disk
from gamespace.model.case import Case
from gamespace.playtest.analysis import playtest, recordings
from gamespace.playtest.presence import Heat
from gamespace.playtest.shortcuts import ShortCut, floor_in_use

_MOST_KEPT = 32  # files, of all maps together


class Traces(NamedTuple):
    """Sums over the floor, and the short cuts and minor jumps. It holds no player's name."""

    heat: Heat
    ways: list[ShortCut]


def traces(case: Case) -> Traces:
    """The traces of the recordings that the map file names. Raises MapError."""
    digest = sha256(b"\0".join(_inputs(case))).hexdigest()
    path = user_cache_path("gamespace", appauthor=False) / "playtests" / f"{digest}.npz"
    # The file may be absent, damaged, or have other fields than today's.
    with suppress(OSError, ValueError, EOFError, BadZipFile, zlib.error, TypeError):
        return _load(path)
    found = playtest(case)
    result = Traces(found.heat, found.shortcuts + found.minor_jumps)
    with suppress(OSError, MapError):  # without a cache it is only slower
        _save(path, result)
    return result


def _inputs(case: Case) -> Iterator[bytes]:
    """All that the traces depend on. Of the nodes, that is the homes and the floor in use."""
    whole, agent = case.map, case.profile.anybody
    homes = [(node.at, node.team) for node in case.nodes.values() if node.is_base or node.is_spawn]
    settings = key_of([table for table in whole.file if table[0] not in ("nodes", "checks")])
    words = version("gamespace"), recordings(case), case.movement, settings, homes, whole.resolution
    yield repr(words).encode()
    links = agent.pathfinder.given_links
    arrays: list[np.ndarray] = [links.ends.positions, links.tails, links.heads, links.lengths]
    arrays += [whole.to_positions(np.eye(whole.dimensions)), floor_in_use(case, agent)]
    arrays.append(case.profile.patches().places.positions)
    for mesh in (whole.mesh, agent.mesh):
        arrays += [mesh.points, mesh.heights, mesh.triangles, mesh.speeds]
    yield from (array.tobytes() for array in arrays)


def _load(path: Path) -> Traces:
    with np.load(BytesIO(path.read_bytes())) as stored:
        teams, period_seconds, ways = json.loads(stored["rest"].item())
        heat = Heat(teams, period_seconds, stored["presence"], stored["deaths"])
    ends = ({end: tuple(way[end]) for end in ("start", "end")} for way in ways)
    return Traces(heat, [ShortCut(**way | own) for way, own in zip(ways, ends, strict=True)])


def _save(path: Path, kept: Traces) -> None:
    heat, content = kept.heat, BytesIO()
    rest = json.dumps([heat.teams, heat.period_seconds, [*map(asdict, kept.ways)]])
    np.savez_compressed(content, presence=heat.presence, deaths=heat.deaths, rest=rest)
    disk.write(path, content.getvalue())
    for old in sorted(path.parent.glob("*.npz"), key=lambda one: -one.stat().st_mtime)[_MOST_KEPT:]:
        old.unlink()
