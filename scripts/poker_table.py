"""Solve the CityPoker paper's three deals for 1 to 5 moves, and print the manual's table.

    GAMESPACE_CORPUS=... python -m scripts.poker_table

Exits 1 if a value differs from the independent one in the corpus.
"""

import os
import sys
import time
from itertools import product
from pathlib import Path

from gamespace.games import Deal, solve_deal
from tests.support.poker import known_values, published_deals


def main() -> int:
    if not Path(corpus := os.environ.get("GAMESPACE_CORPUS", ""), "games").is_dir():
        sys.exit("set GAMESPACE_CORPUS to the folder of real maps")
    deals, known = published_deals(Path(corpus)), known_values(Path(corpus))
    print("| Time model | Deal | 1 move | 2 | 3 | 4 | 5 |\n|" + " --- |" * 7)
    wrong, start = 0, time.process_time()
    for model, name in product((1, 2, 3), deals):
        cells = []
        for case, value in solve_deal(Deal.parse(*deals[name]), model, range(1, 6)).cases.items():
            independent, published = known[name, model, case.moves]
            wrong += value != independent
            cell = str(value) if published is None else f"{value} ({published})"
            cells.append(cell if published in (None, value) else f"**{cell}**")
        print(f"| {model} | {name} | {' | '.join(cells)} |", flush=True)
    used = time.process_time() - start
    print(f"\n{len(known) - wrong} of {len(known)} match, in {used:.0f} s of processor time")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
