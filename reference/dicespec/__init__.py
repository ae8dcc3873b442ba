"""An executable rulebook for the dice games Las Vegas and Ricochet."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from dicespec.core.errors import InputError, RuleViolation

if TYPE_CHECKING:
    from dicespec import las_vegas, ricochet

__all__ = ["InputError", "RuleViolation", "las_vegas", "ricochet"]
__version__ = "1.0.0"


def __getattr__(name: str) -> ModuleType:
    # The games load on demand, so that using one does not pay for the other.
    if name in __all__:
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
