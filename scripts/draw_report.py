"""Takes the manual's screenshots of the report and the editor. Needs Chromium.

python scripts/run.py python -m scripts.draw_report
"""

import shutil
import tempfile
from pathlib import Path

import gamespace
from gamespace.report.web.page import page
from scripts.draw_manual import ROOT, save
from tests.support.browser import Windows, chromium, serving

TWIN_RIVERS = ROOT / "maps" / "twin_rivers"


def report(windows: Windows, folder: Path) -> bytes:
    file = folder / "report.html"
    file.write_bytes(page(gamespace.load(TWIN_RIVERS / "unfair.toml").case))
    with windows.tab(file.as_uri(), viewport={"width": 1240, "height": 600}) as tab:
        return tab.page.screenshot()


def editor(windows: Windows, folder: Path) -> bytes:
    """Red's mine is dragged towards its base, and the first repair is previewed."""
    with (
        serving(shutil.copytree(TWIN_RIVERS, folder / "twin_rivers")) as server,
        windows.tab(server.address, viewport={"width": 1240, "height": 680}) as tab,
    ):
        tab.keys("c")  # which loads the image, whose edges are known
        tab.page.locator(".leaflet-image-layer").wait_for()
        tab.pin((0, 0, 120, 80), ".leaflet-image-layer")
        tab.keys("v")
        tab.drag((108, 67), (101, 59))
        tab.press("Repair or accept…")
        tab.press("Find a repair")
        tab.page.locator(".repair").first.wait_for()
        tab.settle()
        tab.page.mouse.move(0, 0)
        return tab.page.screenshot(animations="disabled")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        windows = Windows(browser)
        for draw in (report, editor):
            save(ROOT / "docs" / "images" / f"{draw.__name__}.png", draw(windows, Path(folder)))


if __name__ == "__main__":
    main()
