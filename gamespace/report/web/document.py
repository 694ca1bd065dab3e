"""Joins the viewer's files and some data into one page that needs nothing else."""

import base64
import hashlib
import html
import json
import re
from collections.abc import Sequence
from pathlib import Path
from string import Template

from gamespace.report import palette
from gamespace.report.files import MARK
from gamespace.report.web.encoder import Data
from gamespace.report.web.layers import buttons

HERE = Path(__file__).parent

# The scripts share one scope, in this order.
_VIEWER = ("dom", "symbols", "labels", "paint", "board", "key", "verdicts", "viewer")
_COLOURS = {
    "wall": palette.WALL,
    "floor": palette.FLOOR,
    "low_floor": palette.LOW_FLOOR,
    "other_storey": palette.OTHER_STOREY,
    "ink": palette.INK,
    "faint": palette.FAINT,
    "resource": palette.RESOURCE,
    "fault": palette.FAULT,
    "neutral_cell": palette.NEUTRAL_CELL,
    **palette.STATUS,
}


def document(title: str, data: Data, own: Sequence[Path], *, is_served: bool = False) -> str:
    """A page of HTML with the viewer, its `data`, and its `own` scripts and styles.

    Only a page that `is_served` may call its server.
    """
    files = [HERE / "viewer/viewer.css", *(HERE / f"viewer/{name}.js" for name in _VIEWER), *own]

    def joined(suffix: str) -> str:
        return "\n".join(_read(file) for file in files if file.suffix == suffix)

    leaflet = re.sub(r"//# sourceMappingURL=.*", "", _read(HERE / "leaflet/leaflet.js"))
    script = f'{leaflet}\n(() => {{\n"use strict";\n{joined(".js")}}})();\n'
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    sources = "img-src data: 'self'; connect-src 'self'" if is_served else "img-src data:"
    variables = "".join(f"--{name}: {colour}; " for name, colour in _COLOURS.items())
    plain = json.dumps({"layers": buttons()} | data, separators=(",", ":"), allow_nan=False)
    return Template(_read(HERE / "viewer/page.html")).substitute(
        mark=MARK,
        licence=_read(HERE / "leaflet/LICENSE"),
        policy=f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; "
        + sources,
        title=html.escape(title),
        style=f"{_read(HERE / 'leaflet/leaflet.css')}\n:root {{ {variables}}}\n{joined('.css')}",
        data=plain.replace("<", "\\u003c"),
        script=script,
    )


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8")
