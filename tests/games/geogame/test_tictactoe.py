"""GeoTicTacToe: the compiled sweep, the general search and a plain one must all agree."""

import re
from itertools import pairwise

import numpy as np
import pytest

import gamespace
from gamespace import MapError, progress
from gamespace.games import TicTacToe, solve_geogame, tictactoe
from tests.support.commands import ODD_NAMES, refusal, run, strict_json
from tests.support.maps import ROOT, base, box, node
from tests.support.similarity import random_times
from tests.support.tictactoe import (
    BOARDS,
    CELLS,
    STARTS,
    corpus_rows,
    corpus_times,
    plain_value,
    straight_times,
    write_table,
)

PARK = ROOT / "maps" / "hedge_park"
NAMED = "--cells", ",".join(CELLS), "--starts", "x,o"
GRID = [[x, y] for y in (0, 2, 4) for x in (0, 2, 4)]


@pytest.fixture
def square(tmp_path):
    """The paper's first board."""
    return write_table(tmp_path / "square.csv", straight_times([*GRID, [0, -2], [4, -2]]))


@pytest.mark.parametrize("name", BOARDS)
def test_every_row_of_the_corpus_is_matched(corpus, tmp_path, name):
    table = write_table(tmp_path / "board.csv", corpus_times(corpus, name))
    ranges = "--sync-time", "0:12:0.5", "--speed-factor", "1.01:1.20:0.01"
    printed = run("games", "tictactoe", table, *NAMED, *ranges, "--format", "csv").stdout
    expected = corpus_rows(corpus, name)
    assert len(expected) == 501
    assert [line.split(",")[:4] for line in printed.splitlines()] == expected


def test_a_map_gives_the_corpus_rows_too_and_the_plain_search_does(corpus, maps):
    points = [*GRID, [0, -2], [4, -2]]
    nodes = {
        p: node(10 * x + 5, 10 * y + 25) for p, (x, y) in zip(CELLS + STARTS, points, strict=True)
    }
    space = maps.load((50, 70), nodes=nodes, movement={"walk": {"speed": 10}})
    rows = corpus_rows(corpus, "board1_spacing2")[1:]
    settings = tictactoe(space, CELLS, STARTS, np.arange(25) / 2).settings
    assert [[one.winner, str(one.depth)] for one in settings] == [row[2:] for row in rows]
    for one in settings[::70]:
        assert plain_value(straight_times(points), one.sync_time, one.speed_factor) == one.value


@pytest.mark.parametrize("kind", ["plane", "whole", "lawless"])
def test_the_sweep_agrees_with_the_plain_search_on_random_boards(tmp_path, kind):
    random = np.random.default_rng(7)
    for _ in range(6):
        times = random_times(random, 11, kind)
        table = write_table(tmp_path / "board.csv", times)
        sync_time = round(random.uniform(0, 0.8) * np.max(times))
        factor = random.choice([1, 2] if kind == "whole" else [0.8, 1, 1.1, 1.5]).item()
        sweep = tictactoe(table, CELLS, STARTS, sync_time, factor)
        [setting], play = sweep.settings, sweep.play(sync_time, factor)
        assert setting.value == plain_value(times, sync_time, factor) == play.values["X"]
        if not play.has_toss:
            assert sweep.game.value(play.end) == setting.value
            assert sweep.game.depth(play.end) == setting.depth


@pytest.mark.parametrize(("o", "sync_time", "factor"), [([4, -2], 3, 1.2), ([0, -1], 2, 2)])
def test_the_general_search_agrees_with_both(tmp_path, o, sync_time, factor):
    # In the second case both can reach the first cell at once, and many later times tie.
    times = straight_times([*GRID, [0, -2], o])
    table = write_table(tmp_path / "board.csv", times)
    general = solve_geogame(TicTacToe(CELLS), table, STARTS, sync_time, factor)
    compiled = tictactoe(table, CELLS, STARTS, sync_time, factor).play(sync_time, factor)
    assert general.values["X"] == plain_value(times, sync_time, factor)
    assert (general.values, general.walks) == (compiled.values, compiled.walks)


def test_a_best_play_keeps_to_the_clock(square):
    walks = tictactoe(square, CELLS, STARTS, 3).play(3, 1.1).walks
    at = dict(zip(CELLS + STARTS, [*GRID, [0, -2], [4, -2]], strict=True))
    for player, start, factor in ("X", "x", 1), ("O", "o", 1.1):
        own = [walk for walk in walks if walk.player == player]
        assert (own[0].start, own[0].leaves) == (start, 0)
        for walk in own:
            way = np.linalg.norm(np.subtract(at[walk.goal], at[walk.start]))
            assert walk.arrives - walk.leaves == pytest.approx(way * factor)
        for walk, after in pairwise(own):
            assert after.start == walk.goal
            assert after.leaves == pytest.approx(walk.arrives + 3 * bool(walk.change))


def test_players_of_one_speed_draw_on_a_mirrored_board_as_the_paper_says(square):
    sweep = tictactoe(square, CELLS, STARTS, [0, 1, 3, 8], [1, 1.1])
    assert {one.winner for one in sweep.settings if one.speed_factor == 1} == {"draw"}
    assert sweep.recommended == [3]
    # With no wait each runs down their own column, and neither can stop the other.
    assert sweep.at(0, 1)[2:5] == ("draw", 6, "toss-up")
    assert sweep.at(8, 1)[2:5] == ("draw", 9, "board game")
    printed = run("games", "tictactoe", square, *NAMED, "--speed-factor", "1").stdout
    assert "toss-up" in printed


def test_a_lone_runner_wins_with_three_marks(square):
    assert tictactoe(square, CELLS, STARTS, 0, 100).settings[0][2:5] == ("X", 3, "race")
    assert tictactoe(square, CELLS, STARTS, 0, 0.01).settings[0][2:5] == ("O", 3, "race")


def test_each_player_walks_through_their_own_gates(maps):
    nodes = {
        c: node(20 + 10 * x, 30 + 10 * y, tags=["cell"])
        for c, (x, y) in zip(CELLS, GRID, strict=True)
    }
    nodes |= {"x": base("blue", 20, 5), "o": base("red", 60, 5)}
    gate = {"surfaces": {"gate": {"teams": ["red"]}}, "areas": [box(0, 14, 150, 18, "gate")]}
    space = maps.load((160, 80), nodes=nodes, **gate)
    # Blue goes round by x = 150, and red has walked 25 + 20 + 20 long before.
    assert tictactoe(space, sync_time=0, speed_factor=1).settings[0][2:5] == ("O", 3, "upset")
    blue, red = (space.distances(team).tolist() for team in ("blue", "red"))
    for one in tictactoe(space, sync_time=[60, 150], speed_factor=1.1).settings:
        assert one.value == plain_value(blue, one.sync_time, 1.1, red)
    assert "wins by a better start" in run("games", "tictactoe", space.path).stdout
    shut = maps.write((150, 80), nodes=nodes, **gate)
    assert 'no way for blue from "x" to "a"' in refusal("games", "tictactoe", shut)


def test_the_hedges_of_the_example_change_the_answer():
    park = gamespace.load(PARK)
    outcomes = []
    for space in park, park.variant("no_hedges"):
        order = [*list(space.nodes)[2:], "west_gate", "east_gate"]
        times = (space.distances(sources=order) / 3).tolist()
        outcomes.append(tictactoe(space).at(25, 1.2))
        assert outcomes[-1].value == plain_value(times, 25, 1.2)
    assert [one.kind for one in outcomes] == ["challenging", "race"]


def test_the_recommendation_is_where_every_speed_factor_is_challenging(square):
    # In the corpus, 1.20 races up to 2.5 and 1.01 draws from 4.5 on.
    sweep = tictactoe(square, CELLS, STARTS, np.arange(25) / 2)
    assert sweep
    assert sweep.recommended == [3, 3.5, 4]
    assert sweep.check(3.5)
    with pytest.raises(AssertionError) as failure:
        assert sweep.check(2.5)
    told = "\n".join(failure.value.args)
    assert "FAIL tictactoe: with a sync time of 2.5 s the game is a race at 4 of 20" in told
    assert re.search(r"2.5 s +1.17 +race +X wins at mark 5", str(sweep.check(2.5)))
    assert str(sweep.check(2.5)).endswith("Recommended sync time: 3 to 4 s.")


@pytest.mark.parametrize(
    ("times", "advice"),
    [([0, 1], "try longer"), ([9], "try shorter"), ([0, 9], "finer steps"), ([2.5], "suits 80%")],
)
def test_without_a_recommendation_it_says_what_to_try(square, times, advice):
    sweep = tictactoe(square, CELLS, STARTS, times)
    assert not sweep
    assert advice in repr(sweep)


def test_a_sync_time_at_which_the_slower_player_wins_does_not_suit(tmp_path):
    # X starts twice as far from the board as O.
    times = straight_times([*GRID, [0, -4], [4, -2]])
    assert plain_value(times, 3, 1.05) in (-4, -3, -2, -1)  # O wins, and not by the fifth mark
    sweep = tictactoe(write_table(tmp_path / "far.csv", times), CELLS, STARTS, 3, 1.05)
    assert (sweep.recommended, sweep.settings[0].kind) == ([], "upset")
    assert not sweep
    assert "so move a start" in str(sweep)
    assert "the game is an upset at 1 of 1" in str(sweep.check(3))


def test_a_long_sweep_tells_its_progress(square):
    heard = []
    with progress.listening(heard.append):
        tictactoe(square, CELLS, STARTS, range(13))
    assert heard == ["Playing setting 1 of 260", "Playing setting 251 of 260"]


def test_ranges_have_both_ends_and_json_has_the_play(square):
    options = "--sync-time", "0:0.35:0.1", "--speed-factor", "1.2", "--play", "--format", "json"
    document = strict_json(run("games", "tictactoe", square, *NAMED, *options).stdout)
    assert [one["sync_time"] for one in document["settings"]] == [0, 0.1, 0.2, 0.3, 0.35]
    assert sum(walk["marks"] for walk in document["play"]["walks"]) == 5


def test_one_setting_is_told_move_by_move(square):
    options = "--sync-time", "0", "--speed-factor", "100"
    printed = run("games", "tictactoe", square, *NAMED, *options).stdout
    assert "X wins at mark 3 (race)" in printed
    assert re.search(r"2 s +X +a +places mark 1\n +4 s +X .*\n +6 s +X ", printed)


def test_pictures_keep_odd_names_as_text(tmp_path):
    table = write_table(tmp_path / "$x$.csv", straight_times([*GRID, [0, -2]]), [*ODD_NAMES, "go"])
    cells = ",".join('"' + name.replace('"', '""') + '"' for name in ODD_NAMES)
    options = "--cells", cells, "--starts", "go", "--sync-time", "1:3:1", "-o", tmp_path / "a.svg"
    printed = run("games", "tictactoe", table, *options).stdout
    assert all(name in printed for name in ODD_NAMES)
    assert "Sync time (s)" in (tmp_path / "a.svg").read_text("utf-8")
    run("games", "tictactoe", table, *options, "--play")
    drawn = (tmp_path / "a.svg").read_text("utf-8")
    assert "&lt;/script&gt;" in drawn
    assert "both start" in drawn


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--cells a,b,c", "cells: give 9 places, not 3"),
        ("--cells a,b,c,d,e,f,g,h,a", '"a" is there more than once'),
        ("--cells a,b,c,d,e,f,g,h,z", '"z" is not a place'),
        ("--starts x,o,a", "give one each for X and O, not 3"),
        ("--sync-time -1", "sync time: -1.0 must be a number from 0"),
        ("--sync-time 1:30", "neither a number"),
        ("--sync-time nan", "neither a number"),
        ("--sync-time 5:1:1", "must go up"),
        ("--sync-time 0:1:0", "must go up"),
        ("--sync-time 0:999999999:0.001", "more than 100,000 values"),
        ("--sync-time 0:9999:1", "200,000 settings are more than 100,000"),
        ("--speed-factor 1,05", "neither a number"),
        ("--speed-factor 0", "speed factor: 0.0 must be"),
        ("--variant night", "a table of times has no variants"),
        ("-o chart.pdf", "use .png or .svg"),
    ],
)
def test_bad_input_is_refused_with_the_cause(square, options, message):
    assert message in refusal("games", "tictactoe", square, *NAMED, *options.split())


def test_a_table_needs_its_cells_and_starts_named_and_every_walk_timed(square):
    assert "with --cells" in refusal("games", "tictactoe", square)
    assert "with --starts" in refusal("games", "tictactoe", square, *NAMED[:2])
    square.write_text(square.read_text().replace("a,0.0,2.0", "a,0.0,"))
    with pytest.raises(MapError, match='no way from "a" to "b"; give that cell a time'):
        tictactoe(square, CELLS, STARTS)
