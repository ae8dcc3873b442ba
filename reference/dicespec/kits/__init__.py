"""All that the tools know of each game. ``dicespec.kit`` says how they find it."""
