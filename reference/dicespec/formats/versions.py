"""The version of records and saved states."""

from dicespec.core.checks import whole
from dicespec.core.errors import InputError
from dicespec.engine.text import slug

FORMAT = 1


def check_format(document: object) -> None:
    """Refuse a newer format first: its other keys may be unknown here, and are not the cause."""
    fields = document if isinstance(document, dict) else {}
    for key, value in fields.items():
        if slug(key, "a key") == "format" and whole(value, "'format'", 1) > FORMAT:
            raise InputError(
                f"format {value} is newer than this dicespec, which reads format {FORMAT}; "
                "upgrade dicespec"
            )
