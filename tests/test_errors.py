import pytest

from gamespace.phrases import suggest
from tests.support.commands import BASES, refusal
from tests.support.maps import node

KNOWN = ["cells", "resource_access", "resource_chains", "base_exits"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("acess", "resource_access"), ("exits", "base_exits"), ("Cell", "cells"), ("cels", "cells")],
)
def test_a_misspelt_name_or_part_of_one_finds_its_owner(typed, meant):
    assert suggest(typed, KNOWN) == f'did you mean "{meant}"?'


def test_a_team_without_a_base_is_told_to_tag_one(maps):
    folder = maps.write((100, 60), nodes=BASES | {"camp": node(50, 10, team="green")})
    assert 'tag one of that team\'s nodes as a "base"' in refusal("check", folder)
