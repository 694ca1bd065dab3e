"""A whole check of each shooter level with drops and jumps, against one without."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import gamespace
from benchmarks.measure import Target, timed


def run(_corpus: Path) -> Iterator[str | Target]:
    sys.path.append(str(Path(__file__).resolve().parents[2]))
    from tests.support.arenas import NAMES, write_arena

    yield "Loading and all checks, in processor time"
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        _check(write_arena(folder, "oacmpdm6"))  # compiles
        for name in NAMES:
            peer = timed(partial(_check, write_arena(folder, name, {})))[0].processor
            ours = timed(partial(_check, write_arena(folder, name)))[0].processor
            yield f"  {name}: {peer:.1f} s on foot, {ours:.1f} s with drops and jumps"
            yield Target(f"times the cost on foot, on {name}", ours / peer, most=3)


def _check(folder: Path) -> None:
    gamespace.load(folder).check_all()
