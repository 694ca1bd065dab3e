"""Takes the screenshots of docs/godot.md in the real editor. Needs xvfb-run.

GODOT=$(.ci/install-godot) python scripts/run.py python -m scripts.draw_godot
"""

import os
import tempfile
from pathlib import Path

from PIL import Image

from tests.support.engine import ARENA, Project

PICTURES = Path(__file__).resolve().parent.parent / "docs" / "images" / "godot"


def main() -> None:
    PICTURES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        project = Project(os.environ.get("GODOT", "godot"), Path(folder), copy_of=ARENA)
        project.editor("screenshots", screen=True, path=[project.command.parent], folder=folder)
        for path in Path(folder).glob("*.png"):
            with Image.open(path) as image:
                small = image.convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=2)
                small.save(PICTURES / path.name, optimize=True)


if __name__ == "__main__":
    main()
