"""The relay race: actors fetch ingredients for a salad, two at a time, and the first done wins."""
