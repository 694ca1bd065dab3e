"""A sweep of GeoTicTacToe as text, CSV and JSON."""

from collections.abc import Iterator
from itertools import groupby

import numpy as np
from rich.text import Text

from gamespace.games.geogame.play import Play, Walk
from gamespace.games.geogame.sweep import Setting, Sweep
from gamespace.games.tables import table_lines
from gamespace.report.text.data import dump

_KINDS = ("race", "challenging", "board game")


def as_csv(sweep: Sweep) -> str:
    rows = [
        f"{_decimal(time, 1)},{_decimal(factor, 2)},{winner},{depth},{kind},{value:g}\n"
        for time, factor, winner, depth, kind, value in sweep.settings
    ]
    return "".join([",".join(Setting._fields), "\n", *rows])


def as_json(sweep: Sweep, shown: Setting | None) -> str:
    play = None
    if shown:
        walks = [
            {key: value for key, value in walk._asdict().items() if key != "change"}
            | {"marks": bool(walk.change)}
            for walk in sweep.play(shown.sync_time, shown.speed_factor).walks
        ]
        play = shown._asdict() | {"walks": walks}
    return dump(
        name=sweep.board.name,
        cells=sweep.game.cells,
        starts=dict(zip(sweep.game.players, sweep.starts, strict=True)),
        recommended=sweep.recommended,
        message=sweep.verdict,
        settings=[setting._asdict() for setting in sweep.settings],
        play=play,
    )


def lines(sweep: Sweep, shown: Setting | None) -> Iterator[Text]:
    """The kinds of game and the verdict, and then the best play of the setting `shown`."""
    x, o = sweep.starts
    yield Text.assemble((sweep.board.name, "bold"), (f"  X starts at {x}, O at {o}", "dim"))
    if len(sweep.settings) > 1:
        yield from _grid(sweep, None)
        yield from (Text(), *_bands(sweep), Text())
        if any(one.kind == "upset" for one in sweep.settings):
            cause = "picking later" if x == o else "a better start, or by picking later"
            upset = f"In an upset the winner is not the faster player, and wins by {cause}."
            yield Text(upset, "yellow")
        yield Text(sweep.verdict, "green" if sweep else "bold red")
    if shown:
        play = sweep.play(shown.sync_time, shown.speed_factor)
        yield from (Text(), Text(headline(sweep, shown), "bold"))
        rows = [
            [sweep.board.spell(walk.arrives), walk.player, walk.goal, deed]
            for walk, deed in _deeds(play)
        ]
        yield from table_lines([["time", "player", "reaches", "and"], *rows])
        yield from (Text(), *_grid(sweep, play))
        if play.has_toss:
            yield Text(f"That is one way for the coin to fall. X can expect {shown.value:+g}.")


def headline(sweep: Sweep, setting: Setting) -> str:
    time, factor = sweep.board.spell(setting.sync_time), setting.speed_factor
    return f"Sync time {time}, speed factor {factor:g}: {setting.outcome} ({setting.kind})"


def _deeds(play: Play) -> Iterator[tuple[Walk, str]]:
    """Each walk, with what came of it in words."""
    marks = 0
    for walk in play.walks:
        marks += bool(walk.change)
        deed = f"places mark {marks}" if walk.change else "finds it taken"
        yield walk, f"wins the toss, {deed}" if walk.won_toss else deed


def _bands(sweep: Sweep) -> Iterator[Text]:
    """The sync times of each kind of game, with a row for each run of like speed factors."""
    kinds = [*_KINDS, *sorted({one.kind for one in sweep.settings} - set(_KINDS))]
    times: dict[float, dict[str, list[float]]] = {
        factor: {kind: [] for kind in kinds} for factor in sweep.speed_factors
    }
    for setting in sweep.settings:
        times[setting.speed_factor][setting.kind].append(setting.sync_time)
    rows = []
    for bands, like in groupby(times, times.__getitem__):
        factors = [_decimal(factor, 2) for factor in like]
        label = f"{factors[0]} to {factors[-1]}" if len(factors) > 1 else factors[0]
        rows.append([label, *(sweep.spans(bands[kind]) or "never" for kind in kinds)])
    return table_lines([["speed factor", *kinds], *rows])


def _grid(sweep: Sweep, play: Play | None) -> Iterator[Text]:
    """The nine cells, with their marks at the end of a play."""
    cells = sweep.game.cells
    if play:
        cells = [f"{''.join(play.end.at(cell)) or '.'} {cell}" for cell in cells]
    width = max(map(len, cells))
    for first in (0, 3, 6):
        yield Text("  " + "   ".join(c.ljust(width) for c in cells[first : first + 3]).rstrip())


def _decimal(value: float, least_digits: int) -> str:
    return np.format_float_positional(value, min_digits=least_digits)
