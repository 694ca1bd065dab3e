"""A relay race for a person, a program and a browser."""
