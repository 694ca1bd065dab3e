"""Draw the pictures of docs/geogames.md and docs/match.md: `python scripts/draw_geogames.py`."""

from draw_manual import ROOT, save

from gamespace.games import match, tictactoe
from gamespace.games.geogame.picture import chart, play_picture
from gamespace.games.similarity.picture import match_picture

PARK, IMAGES = ROOT / "maps" / "hedge_park", ROOT / "docs" / "images" / "games"

if __name__ == "__main__":
    sweep = tictactoe(PARK)
    save(IMAGES / "tictactoe_chart.png", chart(sweep, "png"))
    save(IMAGES / "tictactoe_play.png", play_picture(sweep, sweep.at(35, 1.1), "png"))
    save(IMAGES / "match.png", match_picture(match(PARK, PARK / "old_town.csv", tag="cell"), "png"))
