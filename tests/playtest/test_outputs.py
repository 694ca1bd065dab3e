"""A playtest in the terminal, in JSON, in the page and in the Godot dock."""

import json
import re
import tomllib
from pathlib import Path
from tempfile import mkdtemp

import numpy as np
import pytest

from gamespace.playtest import recording
from gamespace.report.export.godot_dock import analysis_json
from gamespace.report.layers.recorded import recorded
from gamespace.report.layers.registry import drawn
from gamespace.report.outcome import Outcome
from tests.support.commands import run, strict_json
from tests.support.maps import base, node
from tests.support.recordings import THROUGH, rounds_of, write, yard

ROWS = rounds_of(THROUGH, player="Ada_Lovelace")
ROWS.append([1, 1, 8.5, "Ada_Lovelace", "blue", 84, 16, "death", ""])


def test_the_text_has_a_link_to_paste_and_json_the_same(space, tmp_path):
    log = write(tmp_path / "log.csv", ROWS)
    text = run("playtest", space.path, log).stdout
    assert "1. saves 5.9 s, taken in 4 rounds, by blue" in text
    (link,) = tomllib.loads("\n".join(re.findall(r"(?m)^ {7}(\S.*)", text)))["links"]
    assert link == {"from": [48, 10], "to": [53, 10], "one_way": True}
    data = strict_json(run("playtest", space.path, log, "--format", "json").stdout)
    assert (data["format"], data["positions"], data["on_floor"]) == (1, 72, 1)
    assert [(cut["from"], cut["rounds"]) for cut in data["shortcuts"]] == [([48, 10], 4)]


def test_a_short_cut_in_both_directions_has_one_link_to_paste(space, tmp_path):
    log = write(tmp_path / "log.csv", ROWS + rounds_of(THROUGH[::-1], count=1, player="Bo"))
    text = run("playtest", space.path, log).stdout
    assert "taken both ways in 4 rounds" in text
    links = tomllib.loads("\n".join(re.findall(r"(?m)^ {7}(\S.*)", text)))["links"]
    assert links == [{"from": [48, 10], "to": [53, 10]}]


def test_the_map_files_own_recordings_are_layers_by_team(space, tmp_path):
    own = yard(tmp_path, playtest={"data": "../*.csv"})
    write(tmp_path / "log.csv", ROWS)
    shading = drawn(own.case, "deaths:blue").drawing.shading
    assert shading.patches.places.points[shading.amounts > 0].mean() == pytest.approx(
        84 + 16j, abs=1
    )
    assert drawn(own.case, "presence:red").note == "none recorded for red"
    assert "needs recordings" in drawn(space.case, "presence").note
    layers = json.loads(analysis_json(Outcome.even_if_unfinished(own.case), own.case))["layers"]
    assert layers["presence:blue"]["fill"]
    assert layers["shortcuts"]["labels"][0]["text"] == "saves 5.9 s, 4 rounds"


def test_layers_read_the_recordings_again_only_if_they_or_the_floor_change(
    tmp_path, cache_folder, monkeypatch
):
    reads, opened = [], recording.opened
    monkeypatch.setattr(recording, "opened", lambda *given: reads.append(1) or opened(*given))
    homes = {"home": base("blue", 8, 10), "away": base("red", 95, 55)}

    def traces_with(gold, **tables):
        tables |= {"nodes": homes | {"gold": node(*gold, value=1)}, "playtest": {"data": str(log)}}
        return recorded(yard(Path(mkdtemp(dir=tmp_path)), **tables).case)

    log = write(tmp_path / "log.csv", ROWS)
    first, moved = traces_with((84, 16)), traces_with((20, 30))
    assert (len(reads), moved.ways) == (1, first.ways)
    assert np.array_equal(moved.heat.presence, first.heat.presence)
    (kept,) = cache_folder.iterdir()
    kept.write_bytes(kept.read_bytes()[:100])
    assert traces_with((84, 16)).ways == first.ways
    assert traces_with((84, 16), links=[{"from": [48, 10], "to": [53, 10]}]).ways == []
    write(log, rounds_of(THROUGH, count=2))
    assert traces_with((84, 16)).ways[0].rounds == 2


@pytest.mark.parametrize(
    ("columns", "note"),
    [
        ({}, 'no file has the column time or team, and nothing uses "Ms" or "Side"'),
        ({"time": "Ms", "team": "Sid"}, 'no file has the column team, and nothing uses "Side"'),
        ({"time": "Ms", "team": "Side"}, "positions are 500 s apart; if the time is in ticks"),
    ],
)
def test_a_note_says_why_a_games_own_log_gives_no_speed(tmp_path, columns, note):
    header = ["match", "round", "Ms", "player", "Side", "x", "y", "event", "winner"]
    rows = [[*row[:2], 1000 * row[2], *row[3:]] for row in ROWS]
    log = write(tmp_path / "log.csv", rows, header)
    assert yard(tmp_path, playtest={"columns": columns}).playtest(log).notes[0].startswith(note)


def test_rows_that_many_files_lose_alike_get_one_note(space, tmp_path):
    for name in "abc":
        write(tmp_path / f"{name}.csv", [*ROWS, [1, 1, 9, "Ada", "blue", "n/a", 3, "", ""]])
    (note,) = run("playtest", space.path, tmp_path / "*.csv").stderr.splitlines()
    assert "a.csv: 1 row left out" in note
    assert note.endswith("; and 2 more in 2 other files")
