"""A game at the terminal: who sits where, the game so far, the prompts, and the saved record."""
