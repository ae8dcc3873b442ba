"""Files: read within a limit and in any Unicode encoding, and written without risk."""

import errno
import json
import os
import re
import shutil
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from itertools import pairwise
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple
from uuid import uuid4

from dicespec.core.checks import shown, wrong_type
from dicespec.core.errors import InputError
from dicespec.engine.text import runs_on, slug

Source = str | os.PathLike[str] | BinaryIO

MAX_BYTES = 2 * 2**20


def read_bytes(source: Source) -> bytes:
    """Read just enough of a file to tell whether it is over the limit. It may be endless."""
    if not isinstance(source, str | os.PathLike):
        if not hasattr(source, "read"):
            raise wrong_type(source, "the file", "a path or an open file")
        return source.read(MAX_BYTES + 1)
    if source == "":
        raise InputError("the file's name is empty")
    path = Path(source)
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except FileNotFoundError as error:
        raise FileNotFoundError(error.errno, f"no such file{_near(path)}", str(path)) from None


def _near(path: Path) -> str:
    with suppress(OSError):
        others = [other.name for other in path.parent.iterdir() if other.name != path.name]
        if near := get_close_matches(path.name, others, n=1, cutoff=0.8):
            return f"; did you mean {shown(near[0])}?"
    return ""


def decoded(data: object, name: str) -> str:
    """Return text with no byte-order mark and with plain line ends, from text or bytes."""
    if not isinstance(data, str | bytes):
        raise wrong_type(data, name, "text or bytes")
    if len(data) > MAX_BYTES:
        raise InputError(f"{name} is too large: the limit is {MAX_BYTES // 2**20} MiB")
    try:
        # TOML opens with an ASCII character as JSON does, so the same test finds the encoding.
        text = data if isinstance(data, str) else data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        if error.encoding != "utf-8":
            raise InputError(f"{name} is broken {error.encoding.upper()}: {error.reason}") from None
        line = len(error.object[: error.start + 1].splitlines())
        raise InputError(
            f"{name} is not UTF-8 text (line {line}); if its encoding is an older one, such as "
            "Windows-1252, save it as UTF-8"
        ) from None
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def write_folder(folder: Path, texts: Mapping[str, str], *, force: bool) -> list[Path]:
    """Write files by their names. If one is there and differs, write none, except by ``force``."""
    files = {folder / name: text for name, text in texts.items()}
    for path, text in files.items():
        for parent in path.parents:
            if parent.exists() and not parent.is_dir():
                raise InputError(f"{parent} is not a directory")
        if not force and path.exists() and not _holds(path, text):
            raise InputError(f"{path} is in the way; choose another directory, or add --force")
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_safely(path, text)
    return list(files)


def _holds(path: Path, text: str) -> bool:
    data = text.encode()
    return path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data


def write_safely(path: str | os.PathLike[str], text: str) -> None:
    """Write a whole file or nothing: an earlier one stays as it is until the new one is on disk."""
    if not isinstance(path, str | os.PathLike):
        raise wrong_type(path, "the file", "a path")
    data, target = text.encode(), Path(path)
    try:
        if target.exists() and not target.is_file():
            target.write_bytes(data)  # A device or a pipe must not be replaced by a file.
        else:
            _replace(Path(os.path.realpath(target)), data)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(target)) from None


def _replace(target: Path, data: bytes) -> None:
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    draft = target.with_name(f".dicespec-{uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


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


WIDTH = 100


def write_toml(document: Mapping[str, Any]) -> str:
    """Write the plain keys, then each table. A long list breaks before each roll or table."""
    tables = {key: value for key, value in document.items() if isinstance(value, Mapping)}
    plain = {key: value for key, value in document.items() if key not in tables}
    lines = list(_pairs(plain))
    for name, fields in tables.items():
        lines += ["", f"[{name}]", *_pairs(fields)]
    return "\n".join(lines) + "\n"


def _pairs(fields: Mapping[str, Any]) -> Iterator[str]:
    for key, value in fields.items():
        line = f"{_key(key)} = {_inline(value)}"
        if len(line) > WIDTH and isinstance(value, list | tuple):
            yield from (f"{_key(key)} = [", *_rows(value), "]")
        elif len(line) > WIDTH and isinstance(value, Mapping):
            yield from (
                f"{_key(key)}.{_key(inner)} = {_inline(item)}" for inner, item in value.items()
            )
        else:
            yield line


def _rows(items: Sequence[object]) -> list[str]:
    rows: list[str] = []
    for item in items:
        text = f" {_inline(item)},"
        if not rows or isinstance(item, Mapping) or "roll " in text or len(rows[-1] + text) > WIDTH:
            rows.append("   ")
        rows[-1] += text
    return rows


def _key(key: object) -> str:
    return str(key) if re.fullmatch("[A-Za-z0-9_-]+", str(key)) else _inline(str(key))


def _inline(value: object) -> str:
    if isinstance(value, Mapping):
        pairs = ", ".join(f"{_key(key)} = {_inline(item)}" for key, item in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_inline, value))}]"
    # A JSON text or number is a TOML one too, once DEL is escaped. TOML has no null.
    text = json.dumps("none" if value is None else value, ensure_ascii=False, default=str)
    return text.replace("\x7f", r"\u007f")
