"""Each answer of a playtest, on recordings whose truth is known by hand."""

import json
import re

import numpy as np
import pytest

from gamespace import MapError
from gamespace.playtest import recording
from gamespace.playtest.expected import expected_presence
from gamespace.playtest.results import are_even, leader, rate_of
from tests.support.maps import base, node, rooms
from tests.support.recordings import ROUND, THROUGH, rounds_of, walk, write, yard

LAST_LEG = [(84, 46), (84, 16)]  # 30 long, to the gold


@pytest.fixture
def play(space, tmp_path):
    return lambda rows, on=space: on.playtest(write(tmp_path / "log.csv", rows))


def to_gold(found):
    return next(one for one in found.arrivals if one.node == "gold")


@pytest.mark.parametrize(("step", "start"), [(0.5, 0), (1 / 30, 1000)])
def test_players_who_keep_to_the_map_arrive_when_it_says(play, step, start):
    found = play(rounds_of(ROUND, step=step, start=start))
    assert (found.on_floor, found.shortcuts, found.missing_floor) == (1, [], [])
    assert found.speed.reached == pytest.approx(10, rel=0.01)
    one = to_gold(found)
    assert [one.predicted, one.observed, one.usual] == pytest.approx([9.4] * 3, abs=0.05)
    assert (one.team, one.runs, one.early_runs) == ("blue", 4, 0)


def test_the_prediction_is_from_the_real_spawn_point_and_slow_players_are_only_late(play):
    one = to_gold(play(rounds_of([(28, 25), *ROUND[1:]], speed=5)))
    assert (one.predicted, one.early_runs) == (pytest.approx(6.9, abs=0.05), 0)
    # It walks until 1 s is left, at half its speed.
    assert (one.observed, one.detour) == pytest.approx((5.9 * 2 + 1, 0), abs=0.15)


def test_the_prediction_is_from_where_the_fastest_run_began(play):
    idler = rounds_of([(28, 25), *ROUND[1:]], speed=2, player="Bo")
    one = to_gold(play(rounds_of(ROUND) + idler))
    assert (one.predicted, one.observed) == pytest.approx((9.4, 9.4), abs=0.05)


@pytest.mark.parametrize("seed", range(3))
def test_waiting_makes_a_run_late_and_only_a_longer_way_makes_a_detour(play, seed):
    random, rows, times, walks, detours = np.random.default_rng(seed), [], [], [], []
    for turn in range(8):
        spawn, turning = random.uniform([2, 2], [20, 48], (2, 2))
        pause, step = random.uniform(0, 9), random.choice([0.1, 0.25])
        first, second = np.hypot(*(turning - spawn)) / 10, np.hypot(*(turning - ROUND[1])) / 10
        own = walk([spawn, turning], turn=turn, step=step)
        while own[-1][2] + step < first + pause:
            own.append([*own[-1][:2], own[-1][2] + step, *own[-1][3:]])
        start = own[-1][2] + step
        rows += own + walk([turning, *ROUND[1:]], turn=turn, step=step, start=start)
        times.append(start + second + 4.4)
        walks.append(np.hypot(*(spawn - ROUND[1])) / 10 + 4.4)
        detours.append(first + second + 4.4 - walks[-1])
    one = to_gold(play(rows))
    truth = [walks[np.argmin(times)], min(times), np.median(times), min(detours)]
    assert [one.predicted, one.observed, one.usual, one.detour] == pytest.approx(truth, abs=0.06)
    assert (one.runs, one.early_runs) == (8, 0)


def test_a_resource_is_reached_from_as_far_as_it_can_be_claimed(play, tmp_path):
    rows = rounds_of([*ROUND[:3], (68, 28)])  # which ends 20 from the gold
    nodes = {"home": base("blue", 8, 10), "gold": node(84, 16, value=1, radius=25)}
    assert play(rows).arrivals == []
    one = to_gold(play(rows, yard(tmp_path, nodes=nodes)))
    assert (one.predicted, one.observed) == pytest.approx((9.4, 9.4), abs=0.05)


def test_fine_openings_beside_coarse_whole_rounds_count_each_life_once(space, tmp_path):
    # In round 1 the player arrives while both files record, and in round 2 only later.
    rows = walk(ROUND) + walk(ROUND, turn=2, speed=5)
    write(tmp_path / "openings.csv", [row for row in rows if row[2] <= 12])
    write(tmp_path / "rounds.csv", [row for row in rows if row[2] % 2 == 0.5])
    one = to_gold(space.playtest(tmp_path))
    assert (one.runs, one.observed) == (2, pytest.approx(9.4, abs=0.05))
    assert one.usual == pytest.approx((9.4 + 17.8) / 2, abs=0.3)


def test_a_player_who_passes_a_node_between_two_positions_arrives_on_time(play):
    # The gold is 60 + 4 + 40 along, and the positions round it are at 90 and 120.
    rows = rounds_of([(0, 4), *ROUND[1:], (99, 6)], step=3, count=6)
    assert to_gold(play(rows)).observed == pytest.approx(10.4, abs=0.05)


@pytest.mark.parametrize(
    "rows",
    [
        [row for row in rounds_of(ROUND, step=0.25) if row[2] % 1 == 0.75],
        walk(ROUND)[1:] + walk(ROUND, player="Bo", speed=8),
        rounds_of(ROUND, start=1),
    ],
    ids=["the recorder is out of step", "one row is lost", "the clock starts at 1"],
)
def test_times_count_from_the_rounds_start_wherever_the_first_position_falls(play, rows):
    one = to_gold(play(rows))
    assert (one.predicted, one.observed) == pytest.approx((9.4, 9.4), abs=0.05)


def test_a_way_through_the_wall_is_found_and_its_link_removes_it(play, tmp_path):
    found = play(rounds_of(THROUGH))
    (cut,) = found.shortcuts
    # From (48, 10) to (53, 10) takes 0.5 s, and the walk is 30 + 4 + 30 long.
    assert (cut.start, cut.end, cut.rounds, cut.length) == ((48, 10), (53, 10), 4, None)
    assert cut.saves == pytest.approx(5.9, abs=0.02)
    assert to_gold(found).early_runs == 4
    linked = yard(tmp_path, links=[{"from": cut.start, "to": cut.end, "one_way": True}])
    assert play(rounds_of(THROUGH), linked).shortcuts == []


@pytest.mark.parametrize("has_gate", [False, True])
def test_a_way_that_is_taken_in_both_directions_is_one_two_way_link(
    play, tmp_path, tmp_path_factory, has_gate
):
    gate = {"surface": "gate", "polygon": [[90, 0], [100, 0], [100, 4], [90, 4]]}
    tables = {"surfaces": {"gate": {"teams": ["red"]}}, "areas": [gate]} if has_gate else {}
    rows = rounds_of(THROUGH) + rounds_of(THROUGH[::-1], count=2, player="Bo", team="red")
    (cut,) = play(rows, yard(tmp_path_factory.mktemp("built"), **tables)).shortcuts
    assert (cut.one_way, cut.uses, cut.rounds, cut.teams) == (False, 6, 4, ["blue", "red"])
    linked = yard(tmp_path, links=[{"from": cut.start, "to": cut.end}], **tables)
    assert play(rows, linked).shortcuts == []


def test_one_stray_position_is_no_two_way_teleport(play):
    rows = rounds_of(ROUND)
    rows[4][5:7] = 80, 5
    assert play(rows).shortcuts == []


@pytest.mark.parametrize("seed", range(3))
def test_shortest_walks_between_random_places_hold_no_short_cut(space, play, seed):
    places = np.random.default_rng(seed).uniform([[1, 1], [53, 1]], [[47, 49], [99, 59]], (8, 2, 2))
    rows = [walk(space.route(*ends).points, turn=at) for at, ends in enumerate(places.tolist())]
    assert play([row for part in rows for row in part]).shortcuts == []


def jumps(to, pause=0.5):
    """Players who run to (40, 10) by 3.5 s, and turn up somewhere else."""
    on = [to, (to[0] + 1, to[1] + 4)]
    others = rounds_of(ROUND, player="Bo")
    return others + rounds_of([(5, 10), (40, 10)]) + rounds_of(on, start=3.5 + pause)


def test_a_teleport_is_a_short_cut_until_the_map_knows_it(play, tmp_path):
    (cut,) = play(jumps((70, 5))).shortcuts
    assert cut.length == pytest.approx(5)
    known = yard(tmp_path, links=[{"from": [41, 10], "to": [70, 5], "length": 0}])
    assert play(jumps((70, 5)), known).shortcuts == []


def test_a_run_goes_on_through_a_reported_teleport(play, tmp_path):
    known = yard(tmp_path, links=[{"from": [40, 10], "to": [84, 46], "length": 0}])
    rows = walk([(5, 10), (40, 10)], step=0.25) + walk(LAST_LEG, start=3.75, step=0.25)
    one = to_gold(play([*rows, [1, 1, 3.7, "Ada", "blue", 40, 10, "teleport", ""]], known))
    assert (one.predicted, one.observed) == pytest.approx((3.5 + 3, 3.75 + 3), abs=0.05)


def test_a_run_starts_at_a_reported_spawn_that_the_map_lacks(play):
    rows = walk([(5, 10), (40, 10)], step=0.25) + walk(LAST_LEG, start=20, step=0.25)
    one = to_gold(play([*rows, [1, 1, 20, "Ada", "blue", 84, 46, "spawn", ""]]))
    assert (one.predicted, one.observed) == pytest.approx((3, 3), abs=0.05)


def test_respawns_and_gaps_are_no_short_cuts(play):
    deaths = [[1, turn, 3.7, "Ada", "blue", 40, 10, "Death", ""] for turn in range(1, 5)]
    assert play(jumps((70, 5)) + deaths).shortcuts == []
    assert play(jumps((6, 10))).shortcuts == []
    assert play(jumps((70, 5), pause=2)).shortcuts == []


def test_rounds_that_no_column_tells_apart_are_not_taken_for_one_path(play):
    found = play(walk(ROUND) + walk(ROUND[::-1]))
    assert (found.speed, found.shortcuts) == (None, [])
    assert "in two places at one time" in found.notes[0]


def test_floor_that_the_map_lacks_is_named(play):
    found = play(rounds_of(ROUND) + rounds_of([(20, 55), (21, 55)], player="Bo", speed=0.5))
    (place,) = found.missing_floor
    assert (place.at, place.positions, place.rounds) == (pytest.approx((20, 55), abs=1), 20, 4)
    assert found.on_floor == pytest.approx(80 / 100)


def test_other_axes_and_units_are_suggested_and_then_work(play, tmp_path):
    rows = [[*row[:5], -100 * row[6], 100 * row[5], "", ""] for row in rounds_of(ROUND)]
    with pytest.raises(MapError, match=r'axes = \["y", "-x"\] and scale = 0.01 .* 100% would be'):
        play(rows)
    turned = yard(tmp_path, playtest={"axes": ["y", "-x"], "scale": 0.01})
    assert to_gold(play(rows, turned)).observed == pytest.approx(9.4, abs=0.05)


def test_an_offset_is_suggested_too(play, tmp_path):
    ways = [ROUND, [(1, 1), (47, 1), (47, 49), (1, 49)], [(53, 1), (99, 1), (99, 59), (53, 59)]]
    rows = [row for at, way in enumerate(ways) for row in walk(way, turn=at)]
    rows = [[*row[:5], 100 * (row[5] - 730), 100 * (250 - row[6]), "", ""] for row in rows]
    with pytest.raises(MapError, match=r'axes = \["x", "-y"\], scale = 0.01 and offset') as error:
        play(rows)
    offset = json.loads(re.search(r"offset = (\[.*?\])", str(error.value))[1])
    assert offset == pytest.approx([730, 250], abs=0.5)


def test_sparse_positions_give_presence_but_no_times(play):
    found = play(rounds_of(ROUND, step=60, speed=0.1))
    assert (found.speed, found.arrivals, found.shortcuts) == (None, [], [])
    assert found.heat.presence.sum() == 60 * found.positions


def test_batches_order_and_a_second_copy_change_nothing(space, tmp_path, monkeypatch):
    rows = rounds_of(THROUGH) + rounds_of(ROUND, player="Bo")
    whole = space.playtest(write(tmp_path / "a.csv", rows))
    monkeypatch.setattr(recording, "_BATCH", 30)
    parts = space.playtest(write(tmp_path / "b.csv", rows[::-1]))
    assert (parts.shortcuts, parts.arrivals) == (whole.shortcuts, whole.arrivals)
    twice = space.playtest(tmp_path / "*.csv")
    assert twice.arrivals == whole.arrivals
    assert np.array_equal(twice.heat.presence, whole.heat.presence)


def test_rounds_that_go_alike_within_a_match_count_as_one():
    matches = np.arange(200) // 20
    alike, mixed = (
        rate_of("a", matches, matches < 7),
        rate_of("a", matches, np.arange(200) % 10 < 7),
    )
    # Wilson's interval by hand, with t = 2.262 on 9 and on 200 rounds.
    assert (alike.low, alike.high) == pytest.approx((0.3422, 0.9128), abs=2e-3)
    assert (mixed.low, mixed.high) == pytest.approx((0.6225, 0.7675), abs=2e-3)
    rival = rate_of("b", matches, matches >= 7)
    assert (leader([alike, rival]), leader([mixed, rival])) == (None, "a")


@pytest.mark.parametrize(("matches", "is_enough"), [(100, False), (400, True)])
def test_teams_are_even_only_once_the_sample_is_large(matches, is_enough):
    # Wilson's interval reaches 9.7 points each way on 100 matches, and 4.9 on 400.
    each = np.arange(matches)
    rates = [rate_of("a", each, each % 2 == 0), rate_of("b", each, each % 2 == 1)]
    assert (leader(rates), are_even(rates)) == (None, is_enough)


def test_wins_and_first_takes(play):
    rows = [[match, 1, "", "", "", "", "", "", "BLUE" if match else "red"] for match in range(4)]
    rows += [
        [1, 1, 9, "Ada", "blue", "", "", "Gold", ""],
        [1, 1, 5, "Cy", "red", 83, 15, "take", ""],
    ]
    found = play(rows)
    assert [(one.team, one.rate) for one in found.wins] == [("blue", 0.75), ("red", 0.25)]
    (take,) = found.first_takes
    assert [(one.rate, one.low, one.high) for one in take.rates] == [(0, 0, 1), (1, 0, 1)]
    assert (take.node, take.nearer) == ("gold", "red")


def test_expected_presence_is_symmetric_and_greatest_where_the_teams_meet(maps):
    nodes = {"a": base("blue", 5, 20), "b": base("red", 75, 20), "gold": node(40, 20, value=1)}
    case = maps.load((80, 40), nodes=nodes).case
    density, points = expected_presence(case), case.profile.patches().places.points
    assert abs(points[density.argmax()] - (40 + 20j)) < 3
    assert density[points.real < 40].sum() == pytest.approx(density[points.real > 40].sum(), 1e-3)


def test_expected_presence_follows_a_teleport(maps):
    # Two corridors, joined only by a link. Whoever crosses must walk all of the way to it.
    floor = rooms((100, 30), (0, 0, 100, 10), (0, 20, 100, 30))
    nodes = {"a": base("blue", 5, 5), "gold": node(5, 25, value=1)}
    case = maps.load(
        floor, nodes=nodes, links=[{"from": [95, 5], "to": [95, 25], "length": 0}]
    ).case
    density, points = expected_presence(case), case.profile.patches().places.points
    near, far = (density[abs(points.real - x) < 10].mean() for x in (25, 75))
    assert near == pytest.approx(far, rel=0.1)
