"""Games that judge a map in play. They need only its travel times: a `Board`."""
