"""Loads a map, and joins its model to the checks."""

from collections.abc import Iterable
from os import PathLike
from typing import Any

from gamespace.mapfile.read import Document, read
from gamespace.mapfile.scenes import crediting
from gamespace.mapfile.variants import in_variant
from gamespace.model.ground import Ground
from gamespace.model.space import Space
from gamespace.principles import verdicts
from gamespace.principles.registry import all_settings
from gamespace.principles.result import Result
from gamespace.sources import open_source
from gamespace.sources.godot.scene import GodotScene


class Gamespace(Space):
    """A map, ready for questions. Each stage of the work is done when first needed."""

    def __init__(self, document: Document, variant_name: str | None = None) -> None:
        with crediting(document.credits):
            super().__init__(Ground(document, open_source(document)))
        self.variant_name, self.variants = variant_name, list(document.file.variants)
        self._variants: dict[str, Gamespace] = {}

    def variant(self, name: str | None) -> "Gamespace":
        """The map with one of its named changes. For None, the map as it is."""
        if name is None:
            return self
        if self._known(name, "a variant", self.variants) not in self._variants:
            with in_variant(name):
                self._variants[name] = Gamespace(self.ground.document.variants[name], name)
        return self._variants[name].using(self.movement, self.matchup)

    def check(
        self,
        check_id: str,
        movement: str | None = None,
        *,
        variant: str | None = None,
        matchup: Iterable[str] | None = None,
        **settings: Any,
    ) -> Result:
        """Runs one check. `settings` override those in the map file.

        On a map that lists matchups, the worst one's result is returned unless one is named.
        """
        cases = self.variant(variant).using(movement, matchup).matchups()
        return verdicts.worst(verdicts.run(case, check_id, settings) for case in cases)

    def check_all(
        self, only: Iterable[str] = (), movements: Iterable[str] = (), variants: Iterable[str] = ()
    ) -> list[Result]:
        """Runs every check on every profile, variant and matchup, or only those named."""
        names: list[str | None] = [*dict.fromkeys(variants)] or [None, *self.variants]
        cases = [
            case
            for name in names
            for movement in dict.fromkeys(movements) or self.movements
            for case in self.variant(name).using(movement).matchups()
        ]
        return verdicts.run_all(cases, only)


def read_map(path: str | PathLike[str]) -> Document:
    """A map's file, valid and with all that its scene adds."""
    return read(path, all_settings(), GodotScene)


def load(path: str | PathLike[str]) -> Gamespace:
    """Reads a map file, a folder that holds gamespace.toml, or a Godot scene.

    Raises MapError on bad input.
    """
    return Gamespace(read_map(path))
