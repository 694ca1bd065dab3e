"""How long a team searches and how fast it goes, estimated from records that may have gaps."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from statistics import fmean
from typing import Generic, TypeVar

from gamespace.games.poker.past_games import folded

Where = TypeVar("Where", bound=Hashable)


class Ability(Generic[Where]):
    """One figure, such as the search time, by place. Without a team it is the generic one.

    A team's figure is the one recorded. Where there is none, it is the average of the teams there,
    times the mean of (team / average) over the team's records. So a team without any is average.
    """

    def __init__(
        self, records: Iterable[tuple[str, Where, float]], team: str | None, default: float
    ) -> None:
        """Each record is a team, a place and a figure. `default` serves if there are none."""
        figures: dict[Where, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        for name, where, figure in records:
            figures[where][folded(name)].append(figure)
        # A team that played often counts once.
        averages = {where: fmean(map(fmean, teams.values())) for where, teams in figures.items()}
        key = None if team is None else folded(team)
        own = {where: fmean(teams[key]) for where, teams in figures.items() if key in teams}
        factor = fmean([own[where] / averages[where] for where in own if averages[where]] or [1])
        self.known = {where: average * factor for where, average in averages.items()} | own
        self.elsewhere = fmean(averages.values()) * factor if averages else default

    def at(self, where: Where) -> float:
        return self.known.get(where, self.elsewhere)
