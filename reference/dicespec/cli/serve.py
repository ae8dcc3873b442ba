"""``dicespec serve``."""

import sys
from contextlib import suppress

from dicespec.conformance.server import serve


def command() -> None:
    """Run the reference as an implementation of the protocol.

    Each line of standard input is a JSON request, and gets a line of JSON in reply.
    """
    with suppress(BrokenPipeError):  # A client that has gone needs no more replies.
        serve(sys.stdin.buffer, sys.stdout.buffer)
