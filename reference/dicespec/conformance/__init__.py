"""Both ends of the protocol: the reference as a server, and a checker for other programs."""

from importlib import import_module
from typing import TYPE_CHECKING

from dicespec.conformance.server import Server

if TYPE_CHECKING:
    from dicespec.conformance.checker import check
    from dicespec.conformance.logs.checker import check_log
    from dicespec.conformance.report import Failure, Report

__all__ = ["Failure", "Report", "Server", "check", "check_log"]


def __getattr__(name: str) -> object:
    # The checker loads on demand, so that `dicespec serve` starts quickly.
    if name in __all__:
        module = "logs.checker" if name == "check_log" else "checker"
        return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
