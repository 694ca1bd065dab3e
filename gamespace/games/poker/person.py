"""A person who plays CityPoker at the terminal."""

import re
from collections.abc import Callable
from typing import TypeVar

import typer
from rich.text import Text

from gamespace.console.maps import show_notes
from gamespace.console.screen import show, working
from gamespace.games.poker import text
from gamespace.games.poker.cards import parse_cards
from gamespace.games.poker.match import PokerMatch
from gamespace.games.poker.players import Event, Opponent, Plan, View
from gamespace.games.poker.rules import Move
from gamespace.phrases import listed

Answer = TypeVar("Answer")

_RULES = (
    "Each side swaps a card at {} of the caches, and the better hand wins. There are no turns: "
    "whoever finds a cache first swaps first. The clock stands still while you think. Type quit to "
    "stop."
)


class Thinker(Opponent):
    """An opponent that shows its progress, and clears it before the person is asked."""

    def plan(self, view: View) -> Plan:
        with working():
            return super().plan(view)


class Person:
    """A player whose every choice is asked for at the terminal."""

    def __init__(self, team: str | None) -> None:
        self.team = team
        self._told: int | None = None  # how many swaps they have been told of; None at the start

    def plan(self, view: View) -> Plan:
        if self._told is None:
            show_notes(view.notes)
            show([Text(_RULES.format(view.position.mover.left))])
        self._tell(view.swaps)
        show([Text(), *text.view_lines(view)])
        hints = [f"Enter keeps {view.heading}"] if view.heading else []
        if view.may_wait:
            hints.append(f'"wait {min(view.seconds)}" lets the opponent move first')
        question = f"Head for which cache ({'; '.join(hints)})" if hints else "Head for which cache"
        return _ask(question, lambda typed: _plan(view, typed))

    def swap(self, view: View, cache: int) -> Move:
        hand, cards = view.position.mover.hand, view.position.caches[cache - 1]
        found = f"{text.clock(view.clock):>8}  you find {' and '.join(cards)}"
        show([Text(), Text(f"{found} at {view.places[cache - 1]}, and hold {' '.join(hand)}")])
        question = f"Give which card for which (such as {hand[-1]} {cards[0]})"
        return _ask(question, lambda typed: _swap(view, cache, typed))

    def finish(self, match: PokerMatch, side: str) -> None:
        self._tell(match.swaps)
        words = {side: "You win.", None: "Nobody wins."}.get(match.winner, "You lose.")
        show([Text(), Text(text.outcome_line(match)), Text(words, "bold")])

    def _tell(self, swaps: list[Event]) -> None:
        show(Text(text.event_line(event), "bold") for event in swaps[self._told :])
        self._told = len(swaps)


def _ask(question: str, read: Callable[[str], Answer]) -> Answer:
    """Asks until `read` takes the answer. It raises ValueError to say what is wrong with one."""
    while True:
        try:
            typed = input(f"{question}? ").strip()
        except EOFError:
            typed = "quit"
        if typed.casefold() in ("q", "quit", "exit"):
            show([Text(), Text("The match is left unfinished.")])
            raise typer.Exit
        try:
            return read(typed)
        except ValueError as error:
            show([Text(str(error), "red")])


def _plan(view: View, typed: str) -> Plan:
    names = {place.casefold(): number for number, place in enumerate(view.places, 1)}
    names |= {str(number): number for number in range(1, len(view.places) + 1)}
    word = typed.casefold()
    waits = word not in names and bool(re.match(r"wait\b", word))
    word = word.removeprefix("wait").strip() if waits else word
    cache = names.get(word) if word else view.heading
    if cache is None or cache not in view.seconds:
        choices = listed(map(str, view.seconds), "or")
        used = "You have used that cache. " if cache else ""
        raise ValueError(f"{used}Type {choices}, or its name.")
    if waits and not view.may_wait:
        raise ValueError("You may wait once, while the opponent has moves left and is not waiting.")
    return Plan(cache, waits)


def _swap(view: View, cache: int, typed: str) -> Move:
    try:
        cards = sorted(parse_cards(re.sub(r"(?i)\bfor\b|->", " ", typed)))
    except ValueError as error:
        raise ValueError(f"That {error}.") from None
    for move in view.position.swaps(cache):
        if sorted([move.give, move.take]) == cards:
            return move
    offer = " or ".join(view.position.caches[cache - 1])
    raise ValueError(f"Name a card in your hand, and {offer}. You must swap.")
