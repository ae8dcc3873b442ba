"""What the tools that play many games share: set-ups, games, a tally, a shrinker and workers."""
