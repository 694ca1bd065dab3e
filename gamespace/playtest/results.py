"""Who wins, and who takes each resource first, with intervals that are clustered by match."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree
from scipy.special import stdtrit

from gamespace.arrays import Bools, Ints, select, smallest_of_each
from gamespace.checks.measures.terms import from_bases
from gamespace.mapfile.spreadsheet import plain
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.playtest.recording import TAKE, Events, Recording

CONFIDENCE = 0.95
CLOSE = 0.05  # the share of the rounds by which teams that are even may differ from an even share


@dataclass(frozen=True)
class Rate:
    """The share of rounds that went to a team, and its 95% interval."""

    team: str
    rate: float
    low: float
    high: float
    rounds: int  # in all
    matches: int


@dataclass(frozen=True)
class FirstTake:
    """Who takes a resource first."""

    node: str
    rates: list[Rate]
    nearer: str | None  # the team with the shortest walk to it, if one has


def rate_of(team: str, matches: Ints, is_won: Bools) -> Rate:
    """Wilson's interval, on as many independent rounds as these are worth.

    The rounds of a match share their players. So their number is divided by the design effect,
    which is the variance between matches over that of independent rounds, and the quantile is
    Student's, with one degree of freedom fewer than there are matches.

    >>> rate = rate_of("red", np.arange(100), np.arange(100) < 60)
    >>> rate.rate, round(rate.low, 2), round(rate.high, 2)
    (0.6, 0.5, 0.69)
    """
    match = np.unique(matches, return_inverse=True)[1]
    rounds, count, rate = len(match), int(match.max()) + 1, float(is_won.mean())
    if count < 2:
        return Rate(team, rate, 0.0, 1.0, rounds, count)
    residuals = np.bincount(match, is_won - rate)
    variance = count / (count - 1) * float(residuals @ residuals) / rounds**2
    if rate in (0, 1):  # nothing shows how alike a match's rounds are, so assume the worst
        worth = float(count)
    else:
        worth = rounds / max(variance / (rate * (1 - rate) / rounds), 1)
    spread = float(stdtrit(count - 1, (1 + CONFIDENCE) / 2)) ** 2 / worth
    middle = (rate + spread / 2) / (1 + spread)
    half = float(np.sqrt(spread * (rate * (1 - rate) + spread / 4))) / (1 + spread)
    return Rate(team, rate, max(middle - half, 0.0), min(middle + half, 1.0), rounds, count)


def leader(rates: list[Rate]) -> str | None:
    """The team whose whole interval lies above an even share, if there is one."""
    return next((one.team for one in rates if one.low > _even_share(rates)), None)


def are_even(rates: list[Rate]) -> bool:
    """Whether the sample is large enough to show that every team is CLOSE to an even share."""
    even = _even_share(rates)
    return all(even - CLOSE <= one.low and one.high <= even + CLOSE for one in rates)


def _even_share(rates: list[Rate]) -> float:
    return sum(one.rate for one in rates) / len(rates)  # draws go to nobody


def win_rates(recording: Recording) -> tuple[list[Rate], int]:
    """Each team's rate, and the number of rounds whose winner is no team, such as draws."""
    matches, winners = recording.winners()
    teams = [team for team in recording.teams if team]
    others = sum(winner not in teams for winner in winners)
    if others == len(winners):
        return [], others
    won = np.array(winners, dtype=object)
    return [rate_of(team, matches, won == team) for team in teams], others


def first_takes(case: Case, recording: Recording) -> list[FirstTake]:
    """How often each team is the first to take each resource or objective in a round.

    It is taken by an event of its name, or by a `take` that is nearest to it.
    """
    nodes = [node for node in case.nodes.values() if node.is_resource or node.is_objective]
    if not nodes or not case.teams:
        return []
    takes = recording.events(TAKE)
    takes = select(takes, np.isfinite(takes.positions).all(axis=1))
    tree = KDTree(case.map.node_places[[node.index for node in nodes]].positions)
    nearest, found = tree.query(takes.positions)[1], []
    for at, node in enumerate(nodes):
        parts = [select(takes, nearest == at)]
        if plain(node.name) in recording.meanings.values():
            parts.append(recording.events(plain(node.name)))
        events = Events(*map(np.concatenate, zip(*parts, strict=True)))
        events = select(events, np.array([bool(team) for team in recording.teams])[events.teams])
        if len(events.times):
            first = select(events, smallest_of_each(events.rounds, events.times))
            rates = [
                rate_of(team, first.matches, first.teams == number)
                for number, team in enumerate(recording.teams)
                if team
            ]
            found.append(FirstTake(node.name, rates, _nearer_team(case, node)))
    return found


def _nearer_team(case: Case, node: Node) -> str | None:
    """The team with the shortest walk to a node, or None if several tie."""
    walks = {team: float(walk[0]) for team, walk in from_bases(case, [node]).items()}
    best = [team for team in walks if walks[team] <= min(walks.values()) * (1 + 1e-6)]
    return best[0] if len(best) == 1 else None
