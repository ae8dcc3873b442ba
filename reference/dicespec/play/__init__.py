"""Bots, simulation and pictures."""
