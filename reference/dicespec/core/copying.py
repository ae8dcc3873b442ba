"""Frozen objects, and changed copies of them, made quickly.

A frozen class pays for each field that it sets. So these functions fill in a mutable subclass,
and then freeze it. Like the methods of attrs, they are compiled from the fields. They suit a
class with no converter or validator.
"""

from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from attrs import fields

P = ParamSpec("P")
T = TypeVar("T")

_SOURCE = """
def make({parameters}):
    new = Draft()
    {assignments}
    new.__class__ = Frozen
    return new
"""


def maker(cls: Callable[P, T]) -> Callable[P, T]:
    """Make a constructor for a frozen class whose fields have no defaults."""
    return _compiled(cls, "", "{0}", "{0}")


def evolver(cls: type[Any]) -> Callable[..., Any]:
    """Make an ``attrs.evolve`` for a frozen class whose fields are never ``None``."""
    return _compiled(cls, "old, ", "{0}=None", "old.{0} if {0} is None else {0}")


def _compiled(cls: Any, opening: str, parameter: str, value: str) -> Callable[..., Any]:
    class Draft(cls):  # type: ignore[misc]
        __slots__ = ()
        __init__ = object.__init__
        __setattr__ = object.__setattr__
        __delattr__ = object.__delattr__

    names = [field.name for field in fields(cls)]
    source = _SOURCE.format(
        parameters=opening + ", ".join(map(parameter.format, names)),
        assignments="; ".join(f"new.{name} = {value.format(name)}" for name in names),
    )
    scope: dict[str, Callable[..., Any]] = {"Draft": Draft, "Frozen": cls}
    exec(source, scope)
    return scope["make"]
