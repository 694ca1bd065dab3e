"""Games that judge a map in play. They need only its travel times: a `Board`.

Each game is whole in its folder, with its rules, readers, commands, text and pictures.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from gamespace.lazy import lazy_names

# A name loads only when it is used, so that one game does not wait for the others.
if TYPE_CHECKING:
    from gamespace.games.board import Board as Board
    from gamespace.games.geogame.model import Change as Change
    from gamespace.games.geogame.model import Geogame as Geogame
    from gamespace.games.geogame.model import State as State
    from gamespace.games.geogame.play import Play as Play
    from gamespace.games.geogame.play import solve_geogame as solve_geogame
    from gamespace.games.geogame.sweep import Sweep as Sweep
    from gamespace.games.geogame.sweep import tictactoe as tictactoe
    from gamespace.games.geogame.tictactoe import TicTacToe as TicTacToe
    from gamespace.games.poker.deal import Deal as Deal
    from gamespace.games.poker.dealing import fair_deals as fair_deals
    from gamespace.games.poker.fairness import solve_deal as solve_deal
    from gamespace.games.poker.match import poker_match as poker_match
    from gamespace.games.poker.players import Opponent as Opponent
    from gamespace.games.relay.actor import Handicap as Handicap
    from gamespace.games.relay.race import Race as Race
    from gamespace.games.relay.race import relay_race as relay_race
    from gamespace.games.similarity.matching import Match as Match
    from gamespace.games.similarity.matching import match as match
    from gamespace.games.similarity.matching import match_all as match_all

_HOMES = {
    "Board": "board",
    "Change": "geogame.model",
    "Geogame": "geogame.model",
    "State": "geogame.model",
    "Play": "geogame.play",
    "solve_geogame": "geogame.play",
    "Sweep": "geogame.sweep",
    "tictactoe": "geogame.sweep",
    "TicTacToe": "geogame.tictactoe",
    "Match": "similarity.matching",
    "match": "similarity.matching",
    "match_all": "similarity.matching",
    "Deal": "poker.deal",
    "fair_deals": "poker.dealing",
    "solve_deal": "poker.fairness",
    "poker_match": "poker.match",
    "Opponent": "poker.players",
    "Handicap": "relay.actor",
    "Race": "relay.race",
    "relay_race": "relay.race",
}
__all__ = list(_HOMES)
__getattr__, __dir__ = lazy_names(__name__, _HOMES)
