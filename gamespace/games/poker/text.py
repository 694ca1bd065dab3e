"""CityPoker's verdicts, deals and matches, as text and as JSON."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from rich.text import Text

from gamespace.games.poker.deal import Deal
from gamespace.games.poker.dealing import FairDeals
from gamespace.games.poker.fairness import DealVerdict
from gamespace.games.poker.hands import category, described
from gamespace.games.poker.match import PokerMatch
from gamespace.games.poker.players import Event, View
from gamespace.games.tables import table_lines
from gamespace.phrases import counted
from gamespace.report.files import MARK
from gamespace.report.text.data import dump

_OUTLOOKS = {1: "a win", 0: "a draw", -1: "a loss"}


def verdict_lines(verdict: DealVerdict) -> Iterator[Text]:
    headline = Text(verdict.headline)
    headline.stylize("green" if verdict else "bold red", 0, len(verdict.status))
    yield headline
    yield from (Text(f"  {line}") for line in verdict.explanation())
    if not verdict:
        yield Text("  To find the nearest fair deal, run poker-deals with --near.", "dim")


def verdict_json(verdict: DealVerdict) -> str:
    return dump(
        value=verdict.value,
        fair=verdict.fair,
        favours=verdict.favours,
        **verdict.shown._asdict(),
        message=verdict.message,
        best_play=[asdict(move) for move in verdict.best_play],
        cases=[case._asdict() | {"value": value} for case, value in verdict.cases.items()],
        deal=asdict(verdict.deal),
    )


def deals_lines(found: FairDeals) -> Iterator[Text]:
    for deal in found.deals:
        if found.near:
            yield Text(f"# {_changes(found.near, deal)}", "dim")
        yield from map(Text, [*str(deal).splitlines(), ""])
    advice = "" if found else "; try more, or ask for fewer time models or numbers of moves"
    yield Text(f"# Found {found}{advice}", "dim")


def deals_json(found: FairDeals) -> str:
    cases = [case._asdict() for case in found.cases]
    return dump(deals=[asdict(deal) for deal in found.deals], tried=found.tried, cases=cases)


def deal_file(found: FairDeals) -> str:
    """The first of the deals, as a TOML file."""
    cases = "".join(f"#   {case}\n" for case in found.cases)
    return f"# {MARK}. Best play draws with\n{cases}\n{found.deals[0]}\n"


def match_lines(match: PokerMatch) -> Iterator[Text]:
    for event in match.events:
        yield Text(event_line(event), "" if event.kind == "swaps" else "dim")
    yield Text(outcome_line(match), "bold")


def outcome_line(match: PokerMatch) -> str:
    return f"After {clock(match.seconds)}, {match}"


def match_json(match: PokerMatch) -> str:
    fields: dict[str, Any] = asdict(match)
    return dump(**fields, categories={side: category(hand) for side, hand in match.hands.items()})


def event_line(event: Event) -> str:
    return f"{clock(event.time):>8}  {event.side} {_deed(event)}"


def _deed(event: Event) -> str:
    if event.kind == "swaps":
        return f"swaps {event.give} for {event.take} at {event.place}"
    deed = f"heads for {event.place}"
    if event.via:
        deed += f" by way of {', '.join(event.via)}"
    if event.kind == "waits":
        deed += " to wait for the other side's move"
    if event.outlook is None:
        return deed
    condition = " if it moves next" if event.kind == "heads" else ""
    return f"{deed}: {_OUTLOOKS[event.outlook]}{condition}"


def view_lines(view: View) -> Iterator[Text]:
    """The table as a person who plays sees it."""
    own, other = view.position.mover, view.position.other
    for who, side in ("You", own), ("Opponent", other):
        name, left = f"{who} ({side.name}):", f"{counted(side.left, 'move')} left"
        waiting = ", waiting for your move" if side is other and side.has_just_passed else ""
        yield Text(f"{name:16}{described(side.hand)}, {left}{waiting}")
    rows = [["cache", "cards", "ready in", ""]]
    for number, (place, cards) in enumerate(zip(view.places, view.position.caches, strict=True), 1):
        time = clock(view.seconds[number]) if number in view.seconds else "used"
        remarks = ["your target"] if number == view.heading else []
        if number in other.used:
            remarks.append("the opponent has used it")
        rows.append([f"{number} {place}", " ".join(cards), time, "; ".join(remarks)])
    yield from table_lines(rows)


def clock(seconds: float) -> str:
    """Minutes and seconds, or under a minute seconds with tenths."""
    if round(seconds, 1) < 60:
        return f"{seconds:.1f} s"
    return "{}:{:02}".format(*divmod(round(seconds), 60))


def _changes(old: Deal, new: Deal) -> str:
    """Which cards to move to make one deal of another."""
    names = ["max", "min", *(f"cache {number}" for number in range(1, len(old.caches) + 1))]
    moved = [
        f"{card} to {name}"
        for name, before, after in zip(names, old.piles, new.piles, strict=True)
        for card in after
        if card not in before
    ]
    return f"Move {', '.join(moved)}" if moved else "The deal is fair as it is"
