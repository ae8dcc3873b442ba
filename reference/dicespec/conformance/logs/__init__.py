"""Judge the log of a program that rolls and deals for itself."""
