"""Files: read within a limit, written without risk, and the TOML that records are made of."""

import errno
import json
import os
import re
import shutil
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from numbers import Integral, Real
from pathlib import Path
from typing import Any, BinaryIO
from uuid import uuid4

from dicespec.core.checks import shown, wrong_type
from dicespec.core.errors import InputError

MAX_BYTES = 2 * 2**20
WIDTH = 100


def read_bytes(source: str | os.PathLike[str] | BinaryIO) -> bytes:
    """Read just enough of a file to tell whether it is over the limit. It may be endless."""
    if source == "":
        raise InputError("the file's name is empty")
    if isinstance(source, str | os.PathLike):
        if not (path := Path(source)).exists():
            others = {other.name for other in path.parent.glob("*")} - {path.name}
            near = get_close_matches(path.name, others, n=1, cutoff=0.8)
            hint = f"; did you mean {shown(near[0])}?" if near else ""
            raise FileNotFoundError(errno.ENOENT, f"no such file{hint}", str(path))
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    if not hasattr(source, "read"):
        raise wrong_type(source, "the file", "a path or an open file")
    return source.read(MAX_BYTES + 1)


def decoded(data: object, name: str) -> str:
    """Return text with no byte-order mark and with plain line ends, from text or UTF-8."""
    if not isinstance(data, str | bytes):
        raise wrong_type(data, name, "text or bytes")
    if len(data) > MAX_BYTES:
        raise InputError(f"{name} is too large: the limit is {MAX_BYTES // 2**20} MiB")
    text = data if isinstance(data, str) else data.decode(errors="surrogateescape")
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    # A byte that is not UTF-8 has become a surrogate, and UTF-16 shows by its NULs.
    if stray := re.search("[\0\ud800-\udfff]", text):
        line = text.count("\n", 0, stray.start()) + 1
        raise InputError(
            f"{name} is not UTF-8 text (line {line}); if it is UTF-16, Windows-1252 or the like, "
            "save it as UTF-8"
        )
    return text


def write_safely(path: str | os.PathLike[str], text: str) -> None:
    """Write a whole file or nothing: an earlier one stays as it is until the new one is on disk."""
    if not isinstance(path, str | os.PathLike):
        raise wrong_type(path, "the file", "a path")
    try:
        if Path(path).exists() and not Path(path).is_file():
            Path(path).write_bytes(text.encode())  # A device or a pipe must not become a file.
        else:
            _replace(Path(os.path.realpath(path)), text.encode())
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from None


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


def write_folder(folder: Path, texts: Mapping[str, str], *, force: bool) -> list[Path]:
    """Write files by their names. If one is there and differs, write none, except by ``force``."""
    files = {folder / name: text for name, text in texts.items()}
    for path, text in files.items():
        for parent in path.parents:
            if parent.exists() and not parent.is_dir():
                raise InputError(f"{parent} is not a directory")
        fits = path.is_file() and path.stat().st_size == len(text.encode())
        if path.exists() and not force and not (fits and path.read_bytes() == text.encode()):
            raise InputError(f"{path} is in the way; choose another directory, or add --force")
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_safely(path, text)
    return list(files)


# A comment, or a text in any of TOML's quotes. It need not be closed, so a match never backtracks.
_PROSE = (
    r'#.*|"{3}(?:[^"\\]|\\[\s\S]|"(?!""))*+"{0,5}|"(?:[^"\\\n]|\\.)*+"?'
    r"|'{3}(?:[^']|'(?!''))*+'{0,5}|'[^'\n]*'?"
)
_SLIPS = {
    "`": "remove the Markdown fence around the record",
    "[\u2018-\u201f]": 'use straight quotes ("), not curly ones',
    "[^\t\n -~]": "retype the line, which may hold an odd character such as a no-break space",
    r'"\s+"': "is a comma missing between two texts?",
    r"=[\s\[]*[A-Za-z]|\$|\d[kK] *[,\]]": 'a text needs quotes, and so does an amount like "50k"',
}


def read_toml(text: str) -> dict[str, Any]:
    """Read a record's TOML, or say where it is wrong and what the likely slip is."""
    bare = re.sub(_PROSE, lambda found: "" if found[0].startswith("#") else '"', text)
    # tomllib takes quadratic time over a dotted key, and a kilobyte for each table.
    if re.search(r'(?:\.[\w" \t-]*){16}', bare) or len(re.findall(r"\w+|[=.\[{]", bare)) > 10**5:
        raise InputError("the record has more keys or numbers than any game needs")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        hints = (hint for slip, hint in _SLIPS.items() if re.search(slip, bare))
        hint = next(hints, "are all quotes straight and closed, and is each key given once?")
        raise InputError(f"the record is not valid TOML: {str(error)[-150:]}; {hint}") from None
    except (ValueError, RecursionError):
        raise InputError("the record has an overlong number, or is nested too deep") from None


def lines_of_texts(text: str, key: str) -> Iterator[int]:
    """Yield the line of each text that follows a key in valid TOML, since tomllib keeps none."""
    line, at, after_key = 1, 0, False
    for found in re.finditer(rf"""(?im)(^[ \t]*["']?{key}["']?[ \t]*=)|{_PROSE}""", text):
        line, at = line + text.count("\n", at, found.start()), found.start()
        if found[1]:
            after_key = True
        elif after_key and not found[0].startswith("#"):
            yield line


def write_toml(document: Mapping[str, Any]) -> str:
    """Write the plain keys, then each table. A long list breaks before each roll or table."""
    tables = {key: value for key, value in document.items() if isinstance(value, Mapping)}
    lines = [*_pairs({key: value for key, value in document.items() if key not in tables})]
    for name, fields in tables.items():
        lines += ["", f"[{name}]", *_pairs(fields)]
    return "\n".join(lines) + "\n"


def _pairs(fields: Mapping[str, Any]) -> Iterator[str]:
    for key, value in fields.items():
        line = f"{_key(key)} = {_inline(value)}"
        if len(line) > WIDTH and isinstance(value, list | tuple):
            yield from (f"{_key(key)} = [", *_rows(value), "]")
        elif len(line) > WIDTH and isinstance(value, Mapping):
            yield from (f"{_key(key)}.{_key(k)} = {_inline(item)}" for k, item in value.items())
        else:
            yield line


def _rows(items: Iterable[object]) -> list[str]:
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
    if isinstance(value, Real) and not isinstance(value, bool):
        return str(value if isinstance(value, Integral) else float(value))  # JSON has no inf.
    # A JSON text is a TOML one too, once DEL is escaped. TOML has no null.
    text = json.dumps("none" if value is None else value, ensure_ascii=False, default=str)
    return text.replace("\x7f", r"\u007f")
