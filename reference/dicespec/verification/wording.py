"""Put the values that a check compared into words."""

from collections.abc import Mapping
from itertools import groupby

from dicespec.core.game import Phase
from dicespec.las_vegas.dice import Bet, Die, Kind

_LONG = 7


def spoken(value: object) -> str:
    """Write a value as a player would read it."""
    match value:
        case Bet(colour, die):
            return f"{die} of {colour if die.kind.colour is not None else f'seat {colour}'}"
        case Kind() | Die():
            return value.name if isinstance(value, Kind) else str(value)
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
