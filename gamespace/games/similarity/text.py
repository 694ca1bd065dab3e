"""Matches of boards as text and JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from decimal import Decimal
from typing import Any

from rich.text import Text

from gamespace.games.similarity.matching import MOST_FOR_EXACT, Match, Rank
from gamespace.games.tables import table_lines
from gamespace.phrases import percent
from gamespace.report.text.data import dump

_LARGEST_WHOLE = 2**53  # that every reader of JSON can hold


def as_json(matches: Sequence[Match]) -> str:
    """The closest match, and then all of them in order."""
    own = matches[0].own
    return dump(
        **_fields(matches[0]), own=own and asdict(own), candidates=list(map(_fields, matches))
    )


def lines(matches: Sequence[Match]) -> Iterator[Text]:
    best = matches[0]
    if len(matches) > 1:
        rows = [
            [
                f"{at}. {one.b.board.path}",
                one.a.board.spell(round(one.score, 9)),
                one.gap_text,
                "" if one.is_proven else "not proven best",
            ]
            for at, one in enumerate(matches, 1)
        ]
        yield from (*table_lines([["candidate", "score", "gap", ""], *rows]), Text())
    yield Text(best.verdict, "bold")
    yield from table_lines(best.pairs(best.mapping))
    if best.is_proven:
        yield Text(f"This is the best of {_count(best.mappings)} mappings.")
    else:
        told = (
            f"This is not proven best: a heuristic chose it from {_count(best.mappings)} mappings."
        )
        if len(best.mapping) <= MOST_FOR_EXACT:
            told += " --exact proves it, which may take long."
        yield Text(told, "yellow")
    if best.own:
        yield Text(_standing(best, best.own), "bold")


def _standing(best: Match, own: Rank) -> str:
    score = f"Your mapping scores {best.a.board.spell(round(own.score, 9))}"
    if own.rank is not None:
        return f"{score} and ranks {own.rank:,} of {_count(best.mappings)}."
    share = f"about {percent(own.share_better)}" if own.share_better else "none"
    return f"{score}. Its rank is too costly to count; of random mappings, {share} were better."


def _fields(one: Match) -> dict[str, Any]:
    return {
        "name": one.b.board.name,
        "path": one.b.board.path,
        "score": one.score,
        "mapping": one.mapping,
        "proven": one.is_proven,
        "gap": one.gap,
        "misfits": one.misfits,
        "mappings": one.mappings if one.mappings <= _LARGEST_WHOLE else None,
    }


def _count(count: int) -> str:
    return f"{count:,}" if count < 10**12 else f"{Decimal(count):.1e}".replace("e+", " x 10^")
