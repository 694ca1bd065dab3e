"""Loads a map, and joins its model to the checks."""

from collections.abc import Iterable
from os import PathLike
from typing import Any

from gamespace.mapfile.read import Document, read
from gamespace.model.ground import Ground
from gamespace.model.space import Space
from gamespace.principles import verdicts
from gamespace.principles.registry import all_settings
from gamespace.principles.result import Result
from gamespace.sources import open_source


class Gamespace(Space):
    """A map, ready for questions. Each stage of the work is done when first needed."""

    def __init__(self, document: Document) -> None:
        super().__init__(Ground(document, open_source(document)))

    def check(self, check_id: str, movement: str | None = None, **settings: Any) -> Result:
        """Runs one check. `settings` override those in the map file."""
        return verdicts.run(self.using(movement), check_id, settings)

    def check_all(self, only: Iterable[str] = (), movements: Iterable[str] = ()) -> list[Result]:
        """Runs every check for every profile, or the ones named, as `gamespace check` does."""
        return verdicts.run_all(self, only, movements)


def load(path: str | PathLike[str]) -> Gamespace:
    """Reads a map file, or a folder that holds gamespace.toml. Raises MapError on bad input."""
    return Gamespace(read(path, all_settings()))
