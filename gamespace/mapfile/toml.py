"""Turns TOML text into tables, or says which line is wrong and how."""

import re
import tomllib
from pathlib import Path
from typing import Any

from gamespace.mapfile.disk import MEGABYTE, Unreadable, read_bytes

MOST_BYTES = 16 * MEGABYTE
MOST_NESTING = 100
"""Of tables in tables, and of anything else that a file nests."""

_TOO_DEEP = f"nests tables or lists more than {MOST_NESTING} deep, which is the limit"

# What a line that is not TOML may look like, and the way out. The first match counts.
_SLIPS = {
    r"[\u00a0\u2000-\u200b\u202f\u3000]": "retype its spaces, since one is not a plain space",
    r"^```": "delete this line",
    r"[\u2018\u2019\u201c\u201d]": 'use straight quotes, "like these"',
    r"\\": "write paths with / for \\",
    r"[{,]\s*#[0-9a-fA-F]{3,8}\s*=": 'put a colour in quotes: "#ff8000"',
    r"=\s*(True|False|TRUE|FALSE)\b": "write true and false in small letters",
    r"=\s*-?\d+,\d": "write a decimal with a point, and a list in [square brackets]",
    r"=\s*[\d.]+\s*%": "write 5% as 0.05",
    r"=\s*\[?\s*(?!true|false)[^\W\d]": 'put text in "quotes"',
    r'^(\[[^"\]]*|[^"=]*)(\w \w|[^\x00-\x7f])': 'put such a name in quotes: "north camp"',
    r"^(<{7}|={7}|>{7})": "finish the merge that left this mark",
}


def read_toml(path: Path) -> dict[str, Any]:
    """A file's tables. Raises Unreadable."""
    try:
        text = read_bytes(path, "map file", MOST_BYTES).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Unreadable("is not UTF-8 text; save it with the encoding UTF-8") from None
    return parse_toml(re.sub(r"\r\n?", "\n", text))


def parse_toml(text: str) -> dict[str, Any]:
    """A text's tables. Raises Unreadable."""
    # The parser's time grows as the square of a dotted key's length.
    if re.search(rf"(?m)^[ \t\[]*+(?:[\w-]++\.){{{MOST_NESTING + 1}}}", text):
        raise Unreadable(_TOO_DEEP)
    try:
        tables = tomllib.loads(text)
    except RecursionError:
        raise Unreadable(_TOO_DEEP) from None
    except ValueError as error:
        raise _syntax_error(str(error), text) from None
    if _depth(tables) > MOST_NESTING:
        raise Unreadable(_TOO_DEEP)
    return tables


def _depth(tables: dict[str, Any]) -> int:
    """How deeply tables and lists are nested."""
    depth = 0
    holders: list[Any] = [tables]
    while holders := [
        inner
        for holder in holders
        for inner in (holder.values() if isinstance(holder, dict) else holder)
        if isinstance(inner, dict | list)
    ]:
        depth += 1
    return depth


def _syntax_error(error: str, text: str) -> Unreadable:
    """The TOML parser's complaint, with the line that it means and the likely slip."""
    place = re.search(r"at line (\d+)", error)
    lines = text.rstrip().split("\n")
    number = min(int(place[1]), len(lines)) if place else len(lines)
    line = lines[number - 1].strip()
    slips = (advice for looks, advice in _SLIPS.items() if re.search(looks, line[:200]))
    is_repeated = re.search("overwrite|twice|Duplicate", error)
    advice = "a name may be used only once" if is_repeated else next(slips, None)
    shown = "".join(letter if letter.isprintable() else "?" for letter in line[:100])
    unreadable = Unreadable(
        f"is not valid TOML: {error}"
        + (f" in `{shown}`" if place or is_repeated else "")
        + (f"; {advice}" if advice else "")
    )
    unreadable.line = number
    return unreadable
