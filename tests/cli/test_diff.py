import re
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from tests.support.commands import TWO_ROOMS, duel, refusal, run, strict_json
from tests.support.history import commit, git, put
from tests.support.maps import ROOT, box
from tests.support.scenes import Scene, patch

ONLY = "--only", "resource_access"


def test_the_text_gives_seconds_hands_and_gaps_and_says_each_once(maps):
    tables = {"movement": {"walk": {"speed": 10}}, "variants": {"wet": {}}}
    result = run("diff", duel(maps, 50, **tables), duel(maps, 60, **tables), *ONLY)
    words = " ".join(result.stdout.split())
    assert result.exit_code == 1
    assert words.count("base to gold 4.0 s 5.0 s 1.0 s slower, 10 longer") == 1
    assert "gold 6 nobody red" in words
    assert "resource_access wet 0% pass 40% fail newly failing" in words


def test_an_unknown_revision_is_told_of_once_for_all_maps(maps, tmp_path):
    folders = duel(maps), duel(maps)
    commit(tmp_path)
    said = run("diff", *folders, "--since", "mian").stderr
    assert said.count("is no commit") == 1
    assert all(str(folder) in said for folder in folders)


def test_worsening_sets_how_much_a_gap_may_grow(maps):
    given = "diff", duel(maps, 60), duel(maps, 61), *ONLY  # 40% to 1 - 29 / 51 = 43.1%
    settings = (), ("--worsening", 0.03), ("--worsening", 0.032)
    assert [run(*given, *setting).exit_code for setting in settings] == [1, 1, 0]


def test_json_is_strict_where_a_walk_is_cut_off(maps):
    given = duel(maps, 70), duel(maps, 70, areas=[box(45, 0, 55, 60)])
    (found,) = strict_json(run("diff", *given, *ONLY, "--format", "json").stdout)["maps"]
    (check,) = found["checks"]
    assert (check["trend"], check["regression"], found["passed"]) == ("worse", True, False)
    assert (check["before"]["gap"], check["after"]["gap"]) == approx((2 / 3, 1))
    assert {(walk["before"], walk["after"]) for walk in found["walks"]} == {(80, None), (60, None)}
    assert [(one["kind"], one["area"]) for one in found["floor"]] == [("lost", approx(100))]


@pytest.mark.parametrize(
    ("count", "options", "words"),
    [
        (1, (), "give two maps"),
        (3, (), "give two maps"),
        (2, ("--worsening", "nan"), "must be from 0 to 1"),
        (2, ("-o", "a.jpg"), "use .html, .png or .svg"),
        (2, ("--since", "HEAD", "-o", "a.png"), "a picture shows one map"),
        (2, ("--movement", "fly"), '"fly" is not a movement profile'),
    ],
)
def test_wrong_usage_exits_2(maps, count, options, words):
    assert words in refusal("diff", *[duel(maps)] * count, *options)


def test_a_map_without_teams_exits_2_and_says_what_to_add(maps):
    assert "add two teams" in refusal("diff", maps.write(TWO_ROOMS), maps.write(TWO_ROOMS))


def test_the_picture_shows_lost_floor_on_the_left_and_gained_on_the_right(maps, tmp_path):
    new = duel(maps, areas=[box(0, 0, 20, 15), box(40, 0, 55, 15, "floor")])
    run("diff", duel(maps), new, *ONLY, "-o", tmp_path / "a.png")
    with Image.open(tmp_path / "a.png") as image:
        red, green, blue = np.asarray(image.convert("RGB"), int).transpose(2, 0, 1)
    magenta, teal = (red > green + 100) & (blue > green + 50), (green > red + 100) & (green > blue)
    sides = [
        [half.sum() > 3000 for half in np.array_split(one, 2, axis=1)] for one in (magenta, teal)
    ]
    assert sides == [[True, False], [False, True]]


def test_the_picture_names_walks_and_hands_and_replaces_only_its_own(maps, tmp_path):
    old, new, path = duel(maps, 45), duel(maps, 60), tmp_path / "a.svg"
    path.write_text("mine")
    assert "add --force" in refusal("diff", old, new, "-o", path)
    assert "own source" in refusal("diff", old, new, *ONLY, "-o", old / "floor.png", "--force")
    assert run("diff", old, new, *ONLY, "-o", path, "--force").exit_code == 1
    texts = set(ElementTree.parse(path).getroot().itertext())
    assert {"gold: blue first", "gold: red first", "50 (15 longer)"} <= texts
    git(tmp_path, "init")
    assert run("diff", old, "--since", "HEAD", "--only", "connected", "-o", path).exit_code == 0
    assert "a new map" in path.read_text()


def test_the_manuals_python_example_names_the_mine_that_moved(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/ci.md").read_text("utf-8"), re.S)[1], {})
    assert "red_mine" in capsys.readouterr().out


def changes_since_the_commit(path):
    """The exit status, the gap before and after, and each changed walk before and after."""
    result = run("diff", path, "--since", "HEAD", *ONLY, "--format", "json")
    (found,) = strict_json(result.stdout)["maps"]
    (check,) = found["checks"]
    walks = sorted((walk["before"], walk["after"]) for walk in found["walks"])
    return result.exit_code, (check["before"]["gap"], check["after"]["gap"]), np.array(walks)


def test_since_reads_the_old_nodes_from_the_committed_csv(maps, tmp_path):
    folder = maps.write(TWO_ROOMS, margin=0, csv={"nodes": "n.csv", "kinds": {"spawn": "base"}})
    rows = "name,kind,team,x,y,value\nwest,spawn,blue,10,30,\neast,spawn,red,90,30,\n"
    put(folder, {"n.csv": rows + "gold,ore,,50,30,6\n"})
    commit(tmp_path)
    put(folder, {"n.csv": rows + "gold,ore,,60,30,6\n"})
    status, gaps, walks = changes_since_the_commit(folder)
    assert (status, gaps) == (1, approx((0, 1 - 30 / 50)))
    assert walks == approx(np.array([(40, 30), (40, 50)]))


def test_since_reads_the_old_godot_scene_and_the_old_scene_inside_it(tmp_path):
    def save(gold, enter_cost):
        east = Scene(tmp_path / "parts" / "east.tscn", 2)
        east.region("East", patch(0, 0, 80, 60), enter_cost=enter_cost).save()
        scene = Scene(tmp_path / "level.tscn", 2).region("West", patch(-20, 0, 0, 60))
        scene.node("Part", instance="res://parts/east.tscn").marker("gold", (gold, 30), value=6)
        return scene.base("blue", (-10, 30)).base("red", (70, 30)).save()

    put(tmp_path, {"project.godot": "config_version=5\n"})
    save(gold=30, enter_cost=0)
    commit(tmp_path)
    status, gaps, walks = changes_since_the_commit(save(gold=40, enter_cost=10))
    # Red now walks 30 to the gold. Blue walks 50 and pays 10, as it does on the way to red's base.
    # The margin is 2% of red's 80 to blue's base.
    assert (status, gaps) == (1, approx((0, 1 - 30.8 / 59.2)))
    assert walks == approx(np.array([(40, 30), (40, 60), (80, 90)]))
