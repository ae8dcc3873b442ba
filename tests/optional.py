"""Tests that need what not every machine has."""

import os
from importlib.util import find_spec

import pytest


def require(present, what):
    """Skip a test or a module with the reason. CI must run everything, so there it fails."""
    if present:
        return
    if os.environ.get("CI"):
        pytest.fail(f"{what} is missing, and CI is set")
    pytest.skip(f"{what} is missing", allow_module_level=True)


def needs_openspiel():
    require(find_spec("pyspiel"), "OpenSpiel (pip install open_spiel)")
