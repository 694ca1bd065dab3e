"""Loads a map, and joins its model to the checks."""

from collections.abc import Iterable
from os import PathLike
from typing import Any

from gamespace.mapfile.read import Document, read
from gamespace.mapfile.scenes import crediting
from gamespace.mapfile.variants import in_variant
from gamespace.memory import Memory
from gamespace.model.ground import Ground
from gamespace.model.space import Space
from gamespace.principles import verdicts
from gamespace.principles.registry import all_settings
from gamespace.principles.result import Result
from gamespace.sources import open_source, read_scene


class Gamespace(Space):
    """A map, ready for questions. Each stage of the work is done when first needed."""

    def __init__(
        self,
        document: Document,
        variant_name: str | None = None,
        *,
        previous: "Gamespace | None" = None,
    ) -> None:
        """`previous` is the map before an edit. All its work that the edit leaves valid is kept."""
        self._floor_inputs: tuple[object, ...] = _floor_inputs(document)
        if previous and not (
            previous._floor_inputs == self._floor_inputs and previous.ground.suits(document.file)
        ):
            previous = None
        with crediting(document.credits), document.rows.naming():
            level = previous.ground.level if previous else open_source(document)
            super().__init__(
                Ground(document, level, Memory(previous.ground.memory if previous else None))
            )
        self.variant_name, self.variants = variant_name, list(document.file.variants)
        self._variants: dict[str, Gamespace] = {}
        self._previous_variants: dict[str, Gamespace] = dict(previous._variants) if previous else {}

    def variant(self, name: str | None) -> "Gamespace":
        """The map with one of its named changes. For None, the map as it is."""
        if name is None:
            return self
        if self._known(name, "a variant", self.variants) not in self._variants:
            document, previous = (
                self.ground.document.variants[name],
                self._previous_variants.pop(name, self),
            )
            with in_variant(name):
                self._variants[name] = Gamespace(document, name, previous=previous)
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


def _floor_inputs(document: Document) -> tuple[object, ...]:
    """All that a map's floor is made from."""
    file, source = document.file, document.source_path
    saved = source.stat().st_mtime_ns if source.is_file() else None
    return file.source, file.surfaces, file.areas, file.movement, source, saved, document.scene


def read_map(path: str | PathLike[str]) -> Document:
    """A map's file, valid and with all that its scene adds."""
    return read(path, all_settings(), read_scene)


def load(path: str | PathLike[str]) -> Gamespace:
    """Reads a map file, a folder that holds gamespace.toml, or a Godot scene.

    Raises MapError on bad input.
    """
    return Gamespace(read_map(path))
