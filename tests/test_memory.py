"""An edited map that reuses earlier work gives what a fresh load of it gives."""

import copy
import tomllib

import numpy as np
import pytest

from gamespace.mapfile.read import validate
from gamespace.principles.registry import all_settings
from gamespace.space import Gamespace
from tests.support.commands import TWIN_RIVERS
from tests.support.maps import box

PATH = TWIN_RIVERS / "gamespace.toml"

EDITS = [
    lambda t: t["nodes"]["west_bridge"].update(at=[52, 41]),
    lambda t: t["nodes"]["red_mine"].update(at=[101, 59]),
    lambda t: t["nodes"]["north"].update(importance=3),
    lambda t: t["nodes"]["red_tower"].update(at=[66, 36], radius=9),
    lambda t: t["nodes"].pop("blue_camp"),
    lambda t: t["nodes"]["blue_base"].update(at=[12, 42]),
    lambda t: t.update(links=[{"from": "red_base", "to": [60, 30], "length": 5, "teams": "red"}]),
    lambda t: t["nodes"]["red_base"].update(at=[110, 37]),
    lambda t: t["checks"].update(base_exits={"radius": 20}, gank_paths={"ways": 1}),
    lambda t: t.update(areas=[box(52, 44, 70, 47)]),
]


def verdicts(space):
    results = space.check_all()
    return [(r.id, r.status, r.favours) for r in results], [r.gap or 0 for r in results]


@pytest.mark.parametrize("hop", [None, {"distance": 9}], ids=["on foot", "with a hop"])
def test_each_of_a_row_of_edits_gives_the_verdicts_of_a_fresh_load(hop):
    tables = tomllib.loads(PATH.read_text("utf-8"))
    tables["source"]["simplify"] = 0.4
    tables["checks"] = {"spawn_trap": {"players": 2, "reach": 4}}
    tables["movement"]["walk"] |= {"hop": hop} if hop else {}
    space = Gamespace(validate(PATH, copy.deepcopy(tables), all_settings()))
    seen = {str(verdicts(space))}
    for edit in EDITS[:6] if hop else EDITS:
        edit(tables)
        document = validate(PATH, copy.deepcopy(tables), all_settings())
        space, fresh = Gamespace(document, previous=space), Gamespace(document)
        (words, gaps), (fresh_words, fresh_gaps) = verdicts(space), verdicts(fresh)
        assert (words, gaps) == (fresh_words, pytest.approx(fresh_gaps, abs=1e-9))
        np.testing.assert_allclose(space.distances("red"), fresh.distances("red"))
        seen.add(str((fresh_words, fresh_gaps)))
    assert len(seen) >= 6  # the edits do change the verdicts


def test_moving_a_resource_keeps_the_floor_and_its_walks():
    tables = tomllib.loads(PATH.read_text("utf-8"))
    before = Gamespace(validate(PATH, copy.deepcopy(tables), all_settings()))
    walks = before.walker("red").walks
    EDITS[1](tables)
    after = Gamespace(validate(PATH, tables, all_settings()), previous=before)
    assert after.walker("red").walks is walks
