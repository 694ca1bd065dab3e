"""Measures how far `diff` can be believed on maps that already fail.

    GAMESPACE_CORPUS=... python -m scripts.gate [PART_OF_A_NAME ...]

Each map of corpus/ladder gets a planted fault. Then come edits that do no harm, after which no
known fault should count as worse, and edits that do harm, which should all be caught.
"""

import os
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import gamespace
from gamespace.changes.checks import CheckChange, check_changes
from gamespace.checks.framework import verdicts
from gamespace.mapfile.edit import Edit
from gamespace.model.case import Case
from scripts import faults
from scripts.ladder import edited, labels


def renamed(case: Case) -> list[Edit]:
    """Each node takes the next one's name, as when an editor numbers its objects anew."""
    nodes = case.map.document.own_tables["nodes"]
    names = list(nodes)
    return [Edit(("nodes",), dict(zip(names[1:] + names[:1], nodes.values(), strict=True)))]


def trials(whole: Case, random: np.random.Generator) -> Iterator[tuple[str, Case, Case]]:
    """The row of the table that a trial counts in, and the map before and after its edit."""
    team = str(random.choice(whole.teams))
    if not (fault := faults.nearest_resource_moved(whole, team, random)):
        return
    old = edited(whole, fault)
    yield "harmless: every node renamed", old, edited(old, renamed(old))
    yield "harmless: every node shaken", old, edited(old, faults.shaken(old, random))
    yield "harmless: the fault mended", old, whole
    if edits := faults.base_moved_along(old, team, random):
        yield "harmful: a base moved", old, edited(old, edits)
    if edits := faults.own_resource_deleted(old, team, random):
        yield "harmful: a resource deleted as well", old, edited(old, edits)
        if edits[0].name != fault[0].name:
            yield "harmful: one deleted, and the fault mended", old, edited(whole, edits)


def regressions(old: Case, new: Case) -> list[CheckChange] | None:
    """What got worse, or None if the old map does not fail."""
    before = verdicts.check_all(old)
    if all(result.status != "fail" for result in before):
        return None
    changes = check_changes(before, verdicts.check_all(new), old, new, None)
    return [change for change in changes if change.is_regression]


def main(parts: list[str]) -> None:
    corpus, rows = Path(os.environ["GAMESPACE_CORPUS"]), dict[str, list[set[str]]]()
    for name in (name for name in labels(corpus) if not parts or any(p in name for p in parts)):
        whole = gamespace.load(corpus / "ladder" / name).case
        for kind, old, new in trials(whole, np.random.default_rng(zlib.crc32(name.encode()))):
            if (found := regressions(old, new)) is not None:
                rows.setdefault(kind, []).append({change.trend for change in found})
                told = ", ".join(f"{change.id} {change.trend}" for change in found)
                print(f"{name}, {kind}: {told or 'passes'}", flush=True)
    print("\n| Edit | Exit 1 | With no check newly failing |\n| --- | --- | --- |")
    for kind, trends in rows.items():
        print(f"| {kind} | {sum(map(bool, trends))} of {len(trends)} | {trends.count({'worse'})} |")


if __name__ == "__main__":
    main(sys.argv[1:])
