"""A playtest of many positions: its peak memory, and how its time grows with the rows."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb

import gamespace
from benchmarks.measure import Target, Time, in_new_process, timed

MAP = Path(__file__).parents[2] / "maps" / "twin_rivers"
ROWS = int(os.environ.get("GAMESPACE_PLAYTEST_ROWS", 50_000_000))
JITTER = 0.5  # units, so that the copies do not all stand on the same spots


def write(path: Path, rows: int) -> None:
    """The simulated playtest again and again, as new matches, in a Parquet file."""
    with duckdb.connect() as database:
        once = database.read_csv(MAP / "simulated_playtest.csv", skiprows=1, header=True)
        once.filter("event IS NULL AND x IS NOT NULL").to_table("once")
        copies = -(-rows // len(database.table("once")))
        database.sql(
            f"""SELECT 100 * range + match AS match, round, time, player, team,
                round(x + {JITTER} * (hash(range, player, 1) % 101 / 100 - 0.5), 2) AS x,
                round(y + {JITTER} * (hash(range, player, 2) % 101 / 100 - 0.5), 2) AS y
            FROM range({copies}), once"""
        ).to_parquet(str(path))


def analyse(path: Path) -> tuple[Time, int]:
    space = gamespace.load(MAP)
    space.playtest(MAP / "simulated_playtest.csv")  # loads the kernels
    time, found = timed(partial(space.playtest, path))
    return time, found.positions


def run(corpus: Path) -> Iterator[str | Target]:
    costs = []
    with TemporaryDirectory() as folder:
        for rows in (ROWS // 10, ROWS):
            write(path := Path(folder, f"{rows}.parquet"), rows)
            (time, positions), peak = in_new_process(partial(analyse, path))
            costs.append(time.processor / positions)
            yield f"{positions:,} positions: {time.processor:.1f} s of processor, {peak:.2f} GiB"
    yield Target(f"GiB for {positions:,} positions", peak, most=2)
    yield Target("time for each row, over that with a tenth of them", costs[1] / costs[0], most=1.3)
