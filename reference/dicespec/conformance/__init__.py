"""Both ends of the protocol: the reference as a server, and a checker for other programs."""

from dicespec.conformance.checker import check
from dicespec.conformance.logs.checker import check_log
from dicespec.conformance.report import Failure, Report
from dicespec.conformance.server import Server

__all__ = ["Failure", "Report", "Server", "check", "check_log"]
