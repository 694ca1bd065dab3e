"""The manual's commands and examples work, and its links lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys
import tomllib
from functools import cache

import pytest
import trimesh
from PIL import Image

import gamespace
from gamespace.checks.framework.registry import all_settings
from gamespace.mapfile import schema
from gamespace.mapfile.fields import Table
from gamespace.mapfile.read import map_file_model
from gamespace.sources.image import ImageTable
from gamespace.sources.registry import KINDS
from tests.support.commands import run
from tests.support.history import commit, git
from tests.support.levels import as_mesh, tile
from tests.support.levels import block as cuboid
from tests.support.maps import ROOT
from tests.support.scenes import Scene, slab

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.S | re.M)


def commands(page):
    """Those that need no map of the reader's. CityPoker's are run by its own tests."""
    found = re.findall(r"^    gamespace ((?:games )?\w+ maps/.*)$", page.read_text("utf-8"), re.M)
    return [command for command in found if not command.startswith("games poker")]


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    """A repository with the example maps, and a `load` that works out each of them only once."""
    folder = tmp_path_factory.mktemp("checkout")
    shutil.copytree(ROOT / "maps", folder / "maps")
    commit(folder)
    git(folder, "branch", "-M", "main")
    return folder, cache(gamespace.load)


@pytest.fixture
def in_checkout(checkout, monkeypatch):
    folder, load = checkout
    monkeypatch.chdir(folder)
    monkeypatch.setattr("gamespace.space.load", load)


@pytest.mark.parametrize("command", sorted({one for page in PAGES for one in commands(page)}))
def test_a_command_in_the_manual_runs(command, in_checkout):
    fails = command.startswith(("check", "diff")) and "unfair" in command
    result = run(*shlex.split(command, comments=True))
    assert result.exit_code == int(fails), result.output


def test_the_readme_quotes_what_the_command_prints(in_checkout):
    printed = run("check", "maps/twin_rivers/unfair.toml").stdout
    assert blocks(ROOT / "README.md", "text")[0] == printed


def test_the_tutorial_works_from_its_first_command_to_its_last(tmp_path, monkeypatch):
    shutil.copy(ROOT / "maps/twin_rivers/minimap.png", tmp_path)
    monkeypatch.chdir(tmp_path)
    file, printed, done = tmp_path / "gamespace.toml", "", []
    steps = r"^```(\w+)\n(.*?)^```|^    (gamespace|git) ([^\n]*)"
    for kind, block, program, words in re.findall(
        steps, (DOCS / "tutorial.md").read_text("utf-8"), re.S | re.M
    ):
        if kind == "text":
            assert block in printed
        elif block.startswith("[source]"):
            file.write_text(block)
        elif block.startswith("["):
            file.write_text(file.read_text() + block)
        elif block:
            file.write_text(re.sub(rf"(?m)^{block.split()[0]} .*\n", block, file.read_text()))
        elif program == "git":
            who = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
            subprocess.run(["git", *who, *shlex.split(words)], check=True, capture_output=True)
        else:
            result = run(*shlex.split(words, comments=True))
            assert result.exit_code == ("exits 1" in words), result.output
            printed = result.stdout
            done.append(words.split()[0])
    assert {"init", "check", "report", "diff", "suggest"} <= set(done)


def test_the_python_examples_run():
    # In a process of its own, since an example registers a check.
    script = "\n".join(blocks(DOCS / "python.md", "python"))
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_python_example_of_a_level_runs(monkeypatch):
    monkeypatch.chdir(ROOT)
    (script,) = blocks(DOCS / "levels.md", "python")
    exec(script, {})


def loaded(folder, *texts):
    (folder / "gamespace.toml").write_text("\n".join(texts), "utf-8")
    space = gamespace.load(folder)
    return space, {name: space.variant(name) for name in space.variants}


def test_the_example_of_a_tile_map_loads(tmp_path):
    shutil.copytree(ROOT / "maps/tiled_depot", tmp_path, dirs_exist_ok=True)
    space, _ = loaded(tmp_path, *blocks(DOCS / "tiles.md", "toml"))
    assert space.teams == ["blue", "red"]


def test_the_examples_of_the_map_file_make_one_map(tmp_path):
    Image.new("L", (9, 9), 255).save(tmp_path / "minimap.png")
    rows = ["name,x,y", "Spawn Points/A,900,90", "redflag,900,190", "weapon_bow,900,290"]
    (tmp_path / "objects.csv").write_text("\n".join(rows))
    examples = blocks(DOCS / "map-file.md", "toml")
    space, variants = loaded(tmp_path, 'csv.nodes = "objects.csv"', *examples)
    assert (space.teams, len(space.case.map.file.timings)) == (["blue", "red"], 2)
    assert variants["late_game"].nodes["drake"].value == 10
    assert variants["shortcut"].distance("blue_fountain", "drake") == 0


def test_every_key_of_the_map_file_is_in_the_manual():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    tables = [one for one in vars(schema).values() if isinstance(one, type(Table))] + KINDS
    keys = {field.alias or key for table in tables for key, field in table.model_fields.items()}
    assert {key for key in keys if not re.search(rf"[`.\[]{key}[`.\]]|\b{key} = ", manual)} == set()


def test_the_examples_of_checks_have_only_real_settings():
    for text in blocks(DOCS / "checks.md", "toml"):
        file = map_file_model(ImageTable).model_validate(
            {"source": {"image": "a.png"}} | tomllib.loads(text)
        )
        for check, table in file.checks.items():
            assert all_settings()[check].model_validate(table)


def test_the_examples_of_csv_files_make_one_map(tmp_path):
    Image.new("L", (480, 320), 255).save(tmp_path / "a.png")
    nodes, links = blocks(DOCS / "start.md", "csv")
    for name, text in {"landmarks": nodes, "landmarks_before": nodes, "links": links}.items():
        (tmp_path / f"{name}.csv").write_text(text)
    space, _ = loaded(tmp_path, 'source.image = "a.png"', *blocks(DOCS / "start.md", "toml"))
    assert (space.teams, space.notes) == (["blue", "red"], [])
    assert (space.nodes["gold"].value, "old_mine" in space.nodes) == (8, False)
    assert space.distance("gold", "blue_base") == 0


def test_the_example_of_a_mesh_has_its_gate(tmp_path):
    pieces = {"ground": tile(0, 0, 20, 4), "gate_blue_1": cuboid(10, 0, 10.2, 4, 0, 3)}
    pieces["skybox"] = tile(-900, -900, 900, 900, 1)
    trimesh.Scene({name: as_mesh(one) for name, one in pieces.items()}).export(
        tmp_path / "level.glb"
    )
    space, _ = loaded(tmp_path, *blocks(DOCS / "levels.md", "toml"))
    walks = [space.distance([2, 0, 2], [18, 0, 2], team) for team in ("blue", None)]
    assert walks == [pytest.approx(16), float("inf")]


def test_the_examples_of_scenes_make_one_map(tmp_path):
    (settings,) = blocks(DOCS / "godot.md", "toml")
    scene = Scene(tmp_path / "levels/arena.tscn").node("Terrain", "Node3D").settings(toml=settings)
    scene.region("Swamp", slab(0, 0, 9, 9), parent="Terrain", travel_cost=2.0)
    for at, name in enumerate(["Drake", "BlueBase", "Relic"], 1):
        scene.marker(name, (at, 0, 1))
    scene.save()
    examples = [one for one in blocks(DOCS / "godot-scenes.md", "toml") if "collision" not in one]
    space, variants = loaded(tmp_path, *examples)
    assert (space.nodes["Drake"].value, space.movements, len(space.case.map.file.timings)) == (
        6,
        ["swim"],
        1,
    )
    walks = [one.distance("Drake", "Relic") for one in (space, variants["dry"])]
    assert walks == pytest.approx([4, 2])


def test_the_readme_map_file_can_be_checked(maps):
    folder = maps.write((480, 320))
    (folder / "floor.png").rename(folder / "minimap.png")
    (folder / "gamespace.toml").write_text(blocks(ROOT / "README.md", "toml")[0])
    assert gamespace.load(folder).check("resource_access").gap == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_table_is_followed_by_a_blank_line_lest_it_swallow_the_text(page):
    assert re.findall(r"(?m)^\|.*\n([^|\n].*)", page.read_text("utf-8")) == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_has_valid_toml_and_no_dead_links(page):
    assert all(tomllib.loads(block) for block in blocks(page, "toml"))
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
    ):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
