"""The editor's server, called as the page calls it, and as no other page may."""

import http.client
import json
import signal
import subprocess
import sys
import tomllib
from urllib.parse import urlsplit

import numba
import numpy as np
import pytest
from PIL import Image

import gamespace
from gamespace import progress
from gamespace.editor.session import Session
from gamespace.editor.worker import AnalysisWorker, Stale
from gamespace.model.queries import distance
from tests.support import tiled
from tests.support.browser import serving
from tests.support.commands import duel, environment, refusal
from tests.support.editing import do
from tests.support.scenes import Scene, patch

MOVE = {"revision": 1, "arguments": {"name": "gold", "to": {"x": 30, "y": 30}}}
AS_IT_IS = {"variant": None, "movement": None, "matchup": None}


def call(address, path, body=None, *, query=None, **headers):
    url = urlsplit(address)
    connection = http.client.HTTPConnection(url.netloc)
    target = f"{path}?{url.query if query is None else query}"
    connection.request("POST" if body else "GET", target, body and json.dumps(body), headers)
    with connection.getresponse() as response:
        answer = response.status, response.read()
    connection.close()
    return answer


def test_only_this_runs_page_is_answered(maps):
    with serving(duel(maps)) as server:
        host, port = server.socket.getsockname()
        assert host == "127.0.0.1"
        strangers = [
            *({"query": query} for query in ("", "token=", "token=guess", "token=%C3%A9")),
            *({"Host": name} for name in (f"other.test:{port}", "127.0.0.1", "")),
            *({"Origin": name} for name in ("http://other.test", "null", "http://127.0.0.1:1")),
        ]
        requests = [("/", None), ("/image", None), ("/state", None), ("/do/move_node", MOVE)]
        for stranger in strangers:
            for path, body in requests:
                assert call(server.address, path, body, **stranger)[0] == 403, (stranger, path)
        assert not server.session.draft.is_changed
        for path, body in requests:
            assert call(server.address, path, body, Origin=f"http://{host}:{port}")[0] == 200
        assert server.session.draft.is_changed


def test_no_file_is_served_and_no_call_can_name_one(maps):
    folder = duel(maps)
    (folder / "notes.txt").write_text("private")
    with serving(folder) as server:
        for path in ("/notes.txt", "/gamespace.toml", "/image/../notes.txt", "/do/__init__"):
            assert call(server.address, path)[0] == 404
        bad = [
            ("set_entry", {"entry": {"of": "source", "index": 0}, "keys": {"image": "notes.txt"}}),
            ("move_node", {"name": "gold", "to": {"x": "here", "y": 1}}),
            ("move_node", {"name": "gold"}),
        ]
        for action, arguments in bad:
            body = {"revision": 1, "arguments": arguments}
            assert call(server.address, f"/do/{action}", body)[0] == 400
        assert not server.session.draft.is_changed


def test_each_question_is_answered_and_its_arguments_are_checked(maps):
    questions = {
        "verdicts": {},
        "scene": {},
        "layer": {"name": "cells"},
        "cause": {"check": "resource_access"},
        "walk": {"ends": ["west", {"x": 13, "y": 34}], "team": None},
    }
    with serving(duel(maps)) as server:
        for name, arguments in questions.items():
            path, body = f"/ask/{name}", {"revision": 1, "arguments": arguments}
            status, answer = call(server.address, path, body)
            assert (status, bool(json.loads(answer))) == (200, True), name
            body["arguments"] = arguments | {"case": "mine"}
            assert call(server.address, path, body)[0] == 400
    assert json.loads(answer)["words"] == "5 units"


def test_an_edit_from_a_page_that_is_behind_is_refused(maps):
    with serving(duel(maps)) as server:
        assert [call(server.address, "/do/move_node", MOVE)[0] for _ in "12"] == [200, 409]


def test_work_on_a_draft_is_dropped_when_the_draft_moves_on(maps):
    editing, steps = Session(duel(maps)), []

    def slow(case):
        do(editing, "move_node", **MOVE["arguments"])
        progress.announce("The next step")
        steps.append("taken")

    with pytest.raises(Stale):
        editing.worker.ask(editing.revision, AS_IT_IS, slow)
    assert steps == []
    assert (
        editing.worker.ask(editing.revision, AS_IT_IS, lambda case: distance(case, "west", "gold"))
        == 20
    )


def test_renaming_a_node_follows_it_everywhere_and_deleting_takes_its_links(maps):
    def mentions(name):
        return {
            "links": [{"from": name, "to": "east"}, {"from": "west", "to": "east"}],
            "timings": [{"from": "west", "to": "east", "via": [name], "seconds": [0, 99]}],
            "checks": {"connected": {"accept": [{"gap": 1, "reason": "gold", "nodes": [name]}]}},
            "variants": {"rich": {"nodes": {name: {"value": 9}}}},
        }

    editing = Session(duel(maps, **mentions("gold")))
    do(editing, "rename_node", name="gold", to="a|b")
    tables = editing.draft.tables()
    assert list(tables["nodes"]) == ["west", "east", "a|b"]
    assert {key: tables[key] for key in mentions("")} == mentions("a|b")
    do(editing, "delete_node", name="a|b")
    assert editing.draft.tables()["links"] == [{"from": "west", "to": "east"}]


def test_a_node_from_a_spreadsheet_gets_only_its_changed_keys(maps):
    folder = duel(maps, csv={"nodes": "nodes.csv"})
    (folder / "nodes.csv").write_text("name,x,y,value,team\ncamp,20,10,2,red\n")
    editing = Session(folder)
    do(editing, "move_node", name="camp", to={"x": 25, "y": 10})
    state = do(editing, "set_node", name="camp", keys={"team": None})
    assert editing.draft.tables()["nodes"]["camp"] == {"at": [25, 10], "team": "neutral"}
    camp = next(one for one in state["nodes"] if one["name"] == "camp")
    assert (camp["xy"], camp["value"], camp["team"]) == ([25, 10], 2, None)
    state = do(editing, "delete_node", name="camp")
    assert editing.draft.tables()["nodes"]["camp"] is False
    assert [one["name"] for one in state["nodes"]] == ["west", "east", "gold"]
    assert editing.worker.ask(editing.revision, AS_IT_IS, lambda case: len(case.nodes)) == 3


@pytest.mark.parametrize("name", ["gold", "camp"])
def test_a_node_that_a_spreadsheets_link_ends_at_stays_until_that_row_goes(maps, name):
    folder = duel(maps, csv={"nodes": "nodes.csv", "links": "links.csv"})
    (folder / "nodes.csv").write_text("name,x,y\ncamp,20,10\n")
    (folder / "links.csv").write_text("from,to\nwest,east\ngold,camp\n")
    editing = Session(folder)
    with pytest.raises(gamespace.MapError, match=r"a link ends at it in links\.csv, line 3"):
        do(editing, "delete_node", name=name)
    with pytest.raises(gamespace.MapError, match=r"links\.csv, line 3|rename it there"):
        do(editing, "rename_node", name=name, to="silver")
    assert not editing.draft.is_changed
    (folder / "links.csv").write_text("from,to\nwest,east\n")
    do(editing, "follow")
    do(editing, "delete_node", name=name)
    assert name not in editing.worker.ask(editing.revision, AS_IT_IS, lambda case: case.nodes)


def test_a_marker_of_a_scene_is_moved_and_deleted_in_the_map_file(tmp_path):
    (tmp_path / "project.godot").touch()
    scene = Scene(tmp_path / "level.tscn", 2).region("Floor", patch(0, 0, 100, 60))
    scene.base("blue", (10, 30)).marker("camp", (20, 10), value=2).save()
    (tmp_path / "gamespace.toml").write_text('[source]\ngodot = "level.tscn"\n')
    editing = Session(tmp_path)
    do(editing, "move_node", name="camp", to={"x": 25, "y": 30})
    assert editing.draft.tables()["nodes"] == {"camp": {"at": [25, 30]}}
    assert (
        editing.worker.ask(editing.revision, AS_IT_IS, lambda case: distance(case, "blue", "camp"))
        == 15
    )
    do(editing, "delete_node", name="camp")
    assert editing.draft.tables()["nodes"] == {"camp": False}
    assert editing.worker.ask(editing.revision, AS_IT_IS, lambda s: list(s.nodes)) == ["blue"]


def test_a_node_that_a_role_made_is_changed_in_the_map_file(tmp_path):
    things = tiled.objects("game", tiled.element("object", name="camp", x=5, y=5))
    editing = Session(tiled.write(tmp_path, tiled.tmx(things), roles={"camp": {"value": 2}}))
    do(editing, "move_node", name="camp", to={"x": 25, "y": 20})
    do(editing, "set_node", name="camp", keys={"value": None})
    assert editing.draft.tables()["nodes"] == {"camp": {"at": [25, 20], "value": 0}}
    with pytest.raises(gamespace.MapError, match="rename it there"):
        do(editing, "rename_node", name="camp", to="fort")
    do(editing, "delete_node", name="camp")
    assert editing.draft.tables()["nodes"] == {"camp": False}


def test_the_command_says_what_stops_it(maps):
    assert "does not exist" in refusal("edit", maps.folder / "nowhere.toml", "--no-browser")
    assert "has no floor" in refusal("edit", maps.write("## ##"), "--no-browser")
    with serving(duel(maps)) as server:
        port = server.socket.getsockname()[1]
        assert "is taken" in refusal("edit", duel(maps), "--port", port, "--no-browser")


@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_however_the_command_ends_unsaved_work_is_kept_beside_the_map(maps, ending):
    if not hasattr(signal, ending):
        pytest.skip(f"this system has no {ending}")
    folder = duel(maps)
    before = (folder / "gamespace.toml").read_bytes()
    command = [sys.executable, "-m", "gamespace", "edit", folder, "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=environment(), text=True, **pipes) as process:
        try:
            assert call(process.stdout.readline().strip(), "/do/move_node", MOVE)[0] == 200
        finally:
            process.send_signal(getattr(signal, ending))
        said = process.communicate()[1]
    assert "Traceback" not in said
    if ending == "SIGINT":
        assert (process.returncode, "gamespace.unsaved.toml" in said) == (0, True)
    assert Session(folder).state()["left"] == ["gamespace.unsaved.toml"]
    kept = tomllib.loads((folder / "gamespace.unsaved.toml").read_text())
    assert kept["nodes"]["gold"]["at"] == [30, 30]
    assert (folder / "gamespace.toml").read_bytes() == before


def striped(maps, **source):
    """A JPEG of floor, brush, a gate and wall, each 30 wide."""
    colours = np.array([[216, 207, 180], [60, 110, 50], [170, 30, 30], [35, 40, 47]], np.uint8)
    Image.fromarray(colours.repeat(30, axis=0)[None].repeat(60, axis=0)).save(maps.folder / "a.jpg")
    return Session(maps.write(maps.folder / "a.jpg", source=source))


def test_the_first_pick_changes_one_colour_and_no_other(maps):
    editing = striped(maps)
    do(editing, "pick_colour", at={"x": 45, "y": 30}, surface="floor")
    editing.draft.save()
    floor = gamespace.load(editing.draft.path).case.map.level.shapes["floor"]
    assert floor.bounds == pytest.approx((0, 0, 60, 60), abs=1)


def test_a_pick_changes_the_entry_that_a_compressed_colour_has(maps):
    colors = {"#d8cfb4": "floor", "#3F7035": "wall", "#a22": "wall", "#23282f": "wall"}
    editing = striped(maps, colors=colors)
    for x in (45, 75):
        do(editing, "pick_colour", at={"x": x, "y": 30}, surface="floor")
    picked = colors | {"#3F7035": "floor", "#a22": "floor"}
    assert editing.draft.tables()["source"]["colors"] == picked


def test_the_page_is_told_of_compiling(maps):
    def question(_):
        numba.njit(lambda: 1)()
        progress.announce("Checking")

    worker = AnalysisWorker(
        path := duel(maps) / "gamespace.toml", tomllib.loads(path.read_text("utf-8"))
    )
    worker.ask(0, AS_IT_IS, question)
    assert worker.doing.startswith("Compiling")
    worker.ask(0, AS_IT_IS, lambda _: progress.announce("Checking"))
    assert worker.doing == "Checking"
