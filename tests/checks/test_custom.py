"""A studio's own checks."""

import sys
import threading

import pytest
from pytest import approx

import gamespace
from gamespace.checks.framework import registry
from gamespace.testing import assert_fair
from tests.support.commands import duel, python, refusal, run, strict_json

STUDIO = """\
import gamespace

class Settings(gamespace.CheckSettings):
    goal: str = "gold"

@gamespace.check(settings=Settings, tolerance=0.05)
def shop_walk(space, settings):
    homes = {"blue": "west", "red": "east"}
    walks = {team: space.distance(homes[team], settings.goal, team) for team in space.teams}
    return gamespace.Result.comparing(walks, "walk", less_is_better=True, nodes=[settings.goal])
"""
VERDICT = "red's walk is 40% better than blue's (tolerance 5%)"  # 30 against 50


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    monkeypatch.setattr(registry, "_CHECKS", registry.all_checks())
    yield
    sys.modules.pop("studio", None)


@pytest.fixture
def studio(tmp_path):
    (tmp_path / "studio.py").write_text(STUDIO)
    return tmp_path / "studio.py"


def test_a_decorated_function_is_a_check_for_each_profile(maps):
    @gamespace.check
    def quick_gold(space):
        slow = space.route("west", "gold").seconds > 30
        return gamespace.Result.counting(slow, 1, "the gold is far")

    space = gamespace.load(duel(maps, movement={"walk": {"speed": 1}, "ride": {"speed": 2}}))
    assert [space.check("quick_gold", name).status for name in space.movements] == ["fail", "pass"]
    with pytest.raises(AssertionError, match=r"\[walk\] FAIL quick_gold: the gold is far"):
        assert_fair(space)
    assert_fair(space, movement="ride")


@pytest.mark.parametrize("by", ["file", "module"])
def test_a_plugin_appears_in_text_and_json(maps, studio, monkeypatch, by):
    folder, plugin = duel(maps, gold=60), studio if by == "file" else "studio"
    monkeypatch.syspath_prepend(studio.parent)
    assert "shop_walk" not in run("check", folder).stdout
    assert (
        f"FAIL shop_walk: {VERDICT}" in run("check", folder, "--plugin", plugin, "--verbose").stdout
    )
    assert (
        f"{VERDICT.split(' (')[0]}\n  fails shop_walk"
        in run("check", folder, "--plugin", plugin).stdout
    )
    found = strict_json(run("check", folder, "--plugin", plugin, "--format", "json").stdout)
    last = found["maps"][0]["checks"][-1]
    assert (last["id"], last["favours"], last["nodes"]) == ("shop_walk", "red", ["gold"])
    assert last["values"] == approx({"blue": 50, "red": 30})


@pytest.mark.parametrize("show", [(), ("--show", "shop_walk")])
def test_a_plugin_appears_in_pictures(maps, studio, tmp_path, show):
    run("report", duel(maps, gold=60), "--plugin", studio, "-o", tmp_path / "map.svg", *show)
    assert "shop_walk: red's walk is 40% better" in (tmp_path / "map.svg").read_text("utf-8")


@pytest.mark.parametrize("by", ["conftest", "option"])
def test_a_plugin_appears_in_pytest(maps, by):
    folder = duel(maps, gold=60, checks={"shop_walk": {"goal": "gold"}})
    (folder / ("conftest.py" if by == "conftest" else "studio.py")).write_text(STUDIO)
    options = ["-p", "studio"] * (by == "option")
    said = python("-m", "pytest", "-v", "-k", "shop_walk", *options, cwd=folder).stdout
    assert "shop_walk[walk] FAILED" in said
    assert VERDICT in said


def test_an_installed_check_needs_no_option(maps, studio):
    record = studio.parent / "studio-1.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: studio\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text("[gamespace.checks]\nours = studio:shop_walk\n")
    command = ("-m", "gamespace", "check", duel(maps, gold=60), "--only", "shop_walk")
    result = python(*command, cwd=studio.parent)
    assert (result.returncode, VERDICT in result.stdout) == (1, True)


def test_it_has_its_own_settings_beside_the_usual_ones(maps, studio):
    registry.import_plugin(str(studio))

    def checked(table, **overrides):
        space = gamespace.load(duel(maps, gold=60, checks={"shop_walk": table}))
        return space.check("shop_walk", **overrides)

    assert checked({"goal": "west"}).values == approx({"blue": 0, "red": 80})
    assert checked({"goal": "west"}, goal="east").favours == "red"
    assert checked({"tolerance": 0.5}).status == "pass"
    assert checked({"accept": [{"gap": 0.41, "reason": "known"}]}).status == "accepted"
    with pytest.raises(gamespace.MapError, match=r'checks.shop_walk.gaol.*did you mean "goal"'):
        checked({"gaol": "west"})


def test_a_setting_without_a_default_is_an_input_that_a_map_may_lack(maps, studio):
    studio.write_text(STUDIO.replace(' = "gold"', ""))
    result = run("check", duel(maps), "--plugin", studio, "--verbose")
    assert result.exit_code == 0
    assert "SKIPPED shop_walk: needs goal under [checks.shop_walk]" in result.stdout
    assert "goal" in refusal("check", duel(maps), "--plugin", studio, "--only", "shop_walk")


def test_it_may_skip_itself_or_need_no_teams(maps):
    @gamespace.check
    def shops(space):
        raise gamespace.Skip("needs a shop")

    @gamespace.check(teams=0)
    def has_nodes(space):
        return gamespace.Result.counting(not space.nodes, 1, "nodes are needed")

    assert gamespace.load(duel(maps)).check("shops").headline == "SKIPPED shops: needs a shop"
    assert [r.id for r in maps.load((9, 9)).check_all() if r.status == "fail"] == ["has_nodes"]


def test_one_that_says_it_compares_teams_is_off_on_an_asymmetric_map(maps, studio):
    folder = duel(maps, gold=60, asymmetric=True)
    assert run("check", folder, "--plugin", studio).exit_code == 1
    studio.write_text(STUDIO.replace("tolerance=0.05", "compares=True"))
    assert run("check", folder, "--plugin", studio).exit_code == 0


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return 1 / 0", "ZeroDivisionError: division by zero"),
        ("return space.nodes['shop']", "studio.py, line 4)"),
        ("return space.distance('west', 'shop')", '"shop" is not a node'),
        ("raise SystemExit(0)", "SystemExit"),
        ("return True", "returned True, not a gamespace.Result"),
        ("return Result('fine')", "without a gap"),
        ("return Result('fine', float('nan'))", "without a gap"),
        ("return Result.comparing({'blue': 1, 'red': float('nan')}, 'luck')", "gap"),
        ("return Result('odd', -0.5)", "gap"),
        ("return Result('odd', 'big')", "gap"),
        ("return Result(0.5, 0.5)", "message"),
        ("return Result('odd', 0.5, nodes=['shop'])", '"shop" is not a node'),
        ("return Result('odd', 0.5, nodes='gold')", "nodes"),
        ("return Result('odd', 0.5, values=[1, 2])", "values"),
        ("return Result('odd', 0.5, table=[['walk'], [3]])", "table"),
        ("return Result('odd', 0.5, table=[['team', 'walk'], ['red']])", "table"),
    ],
)
def test_its_mistakes_are_reported_as_its_own(maps, studio, body, words):
    studio.write_text(f"from gamespace import Result, check\n@check\ndef mine(space):\n    {body}")
    said = refusal("check", duel(maps), "--plugin", studio, "--only", "mine")
    assert "the check mine of studio" in said
    assert words in said


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("import gamespace", "import gamespace(", "SyntaxError"),
        ("import gamespace", "import absent_module", "No module named 'absent_module'"),
        ("import gamespace", "raise SystemExit(0)", "SystemExit"),
        ("shop_walk", "crossroads", 'gamespace has a check "crossroads" already'),
        ("gamespace.CheckSettings", "object", "CheckSettings"),
        ("0.05", "5", "tolerance"),
        ("settings=Settings, tolerance=0.05", "'shop'", "function"),
    ],
)
def test_a_plugin_that_cannot_be_loaded_is_refused(maps, studio, old, new, words):
    studio.write_text(STUDIO.replace(old, new))
    said = refusal("check", duel(maps), "--plugin", studio)
    assert "studio" in said.split(": ")[0]
    assert words in said


@pytest.mark.parametrize("name", ["absent_studio", "absent_studio.checks", "absent_studio.py"])
def test_a_plugin_that_is_not_there_is_refused(maps, name):
    assert refusal("check", duel(maps), "--plugin", name).startswith(f"{name}: cannot be loaded")


@pytest.mark.parametrize(
    "tables",
    [
        {},
        {"checks": {"studio": {}}},
        {"checks": {"studio.shop_walk": {}}},
        {"checks": {"shop_walk": {"module": "studio"}}},
        {"plugins": ["studio.py"]},
        {"variants": {"late": {"checks": {"studio.py": {}}}}},
    ],
)
def test_a_map_file_never_causes_an_import(maps, monkeypatch, tables):
    folder = duel(maps, **tables)
    for name in ("studio.py", "checks.py", "conftest.py"):
        (folder / name).write_text("open('ran', 'w').close()")
    monkeypatch.chdir(folder)
    monkeypatch.syspath_prepend(folder)
    assert run("check", ".").exit_code == (2 if tables else 0)
    assert not (folder / "ran").exists()


def test_a_studios_checks_run_in_turn_in_the_callers_thread_and_keep_their_place(maps):
    calls = []

    @gamespace.check
    def logged(space):
        calls.append((space.movement, threading.current_thread()))
        return gamespace.Result.counting(0, 1)

    space = gamespace.load(duel(maps, movement={"walk": {}, "ride": {"speed": 2}}))
    ids = ["resource_access", "logged", "connected"]
    results = space.check_all(ids)
    assert calls == [(name, threading.current_thread()) for name in ("walk", "ride")]
    assert [(r.movement, r.id) for r in results] == [(m, i) for m in ("walk", "ride") for i in ids]


def test_an_error_in_a_check_names_the_variant_that_brought_it_about(maps):
    @gamespace.check
    def to_gold(space):
        return gamespace.Result.counting(space.distance("west", "gold") > 99, 1)

    space = gamespace.load(duel(maps, variants={"poor": {"nodes": {"gold": False}}}))
    with pytest.raises(gamespace.MapError, match=r"with variants\.poor: the check to_gold"):
        space.check_all(["to_gold"])
