"""Pig's kit. The parts that it leaves out keep their defaults."""
