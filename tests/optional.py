"""Tests that need what not every machine has."""

import os

import pytest


def require(present, what):
    """Skip a test or a module with the reason. CI must run everything, so there it fails."""
    if present:
        return
    if os.environ.get("CI"):
        pytest.fail(f"{what} is missing, and CI is set")
    pytest.skip(f"{what} is missing", allow_module_level=True)
