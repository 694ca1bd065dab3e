import math
import random
from itertools import pairwise

import numpy as np
import pytest

from gamespace import MapError
from gamespace.games import Board, Deal, Opponent, poker_match
from gamespace.games.poker.abilities import Ability
from gamespace.games.poker.players import Plan
from gamespace.games.poker.streets import at_place
from gamespace.games.poker.town import Town
from tests.support import poker as plain
from tests.support.maps import ROOT, base, box, node

EXAMPLES = ROOT / "maps" / "city_poker"
PLACES = {"caches": "a,b,c,d,e", "starts": "x,o"}

# With one move each, whoever takes the last ace from the first cache wins: max gets four aces, and
# min a royal flush. Without it neither can beat the other's best.
RACE = Deal.parse("Ac Ad Ah Tc Jd", "Ks Qs Js Ts Td", ["As Th", "Kc Qd", "Kd Qh", "Kh Jc", "Qc Jh"])


def table(folder, legs=(), usual=10):
    """Times that are the same both ways. `legs` maps "ab" to a time, or to "" for no way."""
    legs = dict(legs) | {pair[::-1]: time for pair, time in dict(legs).items()}
    rows = [[a, *(0 if a == b else legs.get(a + b, usual) for b in "abcdexo")] for a in "abcdexo"]
    path = folder / "times.csv"
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in [["", *"abcdexo"], *rows]))
    return path


def records(folder, *rows, header="team,from,to,speed,search_time"):
    (folder / "past.csv").write_text("\n".join([header, *rows]))
    return folder / "past.csv"


def field(maps, *areas, **tables):
    """Max starts 30 from the first cache, and min 40."""
    caches = {"a": (40, 50), "b": (10, 90), "c": (30, 90), "d": (50, 90), "e": (70, 90)}
    nodes = {name: node(*at, tags=["cache"]) for name, at in caches.items()}
    nodes |= {"x": base("blue", 10, 50), "o": base("red", 80, 50)}
    return maps.load((100, 100), nodes=nodes, areas=list(areas), **tables)


class Scripted:
    """Follows its plans in order, and makes the swap that leaves the best hand."""

    team = None

    def __init__(self, *plans):
        self.plans = [plan if isinstance(plan, Plan) else Plan(plan) for plan in plans]

    def plan(self, view):
        return self.plans.pop(0)

    def swap(self, view, cache):
        return view.position.swaps(cache)[0]


def swaps(match):
    return [(event.side, event.place, pytest.approx(event.time)) for event in match.swaps]


def test_gaps_are_filled_from_the_average_and_the_teams_own_record():
    past = [("A", 1, 100), ("B", 1, 300), ("a.", 2, 150), ("B", 2, 50), ("B", 3, 60)]
    past += [("C", 3, 100), ("C", 3, 180)]  # averages of 200, 100 and 100
    assert [Ability(past, None, 0).at(where) for where in (1, 2, 3)] == [200, 100, 100]
    assert [Ability(past, "A", 0).at(where) for where in (1, 2, 3)] == [100, 150, 100]
    assert [Ability(past, "C", 0).at(where) for where in (1, 2, 3)] == [280, 140, 140]
    assert Ability(past, "C", 0).at(4) == pytest.approx(1.4 * 400 / 3)
    assert Ability(past, "nobody", 0).known == Ability(past, None, 0).known
    assert Ability([], "A", 7).at(1) == 7
    assert Ability([("A", 1, 0), ("B", 2, 8)], "A", 7).at(2) == 8


def test_a_wall_changes_the_winner(maps):
    match = poker_match(RACE, field(maps), moves=1)
    assert (match.winner, swaps(match)[0]) == ("max", ("max", "a", 30))
    assert "max wins: As Ah Ad Ac Jd (four of a kind) against" in repr(match)
    match = poker_match(RACE, field(maps, box(24, 20, 26, 80)), moves=1)
    assert (match.winner, swaps(match)[0]) == ("min", ("min", "a", 40))


def test_a_side_uses_its_own_teams_gates(maps):
    gate = box(24, 20, 26, 80, "gate")
    for team, winner in ("blue", "max"), ("red", "min"):
        space = field(maps, gate, surfaces={"gate": {"teams": [team]}})
        assert poker_match(RACE, space, moves=1).winner == winner


def test_a_recorded_team_goes_and_searches_as_it_did(tmp_path):
    times = table(tmp_path, {"xa": 30, "oa": 40}, usual=500)
    past = records(tmp_path, "slow,a,x,1,", "slow,,a,,25", "quick,x,a,3,5", "quick,o,a,2,")

    def first_swap(*teams):
        sides = map(Opponent, teams)
        return swaps(poker_match(RACE, times, *sides, moves=1, records=past, **PLACES))[0]

    assert first_swap(None, None) == ("max", "a", 30 / 2 + 15)
    assert first_swap("Slow", "quick") == ("min", "a", 40 / 2 + 5)
    # The slow team never went from o to a, and went at half the average speed elsewhere.
    assert first_swap("slow", "slow") == ("max", "a", 30 / 1 + 25)
    town = Town(Board(times), records=past, **PLACES)
    assert town.streets("min", "slow").times(at_place(town.starts["min"]), [0]) == [40 / (2 * 0.5)]


def test_a_travel_time_stands_for_a_speed(maps, tmp_path):
    past = records(tmp_path, "t,x,a,12", header="team,from,to,travel_time")
    assert swaps(poker_match(RACE, field(maps), moves=1, records=past))[0] == ("max", "a", 12)


def test_a_team_that_is_not_on_record_is_average_with_a_note(tmp_path):
    past = records(tmp_path, "owls,x,a,2,5")
    match = poker_match(RACE, table(tmp_path), Opponent("owl"), moves=1, records=past, **PLACES)
    assert match.swaps[0].time == 10
    assert 'did you mean "owls"?' in match.notes[0]


def test_a_route_bridges_a_gap_in_the_table(tmp_path):
    match = poker_match(RACE, table(tmp_path, {"xa": "", "xc": 1, "ca": 2}), moves=1, **PLACES)
    assert (match.events[0].via, swaps(match)[0]) == (("c",), ("max", "a", 3))


def test_in_a_table_a_new_plan_turns_back_or_goes_on(tmp_path):
    for swap_at, arrival in (2, 2 + 2 + 10), (7, 10 + 10):
        times = table(tmp_path, {"oe": swap_at})
        match = poker_match(RACE, times, Scripted(1, 2), Scripted(5), moves=1, **PLACES)
        assert swaps(match) == [("min", "e", swap_at), ("max", "b", arrival)]


def test_searching_is_not_lost_by_a_new_plan(tmp_path):
    times = table(tmp_path, {"oe": 2})
    match = poker_match(RACE, times, Scripted(1, 1), Scripted(5), moves=1, search_time=50, **PLACES)
    assert swaps(match) == [("min", "e", 52), ("max", "a", 60)]


def test_on_a_map_a_new_plan_starts_where_the_walker_stands(maps):
    mud = {"mud": {"speed": 0.5}}
    space = field(maps, box(10, 0, 30, 100, "mud"), surfaces=mud)
    town = Town(Board(space))
    streets = town.streets("max", None)
    spot, trail = streets.advance(at_place(town.starts["max"]), 0, 45)
    assert spot.point == pytest.approx((35, 50), abs=0.01)
    assert trail[0] == (10, 50)
    assert streets.times(spot, [0, 3]) == pytest.approx([5, math.hypot(15, 40)], abs=0.01)


def test_a_link_cannot_be_left_halfway(maps):
    link = {"from": [20, 50], "to": [30, 50], "length": 20, "one_way": True}
    town = Town(Board(field(maps, box(24, 0, 26, 95), links=[link])))
    streets = town.streets("max", None)
    spot = streets.advance(at_place(town.starts["max"]), 0, 15)[0]
    assert (spot.point, spot.delay) == ((30, 50), pytest.approx(15))
    turned = streets.advance(spot, 3, 5)[0]
    assert streets.times(turned, [0, 3]) == pytest.approx([10 + 10, 10 + math.hypot(20, 40)])


def test_stopping_to_think_never_changes_the_time_of_arrival():
    town = Town(Board(EXAMPLES), records=EXAMPLES / "past_games.csv")
    streets, chance = town.streets("max", "owls"), random.Random(1)
    spot = at_place(town.starts["max"])
    for _ in range(25):
        goal = chance.choice(town.caches)
        for _ in range(2):
            [before] = streets.times(spot, [goal])
            spot = streets.advance(spot, goal, gone := chance.random() * before)[0]
            assert streets.times(spot, [goal]) == pytest.approx([before - gone], abs=1e-6)


def test_a_side_that_waits_swaps_straight_after_the_other(tmp_path):
    times = table(tmp_path, {"ob": 30}, usual=20)
    waiter = Scripted(Plan(1, waits=True), 1)
    match = poker_match(RACE, times, waiter, Scripted(2), moves=1, **PLACES)
    assert swaps(match) == [("min", "b", 30), ("max", "a", 30)]
    with pytest.raises(ValueError, match="min may not"):
        poker_match(RACE, times, *(Scripted(Plan(1, True)) for _ in "12"), moves=1, **PLACES)


def test_only_an_opponent_that_knows_of_passing_wins_by_waiting(tmp_path):
    # With one move each, the first to move loses this deal under time model 1, and wins under 3.
    deal, times = EXAMPLES / "two_pairs.toml", table(tmp_path, {f"x{c}": 9 for c in "abcde"})
    assert poker_match(deal, times, Opponent(time_model=1), moves=1, **PLACES).winner == "min"
    match = poker_match(deal, times, Opponent(time_model=3), moves=1, **PLACES)
    assert (match.events[0].kind, match.winner) == ("waits", "max")


def test_an_opponent_that_knows_of_double_moves_sees_the_win_that_they_give(tmp_path):
    deal, times = EXAMPLES / "one_pair.toml", table(tmp_path, {f"o{c}": 99 for c in "abcde"}, 50)
    plans = [
        poker_match(deal, times, Opponent(time_model=model), moves=2, **PLACES).events[0]
        for model in (1, 2)
    ]
    assert [plan.outlook for plan in plans] == [0, 1]


def test_each_plan_and_swap_is_the_best_by_the_reference_and_follows_each_move(tmp_path):
    def value(position):
        sides = position.mover, position.other
        used = [[cache - 1 for cache in side.used] for side in sides]
        return plain.value(*(side.hand for side in sides), position.caches, 1, 2, used)

    class Audited(Opponent):
        def plan(self, view):
            asked.append((view.position.mover.name, len(view.swaps)))
            plan = super().plan(view)
            assert plan.outlook == value(view.position)
            return plan

        def swap(self, view, cache):
            move = super().swap(view, cache)
            after = view.position.after(move)
            assert value(after) * (1 if after.mover.name == move.side else -1) == value(
                view.position
            )
            return move

    chance = random.Random(2)
    for _ in range(3):
        asked, legs = (
            [],
            {a + b: chance.randint(5, 30) for a in "abcde" for b in "abcdexo" if a < b},
        )
        deal = Deal.parse(*plain.shuffled(chance))
        match = poker_match(deal, table(tmp_path, legs), Audited(), Audited(), moves=2, **PLACES)
        for side in "max", "min":
            last = max(at for at, event in enumerate(match.swaps) if event.side == side)
            assert [count for name, count in asked if name == side] == list(range(last + 1))


def test_every_match_ends_by_the_rules_even_with_ties_gaps_and_no_distance(tmp_path):
    chance = random.Random(3)
    for _ in range(40):
        pairs = [a + b for a in "abcde" for b in "abcdexo" if a < b]
        legs = {
            pair: chance.choice([0, 1, 1, 2, 5, 9] + [""] * ("a" not in pair)) for pair in pairs
        }
        sides, moves = [Opponent(None, chance.randint(1, 3)) for _ in "12"], chance.randint(1, 3)
        deal, times = Deal.parse(*plain.shuffled(chance)), table(tmp_path, legs)
        match = poker_match(deal, times, *sides, moves=moves, search_time=moves - 1, **PLACES)
        assert all(a.time <= b.time < np.inf for a, b in pairwise(match.events))
        for side in "max", "min":
            places = [event.place for event in match.swaps if event.side == side]
            assert len(set(places)) == len(places) == moves
        top, other = (plain.worth(match.hands[side]) for side in ("max", "min"))
        assert match.winner == ("max" if top > other else "min" if top < other else None)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"caches": "a,b,c,d"}, "caches: give 5 places, not 4"),
        ({"caches": "a,b,c,d,a"}, '"a" is there more than once'),
        ({"caches": "a,b,c,d,f"}, '"f" is not a place'),
        ({"starts": None}, "starts: name where max and min start"),
        ({"moves": 6}, "1 to 5 moves"),
        ({"search_time": math.nan}, "search time must be 0 or more"),
    ],
)
def test_a_wrong_setup_is_named(tmp_path, settings, words):
    with pytest.raises(MapError, match=words):
        poker_match(RACE, table(tmp_path), **PLACES | settings)


def test_an_unreachable_cache_is_named(maps, tmp_path):
    with pytest.raises(MapError, match='no way from "x" to "c"'):
        poker_match(RACE, table(tmp_path, {f"c{other}": "" for other in "abdexo"}), **PLACES)
    with pytest.raises(MapError, match='no way for blue from "x" to "b"'):
        poker_match(RACE, field(maps, box(0, 70, 100, 72)))
