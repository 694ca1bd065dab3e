"""The patterns by which a map file picks objects, layers and materials."""

import re
from fnmatch import translate


def wildcard(pattern: str) -> re.Pattern[str]:
    """A pattern whose `match` takes * for any text and ? for one letter, and ignores case.

    >>> [bool(wildcard("spawn?[*").match(name)) for name in ("Spawn1[red]", "Spawn[red]")]
    [True, False]
    """
    return re.compile(translate(pattern.replace("[", "[[]")), re.IGNORECASE)
