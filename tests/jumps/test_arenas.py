"""One of the corpus's shooter levels, against its game's bots. scripts/arenas.py does all six."""

import gamespace
from tests.support.arenas import against_bots, too_long, write_arena
from tests.support.body_sweep import bad_arcs


def test_walks_are_about_as_short_as_the_bots_and_their_arcs_are_clear(corpus, tmp_path):
    space = gamespace.load(write_arena(tmp_path, "oacmpdm5"))
    pairs = against_bots(space, "oacmpdm5")
    assert len(too_long(pairs)) <= 0.1 * len(pairs)
    assert bad_arcs(space, 30) == []
