import tomllib

import pytest

from gamespace.report.text.line_numbers import Positions
from tests.support.maps import ROOT

TEXT = '''# [nodes.gold]
name = """
[nodes.gold]
"""
[nodes]
"a.b #c" = { at = [1, 2] }
ore.at = [
  3, # = ]
  4,
]
ore.value = 1
[nodes . 'gold']
at = [5, 6]
[[links]]
from = "ore"
[[links]]
to = "gold"
[checks.crossroads]
accept = [
  { gap = 0.1 },
  { gap = 2 },
]
[variants.late.nodes]
gold.at = [7, 8]
[[timings]]
'''


@pytest.fixture(params=["\n", "\r\n"])
def positions(tmp_path, request):
    assert tomllib.loads(TEXT)
    (tmp_path / "map.toml").write_text(TEXT, encoding="utf-8-sig", newline=request.param)
    return Positions(tmp_path / "map.toml")


def test_a_verdict_lands_on_the_blamed_node_or_else_the_checks_table(positions):
    expected = {
        ("crossroads", ("gold", "ore"), None): 12,
        ("crossroads", ("a.b #c",), None): 6,
        ("crossroads", ("elsewhere", "ore"), None): 7,
        ("crossroads", ("gold",), "late"): 24,
        ("crossroads", ("ore",), "late"): 7,
        ("crossroads", (), None): 18,
        ("timings", (), None): 25,
        ("connected", (), "late"): 23,
        ("connected", (), None): 1,
    }
    assert {case: positions.of_verdict(*case) for case in expected} == expected


def test_an_error_lands_on_its_key(positions):
    expected = {
        "nodes.ore.value = 1 must be": 11,
        'nodes."a.b #c".at = [1, 2] is inside a wall': 6,
        "nodes.golden is odd": 5,
        "links[1].from is missing": 16,
        "links[1].to: no such node": 17,
        "checks.crossroads.accept[1].gap = 2 must be at most 1": 21,
        "with variants.late: nodes.gold.at = [7, 8] is inside a wall": 24,
        "with variants.late: nodes.ore.at = [3, 4] is inside a wall": 7,
        "is not valid TOML: Invalid value (at line 9, column 2)": 9,
        "is not valid TOML: Unclosed array (at end of document)": 25,
        "source is missing": 1,
    }
    assert {problem: positions.of_problem(problem) for problem in expected} == expected


def test_each_node_of_the_rift_is_found_on_a_line_that_names_it():
    path = ROOT / "maps" / "summoners_rift" / "gamespace.toml"
    text, positions = path.read_text("utf-8"), Positions(path)
    for name in tomllib.loads(text)["nodes"]:
        assert text.split("\n")[positions.of_verdict("", [name], None) - 1].startswith(f"{name} ")


def test_a_file_that_is_cut_off_anywhere_still_gives_a_line(tmp_path):
    for size in range(len(TEXT)):
        (tmp_path / "map.toml").write_text(TEXT[:size])
        assert Positions(tmp_path / "map.toml").of_problem("nodes.gold.at") in (1, 3, 5, 12, 13)
