"""Put the values that a check compared into words."""

from collections.abc import Mapping
from functools import singledispatch
from itertools import groupby

from dicespec.core.game import Phase

_LONG = 7


@singledispatch
def spoken(value: object) -> str:
    """Write a value as a player would read it. A kit registers the words for its own pieces."""
    match value:
        case type() if issubclass(value, Phase):
            return f'"{value.awaits}"'
        case Mapping():
            return spoken([f"{spoken(key)}: {spoken(item)}" for key, item in value.items()])
        case list() | tuple():
            items = [spoken(item) for item in value]
            if len(items) > _LONG:
                runs = [(item, len(list(run))) for item, run in groupby(items)]
                items = [item if count == 1 else f"{count} of {item}" for item, count in runs]
            return f"[{', '.join(items)}]"
    return "none" if value is None else str(value)
