"""Both ends of the protocol: the reference as a server, and a checker for other programs."""

from importlib import import_module
from typing import TYPE_CHECKING

from dicespec.conformance.server import Server

if TYPE_CHECKING:
    from dicespec.conformance.checker import check
    from dicespec.conformance.report import Failure, Report

__all__ = ["Failure", "Report", "Server", "check"]


def __getattr__(name: str) -> object:
    # The checker loads on demand, so that `dicespec serve` starts quickly.
    if name in __all__:
        return getattr(import_module(f"{__name__}.checker"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
