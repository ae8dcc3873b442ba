"""One record for each variant, at the foot of its module. ``variant.py`` explains the fields."""
