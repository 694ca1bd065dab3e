"""Small pieces of English that messages share: lists, numbers, points and suggestions."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterable
from difflib import get_close_matches
from math import isfinite
from pathlib import Path


def suggest(word: str, known: Iterable[str]) -> str:
    """What to say after an unknown word: the nearest known one, or else the choices."""
    by_folded = {name.casefold(): name for name in known}
    # Part of a name, such as "access", is nearest to a name that has such a part.
    parts = {part: name for name in reversed(by_folded) for part in name.split("_") if part}
    close = get_close_matches(word.casefold(), by_folded, n=1, cutoff=0.75)
    close += [parts[part] for part in get_close_matches(word.casefold(), parts, n=1, cutoff=0.85)]
    if close := close or get_close_matches(word.casefold(), by_folded, n=1):
        return f'did you mean "{by_folded[close[0]]}"?'
    if not by_folded:
        return "there are none"
    return f"choose from {listed(by_folded.values(), 'or', most=12)}"


def name_parts(name: str) -> list[str]:
    """The words and numbers that a name is made of, in lower case.

    >>> name_parts("CTF_redFlag2")
    ['ctf', 'red', 'flag', '2']
    """
    return [part.lower() for part in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", name)]


def listed(words: Iterable[str], joiner: str = "and", most: int = 6) -> str:
    """Words as a phrase: "a, b and c", or "a, b and 7 more"."""
    items = list(words)
    if len(items) > most:
        items[most - 1 :] = [f"{len(items) - most + 1} more"]
    return f"{', '.join(items[:-1])} {joiner} {items[-1]}" if len(items) > 1 else "".join(items)


def number(value: float) -> str:
    """A number as a designer would type it: four figures, and never fewer than its whole part."""
    return f"{value:.0f}" if 1000 <= abs(value) < 1e15 else f"{value + 0.0:.4g}"


def coordinates(point: Iterable[float]) -> str:
    """A point as it stands in a map file."""
    values = list(point)
    noise = 1e-9 * max((abs(value) for value in values if isfinite(value)), default=0)
    return f"[{', '.join(number(0 if abs(value) <= noise else value) for value in values)}]"


def percent(share: float) -> str:
    """A share to one decimal, or to two under 2%, where tolerances are decided.

    >>> percent(0.0712), percent(0.01234)
    ('7.1%', '1.23%')
    """
    text = f"{share * 100:.{2 if share < 0.02 else 1}f}".rstrip("0").rstrip(".")
    return "under 0.01%" if share and text == "0" else f"{text}%"


def counted(count: int, noun: str) -> str:
    """A count and its noun.

    >>> counted(1, "cause"), counted(3, "cause")
    ('1 cause', '3 causes')
    """
    return f"{count} {noun}{'' if count == 1 else 's'}"


def as_argument(path: Path) -> str:
    """A path as it is typed in a shell."""
    text = f"./{path}" if str(path).startswith("-") else str(path)
    return subprocess.list2cmdline([text]) if os.name == "nt" else shlex.quote(text)
