"""Collects each gamespace.toml as tests, and explains `assert space.check(...)` when it fails.

pytest loads this in every project on the machine, so it imports nothing until it meets a map.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from gamespace.space import Gamespace

Choice = tuple[str | None, str | None, list[str] | None]  # variant, profile, matchup


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.name != "gamespace.toml":
        return None
    return MapFile.from_parent(parent, path=file_path)


class MapFile(pytest.File):
    """One test for each check, profile, variant and matchup. A broken map is one failing test."""

    def collect(self) -> Iterator[pytest.Item]:
        from gamespace.checks.framework.registry import all_checks
        from gamespace.errors import MapError
        from gamespace.space import read_map

        try:
            file = read_map(self.path).file
        except MapError:
            file = None
        if file is None or not (len(file.teams) > 1 or file.spawns or file.timings):
            yield MapTest.from_parent(self, name="map", check=None)
            return
        matchups: list[list[str] | None] = [*file.matchups] or [None]
        for variant, movement, matchup in product([None, *file.variants], file.profiles, matchups):
            case = "-".join(filter(None, [movement, variant, "_v_".join(matchup or ())]))
            for check in all_checks():
                yield MapTest.from_parent(
                    self, name=f"{check}[{case}]", check=check, case=(variant, movement, matchup)
                )

    @cached_property
    def space(self) -> Gamespace:
        from gamespace.space import load

        return load(self.path)

    def teardown(self) -> None:
        vars(self).pop("space", None)


class MapTest(pytest.Item):
    """One check in one case of a map or, where `check` is None, the whole map."""

    parent: MapFile

    def __init__(
        self, *, check: str | None, case: Choice = (None, None, None), **rest: Any
    ) -> None:
        super().__init__(**rest)
        self.check, self.case = check, case

    def runtest(self) -> None:
        from gamespace.checks.framework.verdicts import run_listed
        from gamespace.errors import MapError

        try:
            variant, movement, matchup = self.case
            space = self.parent.space.variant(variant).using(movement, matchup)
            results = [run_listed(space.case, self.check)] if self.check else space.check_all()
        except MapError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        if failures := [str(result) for result in results if result.status == "fail"]:
            pytest.fail("\n".join(failures), pytrace=False)
        if self.check and results[0].status == "skipped":
            pytest.skip(f"{self.check}: {results[0].message}")
        for result in results:
            self.add_report_section("call", "verdict", str(result))

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.parent.name}: {self.name}"


# No hook here is a wrapper, whose form differs between the versions that a project may have.
@pytest.hookimpl(tryfirst=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> pytest.TestReport | None:
    error = call.excinfo.value if call.excinfo else None
    if isinstance(error, AssertionError):
        _explain(error)
    elif isinstance(error, pytest.skip.Exception) and isinstance(item, MapTest):
        report = pytest.TestReport.from_item_and_call(item, call)
        report.longrepr = (str(item.path), 1, f"Skipped: {error}")  # at the map, not in this file
        return report
    return None


def _explain(error: AssertionError) -> None:
    """Adds the whole explanation of each Result in a failed assertion; pytest cuts reprs short."""
    module, frame = sys.modules.get("gamespace.checks.framework.result"), error.__traceback__
    if module is None or frame is None:
        return
    while frame.tb_next:
        frame = frame.tb_next
    # The rewritten assert keeps each of its parts in a local variable.
    found = [
        value for value in frame.tb_frame.f_locals.values() if isinstance(value, module.Result)
    ]
    for text in dict.fromkeys(str(result) for result in found if repr(result)[:80] in str(error)):
        error.add_note(f"\n{text}")
