"""What the games have in common: how places are named, options, and how results are asserted."""

import pytest

from gamespace import MapError
from gamespace.games import (
    TicTacToe,
    match,
    poker_match,
    relay_race,
    solve_deal,
    solve_geogame,
    tictactoe,
)
from tests.support.commands import run
from tests.support.maps import ROOT, base, node
from tests.support.tictactoe import straight_times, write_table

DEAL = ROOT / "maps" / "city_poker" / "two_pairs.toml"
CELLS = [f"Cell {at}" + ", cache" * (at % 2) + " pear" * (at == 4) for at in range(1, 10)]
GRID = [[x, y] for y in (0, 2, 4) for x in (0, 2, 4)]
TYPED = ", ".join(f'"{cell}"' for cell in CELLS)


@pytest.fixture
def town(tmp_path):
    times = straight_times([*GRID, [0, -2], [4, -2]])
    return write_table(tmp_path / "town.csv", times, [*CELLS, "Blue Base", "red_base"])


def test_in_a_table_the_words_of_a_name_stand_for_tags_and_teams(town):
    sweep, poker = tictactoe(town, sync_time=3), poker_match(DEAL, town, moves=1)
    assert (sweep.game.cells, poker.caches) == (CELLS, CELLS[::2])
    assert sweep.starts == list(poker.starts.values()) == ["Blue Base", "red_base"]
    assert relay_race(town, "pear", matches=1).wins == {"Blue": 1, "red": 0}


def test_places_may_be_one_text_with_quotes_round_a_comma(town):
    sweep = tictactoe(town, TYPED, CELLS[0], sync_time=3)
    assert (sweep.game.cells, sweep.starts) == (CELLS, [CELLS[0]] * 2)
    assert list(match(town, town, places=TYPED).mapping) == CELLS
    caches = ",".join(f'"{cell}"' for cell in CELLS[:5])
    assert poker_match(DEAL, town, moves=1, caches=caches).caches == CELLS[:5]


def test_every_verdict_is_asserted_as_it_is_and_explains_a_failure(town, tmp_path):
    small = write_table(tmp_path / "small.csv", [[0, 1], [1, 0]], ["p", "q"])
    verdicts = {
        "tictactoe": tictactoe(town, sync_time=0),
        "poker": solve_deal(DEAL, moves=1),
        "relay": relay_race(town, "pear", matches=20),
        "match": match(small, town),
    }
    for name, verdict in verdicts.items():
        assert not verdict
        assert repr(verdict).startswith(f"<FAIL {name}: ")
        assert verdict.explanation()
    assert tictactoe(town, sync_time=3.5)


@pytest.mark.parametrize(
    ("words", "file"),
    [
        (["tictactoe", "--sync-time", "3"], "out.svg"),
        (["relay", "--need", "pear", "--matches", "1"], "out.html"),
        (["poker-match", DEAL, "--moves", "1"], "out.svg"),
    ],
)
def test_each_game_on_a_board_takes_the_same_options(town, tmp_path, words, file):
    result = run("games", *words, town, "--output", tmp_path / file, "--format", "json")
    assert result.exit_code == 0
    assert (tmp_path / file).stat().st_size
    offered = run("games", words[0], "--help").stdout
    assert all(option in offered for option in ["--movement", "--variant", "--plugin", "--force"])


def test_the_list_of_games_is_not_cut_short_and_points_to_match():
    printed = run("games", "--help").stdout
    assert "gamespace match" in printed
    assert "...\n" not in printed.partition("Commands")[2]


def test_a_poker_match_says_when_its_seconds_are_only_lengths(maps):
    nodes = {f"c{at}": node(10 * at, 20, tags=["cache"]) for at in range(1, 6)}
    nodes |= {"x": base("blue", 5, 5), "o": base("red", 55, 5)}
    [note] = poker_match(DEAL, maps.write((60, 30), nodes=nodes), moves=1).notes
    assert "gives no speed" in note


def test_a_class_in_place_of_a_game_is_explained(town):
    with pytest.raises(MapError, match=r"write TicTacToe\(\)"):
        solve_geogame(TicTacToe, town)
