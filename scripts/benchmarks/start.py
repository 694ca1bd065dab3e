"""A whole check of the Rift, against importing the libraries that it cannot do without."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import Target, Time, timed_process, typical

RIFT = Path(__file__).resolve().parents[2] / "maps" / "summoners_rift" / "gamespace.toml"
IMPORT = "import numba, scipy.sparse.csgraph, shapely"
ROUNDS = 3


def run(corpus: Path) -> Iterator[str | Target]:
    imports, compiling, cached = [], [], []
    for _ in range(ROUNDS):
        with TemporaryDirectory() as empty:
            compiling.append(whole_check(NUMBA_CACHE_DIR=empty))
            for _ in range(3):
                imports.append(timed_process("-c", IMPORT))
                cached.append(whole_check(NUMBA_CACHE_DIR=empty))

    peer = typical(imports)
    yield "gamespace check on the Rift: whole processes, taking turns with the peer, medians"
    yield f"  {IMPORT}: {peer}, {len(imports)} runs"
    for case, times, most in (("kernels cached", cached, 6), ("compiling", compiling, 60)):
        ours = typical(times)
        yield (
            f"  {case}: {ours}, {len(times)} runs; "
            f"{ours.processor / peer.processor:.1f} times core for core"
        )
        yield Target(f"{case}, time over the import's", ours.elapsed / peer.elapsed, most=most)


def whole_check(**settings: str) -> Time:
    return timed_process("-m", "gamespace", "check", str(RIFT), **settings)
