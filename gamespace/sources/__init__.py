"""Turns what a map file names under [source] into floor."""

from gamespace.mapfile.read import Document
from gamespace.sources.image import read_image
from gamespace.sources.level import Level
from gamespace.sources.plan import Plan


def open_source(document: Document) -> Level:
    return Plan(document.file, read_image(document))
