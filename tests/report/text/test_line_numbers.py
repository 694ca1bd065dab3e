import tomllib

import pytest

import gamespace
from gamespace.errors import Cells, Problem
from gamespace.report.text.line_numbers import LineNumbers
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
def numbers(tmp_path, request):
    assert tomllib.loads(TEXT)
    (tmp_path / "map.toml").write_text(TEXT, encoding="utf-8-sig", newline=request.param)
    return LineNumbers(tmp_path / "map.toml")


def test_a_verdict_lands_on_the_blamed_node_or_else_the_checks_table(numbers):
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
    assert {case: numbers.of_verdict(*case) for case in expected} == expected


def test_an_error_lands_on_its_key(numbers):
    expected = {
        Problem("", ("nodes", "ore", "value")): 11,
        Problem("", ("nodes", "a.b #c", "at")): 6,
        Problem("", ("nodes", "golden")): 5,
        Problem("", ("links", 1, "from")): 16,
        Problem("", ("links", 1, "to")): 17,
        Problem("", ("checks", "crossroads", "accept", 1, "gap")): 21,
        Problem("", ("nodes", "gold", "at"), variant="late"): 24,
        Problem("", ("nodes", "ore", "at"), variant="late"): 7,
        Problem("", ("nodes", "mine", "at"), origin=Cells("nodes.csv", 3)): 1,
        Problem("", ("source",)): 1,
    }
    assert {problem: numbers.of_problem(problem) for problem in expected} == expected


@pytest.mark.parametrize(
    ("text", "line"), [("a = 1\nb = ?\nc = 2", 2), ("a = 1\nb = [\n1,\n\n", 3)]
)
def test_a_syntax_error_lands_on_its_line(tmp_path, text, line):
    (path := tmp_path / "map.toml").write_text(text)
    with pytest.raises(gamespace.MapError) as caught:
        gamespace.load(path)
    assert LineNumbers(path).of_problem(caught.value.details[0]) == line


def test_each_node_of_the_rift_is_found_on_a_line_that_names_it():
    path = ROOT / "maps" / "summoners_rift" / "gamespace.toml"
    text, numbers = path.read_text("utf-8"), LineNumbers(path)
    for name in tomllib.loads(text)["nodes"]:
        assert text.split("\n")[numbers.of_verdict("", [name], None) - 1].startswith(f"{name} ")


def test_a_file_that_is_cut_off_anywhere_still_gives_a_line(tmp_path):
    for size in range(len(TEXT)):
        (tmp_path / "map.toml").write_text(TEXT[:size])
        problem = Problem("", ("nodes", "gold", "at"))
        assert LineNumbers(tmp_path / "map.toml").of_problem(problem) in (1, 3, 5, 12, 13)
