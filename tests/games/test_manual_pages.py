"""The Python and the tables in the pages on geogames and matching work as they stand."""

import pytest

from gamespace.games import Board
from tests.support.maps import ROOT
from tests.test_manual import blocks


@pytest.mark.parametrize("page", ["geogames.md", "match.md"])
def test_the_python_examples_run(page, monkeypatch):
    monkeypatch.chdir(ROOT)
    examples = blocks(ROOT / "docs" / page, "python")
    assert examples
    for example in examples:
        exec(example, {})


def test_the_table_of_times_is_read_as_described(tmp_path):
    (tmp_path / "town.csv").write_text(blocks(ROOT / "docs/geogames.md", "text")[0])
    assert Board(tmp_path / "town.csv").times().tolist() == [[0, 28, 44], [33, 0, 18], [51, 21, 0]]
