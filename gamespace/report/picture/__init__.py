"""A map and its verdicts as a PNG or SVG picture, drawn with matplotlib."""
