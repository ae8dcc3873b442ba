"""Rewrite the lists of names in docs/api.md, which are for those who read the page unbuilt.

To add a module, give it a heading and an ``automodule`` block there, and run this.
"""

import inspect
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from textwrap import fill
from types import ModuleType
from typing import Any

from dicespec.core.game import Event

PAGE = Path(__file__).parents[1] / "docs/api.md"
_BLOCK = re.compile(
    r"(?:^<!-- names -->$.*?^<!-- end -->\n\n)?"
    r"(?P<block>^```\{eval-rst\}\n\.\. automodule:: (?P<module>\S+).*?^```$)",
    re.MULTILINE | re.DOTALL,
)


def refreshed(page: str) -> str:
    """Return the page with a true list in front of each ``automodule`` block."""
    return _BLOCK.sub(lambda found: _list(found["module"], found["block"]) + found["block"], page)


def _list(name: str, block: str) -> str:
    module = import_module(name)
    summary = inspect.cleandoc(module.__doc__ or "").partition("\n\n")[0]
    # A constant has no docstring, so the block itself describes it.
    data = " ".join(re.findall(r"data:: (.*?)\n\n", block, re.DOTALL)).split()
    entries = [_entry(each, getattr(module, each)) for each in _names(module) if each not in data]
    return "\n\n".join(
        ["<!-- names -->", _markdown(summary), "\n".join(entries), "<!-- end -->\n\n"]
    )


def _names(module: ModuleType) -> list[str]:
    """List ``__all__``, or else the events that the module defines."""
    own = [name for name, each in vars(module).items() if inspect.getmodule(each) is module]
    return getattr(module, "__all__", None) or sorted(name for name in own if name[0].isupper())


def _entry(name: str, value: Any) -> str:
    if inspect.ismodule(value):
        return f"- `{name}`, the module [{value.__name__}](#{value.__name__.replace('.', '')})"
    if not (inspect.isclass(value) or inspect.isroutine(value)):
        return f"- `{name}`"
    if inspect.isclass(value) and issubclass(value, Event):
        return f"- `{name}{_parameters(value)}`, under `{value.clause}`"
    about = _markdown(value.__doc__ or "")
    if members := ", ".join(f"`.{member}`" for member in _members(value)):
        about += f" Has {members}."
    lines = fill(
        about.strip(), 100, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False
    )
    return f"- `{name}{_parameters(value)}`\n{lines}".rstrip()


def _parameters(value: Any) -> str:
    """Write a signature with no types, and with only those defaults that are short."""
    if inspect.isclass(value) and not _ours(value, "__init__") and not _ours(value, "__new__"):
        return ""
    signature = inspect.signature(value)
    plain = [
        each.replace(annotation=each.empty, default=each.default if _short(each.default) else ...)
        for each in signature.parameters.values()
    ]
    return str(inspect.Signature(plain)).replace("Ellipsis", "...")


def _short(default: object) -> bool:
    simple = default is None or type(default) in {bool, int, float, str, tuple}
    return default is inspect.Parameter.empty or (simple and len(repr(default)) < 24)


def _members(value: Any) -> Iterator[str]:
    """Yield what a class has beside the arguments that make one."""
    made_of = re.findall(r"\w+", _parameters(value))
    for name in dir(value) if inspect.isclass(value) else ():
        if not name.startswith("_") and name not in made_of and _ours(value, name):
            yield name + "()" * inspect.isfunction(getattr(value, name))


def _ours(kind: type, member: str) -> bool:
    return any(member in vars(base) and "dicespec" in base.__module__ for base in kind.__mro__)


def _markdown(docstring: str) -> str:
    return re.sub(r"``|:\w+:`", "`", " ".join(docstring.split()))


if __name__ == "__main__":
    PAGE.write_text(refreshed(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
