"""CityPoker's twenty cards, as people type them."""

import re
import unicodedata
from collections.abc import Iterable

RANKS, SUITS = "TJQKA", "cdhs"
DECK = tuple(rank + suit for rank in RANKS for suit in SUITS)
"""A card is its name, such as "Th". Its place here is its number."""

Cards = tuple[str, ...]

_SYMBOLS = str.maketrans("♣♧♦♢♥♡♠♤", "ccddhhss", "\ufe0e\ufe0f\u200b")
_CARD = r"(10|[tjqka]) ?([cdhs])"


def parse_cards(text: str) -> Cards:
    """The cards in a text. Raises ValueError, naming each word that is no card.

    >>> parse_cards("Jc 10H, a♠")
    ('Jc', 'Th', 'As')
    """
    words = re.sub(r"[\s,;]+", " ", unicodedata.normalize("NFKC", text).translate(_SYMBOLS))
    cards: list[str] = []
    wrong = []
    for found in re.finditer(rf"((?:{_CARD})+)(?!\S)|\S+", words, re.IGNORECASE):
        if found[1] is None:
            wrong.append(f'"{found[0][:20]}"')
        for rank, suit in re.findall(_CARD, (found[1] or "").lower()):
            cards.append(rank.replace("10", "t").upper() + suit)
    if wrong:
        verb = "is not a card" if len(wrong) == 1 else "are not cards"
        advice = "write A, K, Q, J or 10, then c, d, h or s, such as Qh"
        raise ValueError(f"holds {', '.join(wrong[:5])}, which {verb}; {advice}")
    return tuple(cards)


def in_order(cards: Iterable[str]) -> Cards:
    """Some cards, highest first."""
    return tuple(sorted(cards, key=DECK.index, reverse=True))
