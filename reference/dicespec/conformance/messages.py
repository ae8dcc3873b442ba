"""Requests and replies: one JSON object a line."""

import json
from collections.abc import Callable

from dicespec.core.errors import InputError
from dicespec.engine.protocol import Message

Responder = Callable[[Message], Message]
"""An implementation in this process: a function from a request to its reply."""

LONGEST_LINE = 1 << 20


def encode(message: Message) -> bytes:
    """Write a message as one line."""
    return json.dumps(message).encode() + b"\n"


def decode(line: bytes) -> Message:
    """Read one line, or say why it holds no message."""
    try:
        message = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"the line is not JSON: {error}") from None
    if not isinstance(message, dict):
        raise InputError("the line is not a JSON object")
    return message
