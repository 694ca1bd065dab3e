"""The paths from front to front, and how the teams compare in them."""
