"""The one error that users see."""

from os import PathLike


class MapError(ValueError):
    """Bad input. Each line of the message names the file, the key and the way out."""

    def __init__(self, path: str | PathLike[str], *problems: str) -> None:
        super().__init__(path, *problems)
        self.path = path
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(f"{self.path}: {problem}" for problem in self.problems)
