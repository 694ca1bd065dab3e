"""Games that a user defines, on boards small enough to work out by hand."""

import runpy

import pytest

from gamespace import MapError
from gamespace.games import Change, Geogame, solve_geogame
from gamespace.games.geogame import minmax
from tests.support.maps import ROOT
from tests.support.tictactoe import straight_times, write_table


class Grab(Geogame):
    """Each coin counts for whoever takes it."""

    def __init__(self, *spots, players="XO"):
        self.spots, self.players = spots, tuple(players)

    def lying(self):
        return {spot: ["coin"] for spot in self.spots}

    def goals(self, state, player):
        return [spot for spot in self.spots if state.at(spot)]

    def changes(self, state, player, place):
        return [Change(take=coin) for coin in state.at(place)]

    def value(self, state):
        return [len(state.held(player)) for player in self.players]


@pytest.fixture
def street(tmp_path):
    at = {"x": 0, "a": 2, "b": 3, "o": 7, "mirror": 4}
    return write_table(tmp_path / "street.csv", straight_times([[x] for x in at.values()]), at)


@pytest.mark.parametrize(
    ("sync_time", "factor", "coins"),
    [
        (0, 1, (2, 0)),  # X has a at 2 and b at 3, and O could be at b at 4
        (3, 1, (1, 1)),  # X's second coin would come at 6 or 7
        (1, 1, (1.5, 0.5)),  # both reach b at 4
        (3, 2, (2, 0)),  # O needs 8
        (0, 0.2, (0, 2)),  # O has both by 1
    ],
)
def test_sync_time_and_speed_decide_who_gets_the_coins(street, sync_time, factor, coins):
    play = solve_geogame(Grab("a", "b"), street, ["x", "o"], sync_time, factor)
    assert tuple(play.values.values()) == coins
    assert play.has_toss == (coins[0] == 1.5)


def test_a_play_is_told_with_its_times(street):
    play = solve_geogame(Grab("a", "b"), street, ["x", "o"], sync_time=0.5)
    assert str(play).splitlines() == [
        "X wins (X 2, O 0)",
        "  2 s: X reaches a, takes coin",
        "  3.5 s: X reaches b, takes coin",
        "  4 s: O reaches b, does nothing",
    ]
    assert (play.walks[1].leaves, play.end.held("X")) == (2.5, ("coin", "coin"))


def test_three_who_arrive_together_have_a_third_each(street):
    play = solve_geogame(Grab("a", players="PQR"), street, ["x", "mirror", "x"])
    assert play.values == pytest.approx(dict.fromkeys("PQR", 1 / 3))
    assert play.winner == "draw"
    slowed = solve_geogame(Grab("a", players="PQR"), street, "x", speed_factor=[2, 2, 1])
    assert slowed.winner == "R"


def test_the_way_there_counts_and_not_the_way_back(tmp_path):
    hill = write_table(tmp_path / "hill.csv", [[0, 9, 5], [9, 0, 4], [1, 8, 0]], ["x", "o", "top"])
    assert solve_geogame(Grab("top"), hill, ["x", "o"]).winner == "O"


def test_a_player_with_nowhere_to_go_sets_off_once_there_is(street):
    class Courier(Grab):
        def lying(self):
            return {}

        def carried(self, player):
            return ["coin"] * (player == "X")

        def goals(self, state, player):
            return ["a"] * len(state.held("X") if player == "X" else state.at("a"))

        def changes(self, state, player, place):
            return [Change(drop="coin") if player == "X" else Change(take="coin")]

    last = solve_geogame(Courier(), street, ["x", "o"], sync_time=30).walks[-1]
    assert (last.player, last.leaves, last.arrives) == ("O", 2, 7)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"goals": lambda *_: ["miror"]}, 'Odd: "miror" is not a place; did you mean "mirror"'),
        ({"changes": lambda *_: [Change(take="gem")]}, 'X cannot take "gem" at "a"'),
        ({"changes": lambda *_: [Change(drop="coin")]}, "which they do not hold"),
        ({"changes": lambda *_: []}, "Odd can go on for more than 400 steps"),
        ({"value": lambda *_: [1]}, "a finite number for each of the 2 players"),
        ({"value": lambda *_: None}, "value() gave None"),
    ],
)
def test_a_mistake_in_the_rules_is_named(street, rules, message):
    with pytest.raises(MapError) as error:
        solve_geogame(type("Odd", (Grab,), rules)("a"), street, ["x", "o"])
    assert message in str(error.value)


def test_a_game_that_is_too_large_is_given_up(street, monkeypatch):
    monkeypatch.setattr(minmax, "MOST_POSITIONS", 10)
    with pytest.raises(MapError, match="Grab has more than 10 positions"):
        solve_geogame(Grab("a", "b", "mirror"), street, ["x", "o"])


def test_the_example_game_goes_to_the_faster_player(capsys):
    example = runpy.run_path(ROOT / "maps/hedge_park/harvest.py", run_name="__main__")
    assert capsys.readouterr().out.startswith("blue wins")
    # The park is a mirror image of itself. At a hundredth of the pace, red gets nothing.
    game, park, gates = example["Harvest"](), ROOT / "maps/hedge_park", ["west_gate", "east_gate"]
    assert solve_geogame(game, park, gates, 10, 100).values["blue"] == 1 + 2 + 4
    assert solve_geogame(game, park, gates, 10, 1 / 1.1).winner == "red"
