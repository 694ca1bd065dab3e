"""Results as words and data: for a terminal, as JSON, and in the formats that CI reads."""
