"""The key under a picture. Each panel adds an entry for every kind of thing that it draws."""

from collections.abc import Mapping
from typing import Any

from matplotlib.lines import Line2D
from matplotlib.path import Path

from gamespace.report import palette

_MOST_TEAMS = 4  # beyond this, one entry stands for every team's


class Key:
    """A legend's entries, each a label and a style. Of several with one label, the first stays."""

    def __init__(self, team_colours: Mapping[str, str]) -> None:
        self._has_many_teams = len(team_colours) > _MOST_TEAMS
        self._styles: dict[str, dict[str, Any]] = {}

    def words(self, kind: str, team: str | None, is_fault: bool = False, joint: str = "'s") -> str:
        """Such as "blue's exit"."""
        if is_fault:
            return f"{kind} (the fault)"
        if not team:
            return kind
        return f"{kind}, in its team's colour" if self._has_many_teams else f"{team}{joint} {kind}"

    def line(self, words: str, colour: Any, **style: Any) -> None:
        self._styles.setdefault(words, {"color": colour, **style})

    def mark(self, words: str, marker: str | Path, colour: Any, **style: Any) -> None:
        look = {"ls": "", "marker": marker, "mfc": colour, "mec": palette.INK, "mew": 0.6, "ms": 7}
        self._styles.setdefault(words, look | style)

    def patch(self, words: str, colour: Any) -> None:
        self.mark(words, "s", colour, mew=0, ms=9)

    def handles(self) -> list[Line2D]:
        """The entries, as matplotlib's legend takes them."""
        return [Line2D([], [], label=words, **style) for words, style in self._styles.items()]
