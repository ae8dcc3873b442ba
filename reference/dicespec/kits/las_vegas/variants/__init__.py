"""One module for each variant. Its classes extend the base game's classes of the same names."""
