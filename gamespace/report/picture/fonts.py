"""Finds the system's fonts for the letters that matplotlib's own lacks, such as Chinese ones."""

import logging
import re
from contextlib import suppress

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

# Few fonts for other scripts have a bold, and a designer can do nothing about that.
logging.getLogger(font_manager.__name__).addFilter(
    lambda record: "Failed to find font weight" not in record.getMessage()
)


def fallbacks(figure: Figure) -> list[str]:
    """The families to fall back on for a figure's text; none where its own font will do."""
    letters = {letter for text in figure.findobj(Text) for letter in text.get_text()}
    usual = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
    lacking = {ord(one) for one in letters if one.isprintable()} - usual.get_charmap().keys()
    if not lacking:
        return []
    # Matplotlib's own list is as old as its first run, so it may lack a font installed since.
    offers = []
    for file in font_manager.findSystemFonts():
        with suppress(RuntimeError, OSError):  # not a font that it can draw with
            font = FT2Font(file)
            # macOS has a font with a box for every letter.
            if font.scalable and not re.search("last ?resort", font.family_name, re.I):
                has = set(filter(font.get_char_index, lacking))
                is_plain = (
                    font.style_name in ("Regular", "Book") and "Serif" not in font.family_name
                )
                offers.append((-len(has), not is_plain, file, font.family_name, has))
    # The fonts with the most of the letters come first, and of those the plain ones.
    families = []
    for *_, file, family, has in sorted(offers):
        if has & lacking:
            font_manager.fontManager.addfont(file)
            families.append(family)
            lacking -= has
    return families
