"""Ricochet, stated a second time so that the rules have something to disagree with."""
