"""The CityPoker solver, against the plain Python search that the tests take as their reference."""

import runpy
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from benchmarks.measure import Target, timed
from gamespace.games import Deal, solve_deal

MOVES = 3  # each further move takes the peer far longer


def run(corpus: Path) -> Iterator[str | Target]:
    plain = runpy.run_path(str(Path(__file__).parents[2] / "tests" / "support" / "poker.py"))
    cases = list(product(plain["published_deals"](corpus).values(), (1, 2, 3)))

    def solve(moves: int) -> list[int]:
        return [solve_deal(Deal.parse(*deal), model, moves).value for deal, model in cases]

    solve(1)  # compiles
    ours, values = timed(lambda: solve(MOVES), repeats=3)
    peer, expected = timed(lambda: [plain["value"](*deal, model, MOVES) for deal, model in cases])
    deeper = timed(lambda: solve(MOVES + 1))[0]

    yield f"The paper's three deals under three time models, {MOVES} moves each"
    yield f"  gamespace, best play included: {ours.processor:.2f} s of processor time"
    yield f"  plain Python, alpha-beta with a memo: {peer.processor:.1f} s"
    yield f"  gamespace at {MOVES + 1} moves: {deeper.processor:.1f} s"
    differing = sum(a != b for a, b in zip(values, expected, strict=True))
    yield Target("values that differ from the peer's", differing, most=0)
    yield Target("times as fast as plain Python", peer.processor / ours.processor, least=30)
