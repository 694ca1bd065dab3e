"""Bad input as data, and the one error that users see."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from gamespace.phrases import coordinates, listed

KeyPath = tuple[str | int, ...]
"""The way to a value through a map file's tables and lists, such as ("nodes", "drake", "at")."""


def spelled(key: Sequence[str | int]) -> str:
    """A key as it is typed.

    >>> spelled(("nodes", "north camp", "at")), spelled(("links", 2, "to"))
    ('nodes."north camp".at', 'links[2].to')
    """
    text = ""
    for part in key:
        if isinstance(part, int):
            text += f"[{part}]"
        else:
            bare = re.fullmatch(r"[\w-]+", part)
            text += "." + (part if bare else json.dumps(part, ensure_ascii=False))
    return text.removeprefix(".")


@dataclass(frozen=True)
class Cells:
    """A place in a CSV file: the whole file, one row, or some cells of a row."""

    file: str  # as the map file names it
    line: int = 0  # from 1; 0 is the whole file
    columns: tuple[str, ...] = ()  # their titles

    def __str__(self) -> str:
        if not self.line:
            return self.file
        plural = "s" if len(self.columns) > 1 else ""
        columns = f", column{plural} {listed(self.columns)}" if self.columns else ""
        return f"{self.file}, line {self.line}{columns}"


def _in_map_file(point: Sequence[float]) -> str:
    """A point for an object whose editor is not known, as that of a model is not."""
    return f"{coordinates(point)} in the map file's coordinates"


@dataclass(frozen=True)
class TextMark:
    """How to find an object in a level's text: on the line where a regular expression's match ends.

    JSON and XML parsers give no lines, so the few that are needed are searched for later.
    """

    path: Path
    regex: str


@dataclass(frozen=True)
class SceneObject:
    """An object in a level editor's file, such as a node of a Godot scene."""

    file: str
    name: str  # as messages show it
    path: str | None = None  # by which the level editor can select it
    kind: str = "node"  # the level editor's word for it
    id: int = 0  # which Tiled shows beside an object's name
    # Puts a point of the map file as the level editor would show it for this object, in words.
    in_editor: Callable[[Sequence[float]], str] = field(
        default=_in_map_file, compare=False, repr=False
    )
    mark: TextMark | None = field(default=None, compare=False, repr=False)
    role: str | None = field(default=None, compare=False)  # the pattern that made it a node

    def __str__(self) -> str:
        number = f" (ID {self.id})" if self.id else ""
        return f'the {self.kind} "{self.name}"{number} in {self.file}'


Origin = Cells | SceneObject
"""Where a value comes from, if it was not typed in the map file."""


@dataclass(frozen=True)
class Problem:
    """One thing that is wrong with the input. `str` puts it into words.

    >>> print(Problem("must be at least 0", ("nodes", "gold", "value"), value="-1"))
    nodes.gold.value = -1 must be at least 0
    >>> print(Problem("is empty", origin=Cells("nodes.csv", 3, ("name",)), variant="late"))
    with variants.late: nodes.csv, line 3, column name: is empty
    """

    message: str  # what is wrong and the way out, in words that follow the key
    key: KeyPath = ()
    value: str | None = None  # the key's value, as it would be typed
    is_sentence: bool = False  # whether the message has a subject of its own, and follows a colon
    origin: Origin | None = None
    variant: str | None = None  # the variant in which it arises
    line: int | None = None  # of the map file, for a problem that has no key
    unknown_name: str | None = None  # the name that refers to nothing, if that is the problem

    def __str__(self) -> str:
        key = self.key
        if isinstance(self.origin, Cells) and key[:1] == ("links",) and key[2:]:
            # A link's number means nothing to somebody who looks at its row.
            key = () if self.is_sentence else key[2:]
        subject = " = ".join(filter(None, [spelled(key), self.value]))
        text = (": " if self.is_sentence else " ").join(filter(None, [subject, self.message]))
        if isinstance(self.origin, Cells):
            text = f"{self.origin}: {text}"
        elif self.origin:
            text = f"{text} (from {self.origin})"
        return f"with {spelled(('variants', self.variant))}: {text}" if self.variant else text


class MapError(ValueError):
    """Bad input. Each line of the message names the file, the key and the way out."""

    def __init__(self, path: str | PathLike[str], *problems: Problem | str) -> None:
        """Plain text stands for a problem that has no key."""
        super().__init__(path, *problems)
        self.path = path
        self.details = tuple(Problem(one) if isinstance(one, str) else one for one in problems)

    @property
    def problems(self) -> tuple[str, ...]:
        """Each of the `details` in words."""
        return tuple(map(str, self.details))

    def __str__(self) -> str:
        return "\n".join(f"{self.path}: {problem}" for problem in self.details)


@contextmanager
def amending(amend: Callable[[Problem], Problem]) -> Iterator[None]:
    """Adds what the caller knows to each problem of a MapError that is raised in the block."""
    try:
        yield
    except MapError as error:
        raise MapError(error.path, *map(amend, error.details)) from None
