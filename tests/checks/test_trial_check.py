"""A new built-in check is one file in gamespace/checks, and nothing else."""

import sys

import pytest

from gamespace import checks as checks
from gamespace.checks.framework import registry
from tests.support.commands import duel, python, refusal, run, strict_json

TRIAL = '''\
"""How far each team walks to the richest resource."""

from gamespace.checks.framework.drawing import Drawing
from gamespace.checks.framework.measurement import Measurement, Standings
from gamespace.checks.framework.registry import check
from gamespace.checks.measures.terms import from_base, resources, walk_from_base
from gamespace.mapfile.fields import NotNegative
from gamespace.mapfile.schema import CheckSettings
from gamespace.model.case import Case


class PrizeSettings(CheckSettings):
    lead_in: NotNegative = 0  # added to every walk


@check(PrizeSettings, place=25)
def prize_distance(case: Case, settings: PrizeSettings) -> Measurement:
    prize = max(resources(case), key=lambda node: node.value)
    walks = {team: settings.lead_in + from_base(case, team, [prize])[0] for team in case.teams}
    standings = Standings.of(walks, less_is_better=True)
    drawing = Drawing([line for team in walks for line in walk_from_base(case, team, prize)])
    return Measurement.comparing(standings, standings.plain_sentence("walk"), [], drawing=drawing)
'''
VERDICT = "walk is 20% better than blue"  # 50 + 30 against 50 + 50


@pytest.fixture
def dropped_in(tmp_path, monkeypatch):
    """A second folder of the package, so that neither the checkout nor its kernels are touched."""
    folder = tmp_path / "checks"
    folder.mkdir()
    (folder / "prize.py").write_text(TRIAL)
    monkeypatch.setattr(registry, "_CHECKS", registry.all_checks())
    monkeypatch.setattr(checks, "__path__", [*checks.__path__, str(folder)])
    registry._import_built_in.cache_clear()
    yield folder
    sys.modules.pop("gamespace.checks.prize", None)


@pytest.fixture
def folder(maps, dropped_in):
    return duel(maps, gold=60, checks={"prize_distance": {"lead_in": 50}})


def test_check_runs_it_in_its_place_with_the_map_files_settings(folder):
    assert f"FAIL prize_distance: red's {VERDICT}" in run("check", folder, "--verbose").stdout
    found = strict_json(run("check", folder, "--format", "json").stdout)
    ids = [result["id"] for result in found["maps"][0]["checks"]]
    assert ids[ids.index("prize_distance") - 1] == "resource_priority"


def test_its_settings_are_validated(maps, dropped_in):
    message = refusal("check", duel(maps, checks={"prize_distance": {"lead_inn": 50}}))
    assert "checks.prize_distance.lead_inn" in message
    assert 'did you mean "lead_in"' in message


def test_the_report_tells_and_draws_it(folder):
    run("report", folder, "-o", folder / "map.html")
    assert VERDICT in (folder / "map.html").read_text(encoding="utf-8")
    assert run("report", folder, "--show", "prize_distance", "-o", folder / "a.png").exit_code == 0


def test_pytest_makes_a_test_of_it(folder, dropped_in):
    (folder / "conftest.py").write_text(
        f"from gamespace import checks\nchecks.__path__.append({str(dropped_in)!r})\n"
    )
    output = python("-m", "pytest", "-k", "prize_distance", cwd=folder).stdout
    assert (VERDICT in output, "1 failed" in output) == (True, True)
