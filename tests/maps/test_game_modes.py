"""Played levels pass in their own game mode, and fail once a flag or spawn is misplaced."""

import pytest

import gamespace
from gamespace.checks.framework.causes import causes_of
from tests.support.arenas import game_mode, write_arena
from tests.support.commands import run
from tests.support.maps import moved


def test_a_played_flag_level_passes_until_a_flag_stands_by_the_enemys_spawn(corpus, tmp_path):
    nodes = game_mode("oacmpctf2", "ctf")
    space = gamespace.load(write_arena(tmp_path, "oacmpctf2", nodes=nodes))
    ids = "connected", "objective_runs", "spawn_balance"
    assert [space.check(one).status for one in ids] == ["pass"] * 3
    unfair = moved(space, "redflag_1", nodes["blueplayer_1"]["at"])
    (cause,) = causes_of(unfair.check(one) for one in ids)
    assert (cause.result.id, cause.nodes[0]) == ("objective_runs", "redflag_1")


@pytest.mark.parametrize(("name", "spawns"), [("small", 4), ("gigantic", 72)])
def test_a_played_tile_map_goes_from_init_to_a_pass(corpus, tmp_path, name, spawns):
    run("init", corpus / f"tiles/tosios/{name}.json", "-o", tmp_path)
    ran = [one for one in gamespace.load(tmp_path).check_all() if one.status != "skipped"]
    assert {one.id: one.status for one in ran} == {"connected": "pass", "spawn_balance": "pass"}
    assert len(ran[1].table) == 1 + spawns
