"""A map and its verdicts as one web page that opens offline."""

import json
from collections.abc import Sequence
from typing import Any

from gamespace.model.case import Case
from gamespace.progress import announce
from gamespace.report.layers.registry import layer_names, require_known
from gamespace.report.outcome import Outcome
from gamespace.report.web import cases, layers
from gamespace.report.web.document import HERE, document
from gamespace.report.web.scene import scene
from gamespace.report.web.verdict import verdict


def page(case: Case, show: Sequence[str] = ()) -> bytes:
    """Every case of the map. It opens on the case's own profile, and on what is in `show`."""
    require_known(case, show)
    parts: dict[str, int] = {}

    def stored(part: Any) -> int:
        """Cases have much in common, so each part is stored once."""
        return parts.setdefault(json.dumps(part), len(parts))

    outcome, listed = Outcome.even_if_unfinished(case), []
    for chosen in cases.cases(case.map.document):
        one = cases.in_case(case, chosen)
        results = [result for result in outcome.results if cases.case_of(result, case) == chosen]
        announce("Drawing")
        ran = [result for result in results if result.status != "skipped"]
        whole = scene(one)
        listed.append(
            {
                "case": chosen,
                "scene": {key: stored(part) for key, part in whole.items()},
                "layers": {name: stored(layers.layer(one, name)) for name in layer_names(one)},
                "causes": {result.id: stored(layers.cause(one, result)) for result in ran},
            }
        )
    title = f"{case.map.name} ({case.map.variant_name})" if case.map.variant_name else case.map.name
    data = {
        "name": title,
        "movement": case.movement,
        "show": list(show),
        "verdict": verdict(outcome, case),
        "cases": listed,
        "parts": [json.loads(part) for part in parts],
    }
    return document(title, data, [HERE / "viewer/report.js"]).encode()
