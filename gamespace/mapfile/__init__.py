"""gamespace.toml, read into a validated model."""
