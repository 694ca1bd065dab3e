"""Reads a CSV table of travel times, which stands in for a map in the games."""

import csv
import math
from pathlib import Path

import numpy as np

from gamespace.arrays import Floats


def read_matrix(path: Path) -> tuple[list[str], Floats]:
    """The places, and the time from each (row) to each (column). An empty cell is no way."""
    header, *rows = csv.reader(path.read_text(encoding="utf-8-sig").splitlines())
    return header[1:], np.array([[float(cell or math.inf) for cell in row[1:]] for row in rows])
