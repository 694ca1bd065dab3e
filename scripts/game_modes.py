"""Runs every default check on played levels, with spawns and flags where their authors put them.

    GAMESPACE_CORPUS=FOLDER python -m scripts.game_modes

Prints each level's causes. For a deathmatch it adds the largest factor between a spawn's walk and
the next spawn's, which `spawn_balance` holds to its `outlier`.
"""

import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import gamespace
from gamespace.checks.framework.causes import causes_of
from gamespace.checks.measures.spawns import FreeSpawns
from gamespace.model.case import Case
from gamespace.space import Gamespace
from tests.support.arenas import game_mode, write_arena
from tests.support.commands import run

MODES = {
    "oacmpctf1": ["ctf", "deathmatch"],
    "oacmpctf2": ["ctf", "deathmatch"],
    "oacmpdm2": ["deathmatch"],
    "oacmpdm5": ["deathmatch"],
}


def levels(folder: Path) -> Iterator[tuple[str, Gamespace]]:
    for name, modes in MODES.items():
        space = None
        for mode in modes:
            path = write_arena(folder / name, name, nodes=game_mode(name, mode))
            yield f"{name}, {mode}", (space := gamespace.load(path, previous=space))
    for file in sorted(Path(os.environ["GAMESPACE_CORPUS"]).glob("tiles/tosios/*.json")):
        run("init", file, "-o", folder / file.stem)
        yield f"tosios {file.stem}", gamespace.load(folder / file.stem)


def largest_factor(case: Case) -> float:
    spawns = FreeSpawns(case)
    walks = np.sort([spawns.to_others, *([spawns.to_value] if spawns.resources else [])])
    return float((walks[:, 1:] / walks[:, :-1]).max())


def main() -> None:
    with TemporaryDirectory() as folder:
        for name, space in levels(Path(folder)):
            causes = "; ".join(cause.message for cause in causes_of(space.check_all()))
            factor = f" (factor {largest_factor(space.case):.2f})" if space.case.spawns else ""
            print(f"{name}: {causes or 'passes'}{factor}", flush=True)


if __name__ == "__main__":
    main()
