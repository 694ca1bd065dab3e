"""Takes the screenshot of the report in the README. Needs Chromium.

python scripts/run.py python -m scripts.draw_report
"""

import tempfile
from pathlib import Path

import gamespace
from gamespace.report.web.page import page
from scripts.draw_manual import ROOT, save
from tests.support.browser import Tab, chromium


def main() -> None:
    space = gamespace.load(ROOT / "maps" / "twin_rivers" / "unfair.toml")
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        file = Path(folder) / "report.html"
        file.write_bytes(page(space.case))
        tab = Tab(browser, file.as_uri(), viewport={"width": 1240, "height": 600})
        save(ROOT / "docs" / "images" / "report.png", tab.page.screenshot())


if __name__ == "__main__":
    main()
