"""A game at the terminal: who sits where, the game so far, the talk, and the saved record."""
