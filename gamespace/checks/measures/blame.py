"""Finds the nodes behind a gap between two teams.

On a nearly symmetric map half of all resources favour each team, and cancel out. So each resource,
as one team finds it, is paired with its counterpart for the other. The rest is to blame.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from gamespace.arrays import Floats
from gamespace.checks.framework.sentence import Cell
from gamespace.checks.measures.terms import names_of
from gamespace.model.node import Node
from gamespace.phrases import number

_LEAST_SHARE = 0.05
_ALIKE = 1.25  # ore fields of 51 and 55 answer each other; a camp of 1 and a buff of 2 do not


@dataclass(frozen=True)
class Pair:
    """A node as the better team finds it, and its counterpart for the worse team."""

    better: int
    worse: int
    share: float  # of all that favours the better team

    def names(self, nodes: Sequence[Node]) -> tuple[str, ...]:
        return names_of([nodes[self.better], nodes[self.worse]])


def alike(values: Floats) -> Floats:
    """A kind for each value, which it shares with those that are nearly as large."""
    kinds, least = values.astype(float), -np.inf
    for value in np.unique(values):
        least = least if value <= least * _ALIKE else value
        kinds[values == value] = least
    return kinds


def counterparts(kinds: Floats, better: Floats, worse: Floats) -> dict[int, int]:
    """Pairs one team's scores with another's of the same kind, the most alike first."""
    rows, columns = np.nonzero(kinds[:, None] == kinds)
    unlike = np.abs(better[rows] - worse[columns]) / (better[rows] + worse[columns] + 1e-300)
    partner: dict[int, int] = {}
    taken = set()
    for at in np.lexsort((rows != columns, unlike.round(9))).tolist():
        if rows[at] not in partner and columns[at] not in taken:
            partner[int(rows[at])] = int(columns[at])
            taken.add(columns[at])
    return partner


def culprits(kinds: Floats, better: Floats, worse: Floats) -> list[Pair]:
    """The pairs that make one team's scores add up to more than another's, largest first."""
    partner = counterparts(kinds, better, worse)
    leads = {row: better[row] - worse[column] for row, column in partner.items()}
    total = sum(lead for lead in leads.values() if lead > 0)
    ranked = sorted(leads, key=leads.__getitem__, reverse=True)
    return [
        Pair(row, partner[row], leads[row] / total)
        for place, row in enumerate(ranked)
        if leads[row] > 0 and (place == 0 or leads[row] >= _LEAST_SHARE * total)
    ]


def table(
    pairs: Sequence[Pair],
    nodes: Sequence[Node],
    figures: Mapping[str, Floats],
    spell: Callable[[float], Cell],
) -> list[list[Cell]]:
    """Each pair of resources, with a figure for the better team and one for the worse."""
    if not pairs:
        return []
    (best, better), (worst, worse) = figures.items()
    rows: list[list[Cell]] = [
        [
            " / ".join(pair.names(nodes)),
            " / ".join(dict.fromkeys(number(nodes[at].value) for at in (pair.better, pair.worse))),
            spell(better[pair.better]),
            spell(worse[pair.worse]),
            f"{pair.share:.0%}",
        ]
        for pair in pairs
    ]
    return [["resource", "value", best, worst, "share of gap"], *rows]
