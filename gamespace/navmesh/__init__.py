"""Exact walks and distance fields on triangles. Knows no teams, tags or files."""
