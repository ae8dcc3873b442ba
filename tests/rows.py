import pytest


def for_each(names, *rows):
    """Run a test for each row of a table. Texts may be huge, so ids show only their ends."""
    return pytest.mark.parametrize(names, rows, ids=_brief)


def _brief(value):
    return ascii(value[-30:]) if isinstance(value, str | bytes) else None
