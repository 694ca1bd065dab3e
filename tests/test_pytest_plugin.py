from xml.etree import ElementTree

import pytest

from gamespace.checks.framework.registry import all_checks
from tests.support.commands import duel, python
from tests.support.maps import ROOT, MapMaker

OWN_TESTS = """
import gamespace

def test_direct():
    space = gamespace.load(FOLDER)
    assert space.check("resource_access")

def test_kept():
    result = gamespace.load(FOLDER).check("resource_access")
    assert result
"""


def run_pytest(folder, *arguments):
    return python("-m", "pytest", "-p", "no:cacheprovider", *arguments, cwd=folder)


def outcomes(junit):
    """For each (folder, test), how it ended and what it said."""
    return {
        (case.get("classname").split(".")[0], case.get("name")): next(
            ((child.tag, child.text) for child in case), ("passed", "")
        )
        for case in ElementTree.parse(junit).iter("testcase")
    }


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    """One run of pytest, with two workers, on four maps and on two tests of a studio's own."""
    folder = tmp_path_factory.mktemp("studio")
    maps = MapMaker(folder)
    fair = duel(maps, movement={"walk": {}, "ride": {"speed": 2}}).name
    unfair, broken = duel(maps, gold=60).name, duel(maps, snap=-1).name
    teamless = maps.write((9, 9)).name
    (folder / "other.toml").write_text("not a map")
    (folder / "test_mine.py").write_text(f"FOLDER = {unfair!r}{OWN_TESTS}")
    result = run_pytest(folder, "-n", "2", "-rs", "--junitxml", "out.xml")
    return (fair, unfair, broken, teamless), result, outcomes(folder / "out.xml")


def test_each_map_check_and_profile_is_a_test_and_a_broken_map_fails(studio):
    (fair, unfair, broken, teamless), result, found = studio
    found = {test: outcome for test, outcome in found.items() if test[0] != "test_mine"}
    assert result.returncode == 1
    profiles = [(fair, "walk"), (fair, "ride"), (unfair, "walk")]
    tests = {(folder, f"{check}[{name}]") for folder, name in profiles for check in all_checks()}
    assert set(found) == tests | {(broken, "map"), (teamless, "map")}
    assert found[fair, "resource_access[ride]"][0] == "passed"
    assert found[fair, "gank_paths[walk]"][0] == "skipped"
    for test, words in {
        (unfair, "resource_access[walk]"): "red's access is 40% better",
        (broken, "map"): "gamespace.toml: snap = -1 must be at least 0",
        (teamless, "map"): "nothing can be checked",
    }.items():
        assert found[test][0] == "failure"
        assert words in found[test][1]
    assert "Traceback" not in result.stdout
    assert ".py:" not in result.stdout.replace("test_mine.py:", "")


def test_a_failed_assert_prints_the_whole_explanation(studio):
    _, _, found = studio
    for test in ("test_direct", "test_kept"):
        _, said = found["test_mine", test]
        assert "red's access is 40% better than blue's: red is 20 units nearer" in said
        assert "share of gap" in said
        assert "Move gold" in said


def test_an_unrelated_run_imports_nothing_heavy(tmp_path):
    (tmp_path / "test_other.py").write_text(
        "import sys\n"
        "def test_imports():\n"
        "    assert 'gamespace.pytest_plugin' in sys.modules\n"
        "    assert not {'numpy', 'numba', 'pydantic'} & set(sys.modules)\n"
    )
    result = run_pytest(tmp_path)
    assert result.returncode == 0, result.stdout


def test_the_maps_of_this_repository_pass():
    result = run_pytest(ROOT, "maps/", "-v")
    assert result.returncode == 0, result.stdout
    for name in ("summoners_rift", "twin_rivers"):
        assert f"{name}/gamespace.toml::gank_paths[walk] PASSED" in result.stdout
