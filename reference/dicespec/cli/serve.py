"""``dicespec serve``."""

import sys
from contextlib import suppress

from dicespec.conformance.server import serve


def command() -> None:
    """Run the reference as an implementation of the protocol.

    It reads one JSON request a line on standard input, and writes one JSON reply a line.
    """
    with suppress(BrokenPipeError):  # A client that has gone needs no more replies.
        serve(sys.stdin.buffer, sys.stdout.buffer)
