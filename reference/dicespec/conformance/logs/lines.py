"""Read a log a line at a time, however it was saved. ``spec/logs.md`` has the format."""

import codecs
import json
from collections.abc import Iterator
from functools import partial
from io import IncrementalNewlineDecoder
from itertools import chain
from typing import IO, Any

from dicespec.conformance.messages import LONGEST_LINE, decode
from dicespec.core.errors import InputError
from dicespec.engine.protocol import Message

_CHUNK = 1 << 14


def messages(file: IO[Any]) -> Iterator[tuple[int, Message]]:
    """Yield each line that is not blank, with its number."""
    for number, line in enumerate(_lines(file), 1):
        if len(line) > LONGEST_LINE:
            raise InputError(f"line {number}: a line may take at most {LONGEST_LINE:,} characters")
        # Files that were joined end to end each bring their own byte-order mark.
        if text := line.lstrip("\ufeff").strip():
            try:
                yield number, decode(text.encode(errors="replace"))
            except InputError as error:
                raise InputError(f"line {number}: {_cause(line) or error}") from None


def _cause(line: str) -> str:
    if "\0" in line:
        return "the line holds NUL characters: UTF-16 added to UTF-8, a crash's padding, or no text"
    if not line.endswith("\n") and line.lstrip("\ufeff ").startswith("{"):
        return "the last line is cut off, or is not JSON; delete it to check the rest"
    if "\ufffd" in line:
        return "the line is not text in the encoding that the log begins in, or the log is not text"
    if line.strip() in {"{", "["}:
        return "a log has one whole JSON object on each line, with no list around them"
    return ""


def _lines(file: IO[Any]) -> Iterator[str]:
    """Yield each line with its end, and stop at one that is over the limit."""
    rest = ""
    for text in _texts(file):
        *whole, rest = (rest + text).split("\n")
        yield from (f"{line}\n" for line in whole)
        if len(rest) > LONGEST_LINE:
            break
    yield rest


def _texts(file: IO[Any]) -> Iterator[str]:
    first = file.read(_CHUNK)
    decoder = None
    if isinstance(first, bytes):
        decoder = codecs.getincrementaldecoder(json.detect_encoding(first))("replace")
    newlines = IncrementalNewlineDecoder(decoder, translate=True)
    yield from map(newlines.decode, chain([first], iter(partial(file.read, _CHUNK), first[:0])))
    yield newlines.decode(first[:0], final=True)
