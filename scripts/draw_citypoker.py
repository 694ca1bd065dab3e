"""Draw the manual's picture of a CityPoker match: `python scripts/draw_citypoker.py`."""

from pathlib import Path

from gamespace.games import Board, Opponent, poker_match
from gamespace.games.poker.picture import match_picture
from gamespace.report import files

ROOT = Path(__file__).resolve().parent.parent
TOWN = ROOT / "maps" / "city_poker"

if __name__ == "__main__":
    town, sides = Board(TOWN), (Opponent("hares"), Opponent("owls"))
    match = poker_match(TOWN / "two_pairs.toml", town, *sides, records=TOWN / "past_games.csv")
    files.write(ROOT / "docs/images/games/citypoker.png", match_picture(town, match, "png"))
