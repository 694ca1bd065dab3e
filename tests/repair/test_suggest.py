"""In a corridor 100 long with a base at each end, walks are differences of x."""

import json
import shutil

import pytest
from pytest import approx

import gamespace
from gamespace.repair.search import suggest
from tests.support.commands import TWIN_RIVERS, run
from tests.support.maps import base, box, node

BASES = {"blue": base("blue", 0, 5), "red": base("red", 100, 5)}


def corridor(maps, nodes, only=("resource_access",), **tables):
    others = ["resource_access", "resource_priority", "expansion_distance", "resource_chains"]
    off = {
        name: {"enabled": False}
        for name in [*others, "crossroads", "map_control"]
        if name not in only
    }
    return maps.write((100, 10), margin=0, nodes=BASES | nodes, checks=off, **tables)


def best(folder, tries=1, **options):
    return suggest(gamespace.load(folder).case, tries=tries, **options).repairs[0]


def test_a_move_aims_at_even_and_not_at_the_tolerance(maps):
    repair = best(corridor(maps, {"gold": node(40, 5, value=1)}))
    (edit,), ((old, new),) = repair.edits, repair.mended
    assert edit.words.startswith("move gold 10 units east, to [50, 5]")
    assert (old.gap, new.gap) == approx((1 / 3, 0))
    assert [cause.nodes for cause in repair.causes] == [["gold"]]


def test_a_base_does_not_move_for_a_resource(maps):
    case = gamespace.load(corridor(maps, {"gold": node(40, 5, value=1)})).case
    assert not any(s.node for r in suggest(case, pinned=["gold"]).repairs for s in r.steps)


def test_a_richer_resource_gets_its_counterparts_value(maps):
    mines = {"left": node(20, 5, value=1), "right": node(80, 5, value=1.2)}
    (edit,) = best(corridor(maps, mines), pinned=["left"]).edits
    assert (edit.key, edit.new) == (("nodes", "right", "value"), 1)


def test_two_faults_take_two_edits(maps):
    places = {"a": 10, "b": 24, "c": 86, "d": 68}
    nodes = {name: node(x, 5, value=1) for name, x in places.items()}
    repair = best(corridor(maps, nodes, only=["expansion_distance"]), 9, pinned=["a", "b"])
    assert {edit.name: edit.new for edit in repair.edits} == {"c": [90, 5], "d": [76, 5]}
    assert repair.left == []


def test_a_repair_that_would_break_another_check_is_not_offered(maps):
    timing = {"from": "blue", "to": "gold", "seconds": [39, 41]}
    folder = corridor(maps, {"gold": node(40, 5, value=1)}, timings=[timing])
    assert suggest(gamespace.load(folder).case).repairs == []


def test_a_node_is_never_moved_into_a_wall(maps):
    folder = corridor(maps, {"gold": node(40, 2, value=1)}, areas=[box(45, 0, 55, 3)])
    x, y = best(folder).edits[0].new
    assert y >= 3 and x == approx(50, abs=0.5)


def test_a_variant_is_repaired_too(maps):
    folder = corridor(
        maps, {"gold": node(40, 5, value=1)}, variants={"rich": {"nodes": {"gold": {"value": 9}}}}
    )
    assert [old.variant for old, _ in best(folder).mended] == [None, "rich"]


def test_a_fault_of_one_variant_is_mended_there(maps):
    moved = {"late": {"nodes": {"gold": {"at": [40, 5]}}}}
    (edit,) = best(corridor(maps, {"gold": node(50, 5, value=1)}, variants=moved)).edits
    assert (edit.variant, edit.new) == ("late", [50, 5])


def test_it_says_when_the_tries_ran_out(maps):
    places = {"a": 10, "b": 24, "c": 86, "d": 68}
    nodes = {name: node(x, 5, value=1) for name, x in places.items()}
    folder = corridor(maps, nodes, only=["expansion_distance"])
    assert "ran out of tries" in run("suggest", folder, "--tries", 1).stdout


def test_it_says_so_when_everything_is_pinned_and_writes_nothing(maps):
    folder = corridor(maps, {"gold": node(40, 5, value=1, tags=["Pinned"])})
    before = (folder / "gamespace.toml").read_bytes()
    result = run("suggest", folder, "--pin", "blue", "--pin", "red", "--write")
    assert (result.exit_code, "No repair was found" in result.stdout) == (0, True)
    assert (folder / "gamespace.toml").read_bytes() == before


def test_a_fair_map_needs_nothing(maps):
    folder = corridor(maps, {"gold": node(50, 5, value=1)})
    assert "nothing to repair" in run("suggest", folder).stdout


@pytest.mark.parametrize("option", [["--pin", "glod"], ["--only", "resource_acess"]])
def test_a_misspelt_name_is_an_error(maps, option):
    result = run("suggest", corridor(maps, {"gold": node(40, 5, value=1)}), *option)
    assert (result.exit_code, "did you mean" in result.stderr) == (2, True)


def test_json_gives_the_edits_and_the_gaps(maps):
    result = run(
        "suggest", corridor(maps, {"gold": node(40, 5, value=1)}), "--format", "json", "--tries", 1
    )
    repair = json.loads(result.stdout)["repairs"][0]
    assert repair["edits"][0]["at"] == [50, 5]
    assert repair["mended"][0]["before"] == approx(1 / 3)


def test_write_changes_one_line_and_the_map_then_passes(tmp_path):
    path = shutil.copytree(TWIN_RIVERS, tmp_path / "map") / "unfair.toml"
    before = path.read_text("utf-8").splitlines()
    assert run("suggest", path, "--pin", "blue_mine", "--write", "--tries", 1).exit_code == 0
    after = path.read_text("utf-8").splitlines()
    assert sum(old != new for old, new in zip(before, after, strict=True)) == 1
    assert run("check", path).exit_code == 0


def test_a_tie_is_written_only_once_a_repair_is_picked(maps):
    folder = corridor(maps, {"west": node(20, 5, value=1), "east": node(70, 5, value=1)})
    before = (path := folder / "gamespace.toml").read_bytes()
    write = "suggest", folder, "--tries", 2, "--write"
    assert "Nothing was written, since it is a tie" in run(*write).stderr
    assert run(*write, "--pick", 3).exit_code == run(*write[:-1], "--pick", 1).exit_code == 2
    assert path.read_bytes() == before
    second = run(*write, "--pick", 2).stdout.partition("2. move ")[2].split()[0]
    places = {name: gamespace.load(folder).case.node(name).at[0] for name in ("west", "east")}
    assert places == {"west": 20, "east": 70} | {second: {"west": 30, "east": 80}[second]}
