"""An executable rulebook for the dice games Las Vegas and Ricochet."""

from types import ModuleType
from typing import TYPE_CHECKING

from dicespec.core.errors import BadHouseRule, InputError, RuleViolation
from dicespec.core.game import State as _State
from dicespec.core.house import HouseRule

if TYPE_CHECKING:
    from dicespec import las_vegas, ricochet

__all__ = ["BadHouseRule", "HouseRule", "InputError", "RuleViolation", "las_vegas", "ricochet"]
__version__ = "1.0.0"


def __getattr__(name: str) -> ModuleType:
    # The games load on demand, so that using one does not pay for the other.
    if name == "las_vegas":
        import dicespec.las_vegas as module  # noqa: PLC0415
    elif name == "ricochet":
        import dicespec.ricochet as module  # type: ignore[no-redef]  # noqa: PLC0415
    else:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return module


def _pictures() -> ModuleType:
    from dicespec.play import pictures  # noqa: PLC0415 (only a state that is drawn needs them)

    return pictures


_State._pictures = staticmethod(_pictures)
