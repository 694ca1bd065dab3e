"""The compiled sweep of GeoTicTacToe, against the tests' plain alpha-beta search."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Target, timed
from gamespace.games import tictactoe
from tests.support.tictactoe import BOARDS, CELLS, STARTS, corpus_times, plain_value, write_table

SYNC_TIMES = [halves / 2 for halves in range(25)]
SPEED_FACTORS = [1.01, 1.07, 1.13, 1.19]  # of the corpus's twenty, to keep the plain search short


def run(corpus: Path) -> Iterator[str | Target]:
    yield f"GeoTicTacToe at {len(SYNC_TIMES) * len(SPEED_FACTORS)} settings, in processor time"
    for name in BOARDS:
        yield from _board(name, corpus_times(corpus, name))


def _board(name: str, times: list[list[float]]) -> Iterator[str | Target]:
    with tempfile.TemporaryDirectory() as folder:
        table = write_table(Path(folder, "board.csv"), times)
        ours, sweep = timed(lambda: tictactoe(table, CELLS, STARTS, SYNC_TIMES, SPEED_FACTORS), 3)
    peer, values = timed(lambda: [plain_value(times, *one[:2]) for one in sweep.settings])
    assert values == [one.value for one in sweep.settings]
    yield f"  {name}: {ours.processor:.3f} s, and in plain Python {peer.processor:.1f} s"
    yield Target(f"{name}, times as fast", peer.processor / ours.processor, least=30)
