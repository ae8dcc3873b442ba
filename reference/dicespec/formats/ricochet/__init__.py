"""Ricochet as text and data."""
