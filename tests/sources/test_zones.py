import pytest

from tests.support.storeys import LOWER, block, level


@pytest.mark.parametrize(("foot", "has_bottom"), [(0, True), (0, False), (-1, True)])
def test_a_bush_paints_the_floor_under_it_however_it_is_planted(tmp_path, foot, has_bottom):
    faces = block((10, 13), (foot, 4), (0, 10))
    faces = [face for face in faces if has_bottom or any(y > foot for _, y, _ in face)]
    space = level(tmp_path, "mesh", LOWER, {"bush": faces}, surfaces={"bush": {"speed": 0.5}})
    assert space.distance((5, 0, 5), (25, 0, 5)) == pytest.approx(20 + 3, rel=2e-3)


def test_cover_that_is_wider_than_it_is_tall_is_walked_through(tmp_path):
    bush = {"bush": block((10, 20), (0, 2), (0, 10))}
    space = level(tmp_path, "mesh", LOWER, bush, surfaces={"bush": {"blocks_sight": True}})
    assert space.distance((5, 0, 5), (25, 0, 5)) == pytest.approx(20)
