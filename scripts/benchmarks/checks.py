"""All checks on Summoner's Rift with Flash, against the six basic ones on foot."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gamespace
from benchmarks.measure import Target, timed

RIFT = Path(__file__).resolve().parents[2] / "maps" / "summoners_rift"
BASIC = (
    *("connected", "resource_access", "resource_priority"),
    *("crossroads", "gank_paths", "gank_objectives"),
)

# The map file leaves these off, or without their settings.
EXTRA: dict[str, dict[str, Any]] = {"symmetry": {}, "spawn_trap": {"players": 5, "reach": 500}}


def run(_corpus: Path) -> Iterator[str | Target]:
    _everything()  # compiles
    peer, _ = timed(lambda: gamespace.load(RIFT).check_all(BASIC, ["walk"]), repeats=2)
    ours, results = timed(_everything, repeats=2)
    skipped = [name for name, result in results.items() if result.status == "skipped"]
    yield "Summoner's Rift, in processor time, each from a fresh load"
    yield f"  {len(BASIC)} checks on foot: {peer.processor:.2f} s"
    yield f"  {len(results) - len(skipped)} checks with Flash: {ours.processor:.2f} s"
    if skipped:
        yield f"  without inputs on this map: {', '.join(skipped)}"
    yield Target("times the cost of the basic checks", ours.processor / peer.processor, most=10)


def _everything() -> dict[str, gamespace.Result]:
    space = gamespace.load(RIFT)
    results = {result.id: result for result in space.check_all(movements=["flash"])}
    for name, settings in EXTRA.items():
        if results[name].status == "skipped":
            results[name] = space.check(name, "flash", **settings)
    return results
