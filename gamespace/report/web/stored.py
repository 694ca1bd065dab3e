"""What a page that works offline holds of each case, for viewer/report.js to show."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from gamespace.checks.framework.result import Result
from gamespace.model.case import Case
from gamespace.progress import announce
from gamespace.report.layers.registry import layer_names
from gamespace.report.web import layers
from gamespace.report.web.encoder import Data
from gamespace.report.web.scene import scene


class StoredCases:
    """Each case's scene, layers and checks' drawings. A part that several have is stored once."""

    def __init__(self) -> None:
        self._cases: list[Data] = []
        self._parts: dict[str, int] = {}

    def add(
        self,
        name: Data,
        case: Case,
        results: Iterable[Result],
        own_layers: Data | None = None,
        areas: Sequence[Data] = (),
    ) -> None:
        """Stores a case under the viewer's `name` for it. Its `areas` show with every layer."""
        announce("Drawing")
        drawn = {one: layers.layer(case, one) for one in layer_names(case)} | (own_layers or {})
        causes = {one.id: layers.cause(case, one) for one in results if one.status != "skipped"}
        parts: dict[str, Data] = {
            "scene": scene(case) | {"areas": areas},
            "layers": drawn,
            "causes": causes,
        }
        self._cases.append({"case": name} | {kind: self._indexed(parts[kind]) for kind in parts})

    def data(self) -> Data:
        return {"cases": self._cases, "parts": [json.loads(part) for part in self._parts]}

    def _indexed(self, parts: dict[str, Any]) -> dict[str, int]:
        return {
            name: self._parts.setdefault(json.dumps(part), len(self._parts))
            for name, part in parts.items()
        }
