"""Files: read within a limit and in any Unicode encoding, and written without risk."""

import errno
import json
import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import BinaryIO
from uuid import uuid4

from dicespec.core.checks import shown, wrong_type
from dicespec.core.errors import InputError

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
