"""The doors round bases and objectives: where they are, how wide, and how they can be sealed."""
