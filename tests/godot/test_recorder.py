"""The addon's recorder, in the real engine."""

import pytest

from tests.support.maps import base, node, rooms


def test_a_hole_that_only_the_game_has_is_found_in_its_recording(new_project, maps):
    # The map's wall runs from y = 0 to 160. The game's is open between y = 10 and 30.
    walls = [[100, 5, 8, 10], [100, 95, 8, 130]]
    ways = [[[20, 20], [180, 20]], [[20, 20], [94, 164], [106, 164], [180, 20]]]
    answer = new_project().script("playtest", "--fixed-fps", "60", walls=walls, ways=ways)
    space = maps.load(
        rooms((200, 200), (0, 0, 96, 200), (104, 0, 200, 200), (0, 160, 200, 200)),
        nodes={"home": base("blue", 20, 20), "gold": node(180, 20, value=1)},
        movement={"run": {"speed": 100}},
    )
    found = space.playtest(answer["path"])
    (cut,) = found.shortcuts
    assert (cut.rounds, cut.uses, cut.teams) == (3, 3, ["blue"])
    assert [*cut.start, *cut.end] == pytest.approx([92, 20, 108, 20], abs=8)
    assert cut.saves == pytest.approx(2.75, abs=0.1)  # 140 + 8 + 140 at 100 a second, less a step
    assert found.speed.reached == pytest.approx(100, rel=0.01)
    assert (found.wins[0].rounds, found.first_takes[0].node) == (3, "gold")
    assert (found.unused_rows, found.notes) == ([], [])
