"""Write a record's TOML for people to read: whatever fits on a line stays on one."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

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
