"""Nodes and links from the CSV files under [csv]. They bring no floor, so go with any source."""
