"""Changes some items of a written list, and leaves its other lines and comments as they are.

tomlkit's own methods take a comment away from the other items of its line, and put a comma after
a comment.
"""

import re
from collections.abc import Sequence

import tomlkit
from tomlkit.items import Array

_GAP = re.compile(r"(?:[\s,]|#.*)*")  # all that can stand between two items
_COMMA = re.compile(r"(#.*)|,")  # a comment is matched whole, so that its commas are passed over


class ListText:
    """The text of a list, as its items and the gaps round them. The gaps hold the comments.

    >>> written = ListText(tomlkit.array('["a", "b"]'))
    >>> written.splice(1, 2, ['"c"', '"d"'])
    >>> print(written)
    ["a", "c", "d"]
    """

    def __init__(self, array: Array) -> None:
        self._items = [tomlkit.item(item).as_string() for item in array]
        self._gaps: list[str] = []  # one before each item and one after the last, without commas
        rest = array.as_string()[1:-1]
        for item in [*self._items, ""]:
            gap = next(_GAP.finditer(rest))[0]
            self._gaps.append(_COMMA.sub(r"\1", gap))
            rest = rest[len(gap) + len(item) :]
        self._ends_in_comma = gap != self._gaps[-1] or (not self._items and "\n" in gap)

    def __str__(self) -> str:
        items = [f"{item}," for item in self._items]
        if not self._ends_in_comma:
            items[-1:] = self._items[-1:]
        return f"[{''.join(map(str.__add__, self._gaps, [*items, '']))}]"

    def splice(self, start: int, end: int, items: Sequence[str]) -> None:
        """Replaces the items from `start` up to `end`. New ones take their places, if they can."""
        replaced = min(end - start, len(items))
        self._items[start : start + replaced] = items[:replaced]
        for at in reversed(range(start + replaced, end)):
            self._remove(at)
        for at, item in enumerate(items[replaced:], start + replaced):
            self._insert(at, item)

    def _remove(self, at: int) -> None:
        """An item that has a line to itself takes that line with it, and so its own comment."""
        before, after = self._gaps[at : at + 2]
        if "\n" in before and "\n" in after:
            gap = before[: before.rindex("\n")] + after[after.index("\n") :]
        elif "\n" in after or at + 1 == len(self._items):
            gap = before.rstrip(" ") + after
        else:
            gap = before
        self._gaps[at : at + 2] = [gap]
        del self._items[at]

    def _insert(self, at: int, item: str) -> None:
        """Where the list breaks its line, an item gets its own line, indented as others are."""
        gap = self._gaps[at]
        if "\n" in gap:
            starts = (one for one in self._gaps[:-1] if "\n" in one)
            indent = next(starts, "  ").rpartition("\n")[2]
            # A comment above the first item heads the list. Any other heads the items below it.
            cut = gap.index("\n") if at else gap.rindex("\n")
            gaps = [f"{gap[:cut]}\n{indent}", gap[cut:]]
        else:
            gaps = [" ", gap] if at else [gap, " " if self._items else gap]
        self._gaps[at : at + 1] = gaps
        self._items.insert(at, item)
