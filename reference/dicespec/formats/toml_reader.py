"""Read TOML, with what ``tomllib`` lacks: line numbers, bounded work, and causes in plain words."""

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from dicespec.core.checks import shown
from dicespec.core.errors import InputError
from dicespec.engine.text import runs_on, slug

# Past these, tomllib recurses too deeply, hoards memory, or takes quadratic time over a key.
DEEPEST = 16
LONGEST_WORD = 100
MOST_PARTS = 10_000

_STRAIGHT = 'use straight quotes ("), not curly ones'

# Every closing quote is optional, so a match never fails and never backtracks.
_TOKEN = re.compile(
    r"""
      (?P<blank> [ \t]+ | \#[^\n]* )
    | (?P<text> "{3} (?: [^"\\]+ | \\. | "(?!"") )* "{0,5} | '{3} (?: [^']+ | '(?!'') )* '{0,5}
              | " (?: [^"\\\n]+ | \\. )* "?                | ' [^'\n]* '? )
    | (?P<word> [\w+:-]+ )
    | (?P<sign> . )
    """,
    re.VERBOSE | re.DOTALL | re.ASCII,
)


class _Token(NamedTuple):
    kind: str | None
    text: str
    line: int
    depth: int


def read_toml(text: str) -> tuple[dict[str, Any], tuple[int, ...]]:
    """Return a record's data and the line of each action, or raise with the line and the cause."""
    lines = tuple(_action_lines(_tokens(text)))  # First, since the scan also sets the bounds.
    try:
        return tomllib.loads(text), lines
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"the record is not valid TOML: {_explained(error, text)}") from None


def _tokens(text: str) -> Iterator[_Token]:
    line, depth, dots, parts = 1, 0, 0, 0
    for found in _TOKEN.finditer(text):
        kind, token = found.lastgroup, found[0]
        if kind == "sign":
            depth += (token in "[{") - (token in "]}")
            dots = dots + 1 if token == "." else 0
            parts += token in "=.[{"
        if parts > MOST_PARTS:
            raise InputError(f"the record has more than {MOST_PARTS:,} keys, lists and tables")
        if max(depth, dots) > DEEPEST:
            raise InputError(f"line {line} of the record is nested more than {DEEPEST} deep")
        if kind == "word" and len(token) > LONGEST_WORD:
            raise InputError(f"line {line} of the record has an overlong number or word")
        if kind == "text" and runs_on(token):
            raise InputError(
                f"line {line} of the record has {shown(token)} as one text; {_STRAIGHT}"
            )
        if kind != "blank":
            yield _Token(kind, token, line, depth)
        line += token.count("\n")


def _action_lines(tokens: Iterator[_Token]) -> Iterator[int]:
    in_actions = False
    for before, token in pairwise(tokens):
        if token.depth == 0 and token.text in {"=", "\n"}:
            in_actions = token.text == "=" and slug(before.text.strip("\"'"), "a key") == "actions"
        elif in_actions and token.kind == "text" and token.depth == 1:
            yield token.line


def _explained(error: tomllib.TOMLDecodeError, text: str) -> str:
    cause = str(error)
    cause = cause[0].lower() + (cause[1:] if len(cause) < 200 else f"{cause[1:80]}...{cause[-80:]}")
    place = re.search(r"line (\d+), column (\d+)\)$", cause)
    if not place:
        return f"{cause}; is a quote or a bracket left open?"
    line = text.split("\n")[int(place[1]) - 1]
    return cause + _hint(cause, line, line[int(place[2]) - 1 :][:1])


def _hint(cause: str, line: str, character: str) -> str:
    # A curly quote that should have closed a text is found out only at the end of its line.
    curly = re.search("[\u2018-\u201f]", line if "illegal character" in cause else character)
    odd = character and not character.isalnum() and not " " <= character <= "~"
    described = unicodedata.name(character or " ", "a control character")
    hints = (
        (curly, _STRAIGHT),
        (odd, f"found {shown(character)}, {described}"),
        (character == "`", "remove the Markdown fence around the record"),
        ("overwrite" in cause, "a key is given twice"),
        ("unclosed array" in cause and character in {'"', "'"}, "is a comma missing before it?"),
        (
            "invalid value" in cause or character in {"k", "K", "0"},
            'a text needs quotes, and so does an amount such as "50k" or "$50,000"',
        ),
    )
    return next((f"; {hint}" for applies, hint in hints if applies), "")
