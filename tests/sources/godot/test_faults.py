import pytest

from tests.support.scenes import Scene, slab


@pytest.fixture
def scene(tmp_path):
    scene = Scene(tmp_path / "level.tscn").region("West", slab(0, 0, 10, 10))
    return scene.base("blue", (2, 0, 2)).base("red", (2, 0, 8))


def blamed(scene, at=(15, 0, 5)):
    space = scene.marker("camp", at, value=1).load()
    result = space.check("connected")
    assert result.status == "fail"
    return result.message.partition("no team can reach camp: ")[2], space.notes


@pytest.mark.parametrize(("left", "how"), [(10.3, "are 0.3 apart"), (9, "overlap by 1")])
def test_regions_that_almost_join_are_named_with_the_gap(scene, left, how):
    message, notes = blamed(scene.region("East", slab(left, 0, 19, 10)))
    place = f"[{(10 + left) / 2}, 0, 5]"
    assert (
        message == f'"West" and "East" almost join at {place}: they {how}, and the margin is 0.25'
    )
    assert message in notes


def test_a_link_that_misses_is_named_with_its_end(scene):
    scene.region("East", slab(14, 0, 19, 10)).link("Jump", (9, 0, 5), (15, 1.1, 5))
    message, notes = blamed(scene)
    expected = "its end at [15, 1.1, 5] is 1.1 off, and must be within 1"
    assert message == f'the link "Jump" misses the mesh: {expected}'
    assert message in notes


def test_the_third_polygon_on_an_edge_is_named(scene):
    ramp = [(20, 0, 0), (30, 5, 0), (30, 5, 10), (20, 0, 10)]
    scene.region("East", slab(10, 0, 20, 10), slab(20, 0, 30, 10), ramp)
    message, notes = blamed(scene, (28, 4, 5))
    assert message.startswith('three polygons share the edge at [20, 0, 5] in "East"')
    assert message in notes


def test_an_island_is_named_with_a_place_on_it(scene):
    message, notes = blamed(scene.region("Roof", [(15, 9, 4), (18, 9, 4), (15, 9, 7)]), (16, 9, 5))
    assert message == 'nothing joins the island at [16, 9, 5] in "Roof" to the rest'
    assert notes == ['1 island is cut off from the largest floor: at [16, 9, 5] in "Roof"']


def test_of_several_faults_the_one_on_the_way_is_blamed(scene):
    scene.region("Decoy", slab(0, 10.3, 6, 20)).link("Stray", (5, 0, 5), (5, 3, 15))
    scene.region("Hall", slab(10.5, 0, 20, 6)).region("Vault", slab(20.4, 0, 30, 6))
    assert blamed(scene, (25, 0, 5))[0].startswith('"West" and "Hall" almost join')


def test_a_shut_gate_is_not_blamed_on_the_mesh(scene):
    scene.region("Gate", slab(10, 0, 12, 10), gate="blue").region("East", slab(12, 0, 19, 10))
    space = scene.marker("camp", (15, 0, 5), value=1).load()
    assert (space.check("connected").message, space.notes) == ("red cannot reach camp", [])


def test_a_node_on_layers_that_the_profile_lacks_says_so(scene):
    scene.region("Sea", slab(10, 0, 19, 10), navigation_layers=2)
    scene.settings(toml="[movement.walk]\n[movement.swim]\nlayers = [1, 2]")
    assert blamed(scene)[0] == '"Sea" has the navigation layers [2], which this profile lacks'


def test_notes_stay_short_however_many_faults_there_are(scene):
    for k in range(1, 40):
        scene.region(f"R{k}", slab(10.5 * k, 0, 10.5 * k + 10, 10))
        scene.link(f"L{k}", (k, 5, 5), (k, 9, 5))
    notes = scene.load().notes
    assert [len(note) < 350 for note in notes] == [True] * 3
    assert "and 37 more links that miss" in notes[0]
