"""Changed copies of frozen objects, made quickly."""

from collections.abc import Callable
from typing import Any

from attrs import fields

_SOURCE = """
def changed(old, {parameters}):
    new = Draft()
    {assignments}
    new.__class__ = Frozen
    return new
"""


def evolver(cls: type[Any]) -> Callable[..., Any]:
    """Make an ``attrs.evolve`` for a frozen class with no converter, validator or ``None`` value.

    A frozen class pays for each field that it sets. So the function fills in a mutable
    subclass, and then freezes it. Like the methods of attrs, it is compiled from the fields.
    """

    class Draft(cls):  # type: ignore[misc]
        __slots__ = ()
        __init__ = object.__init__
        __setattr__ = object.__setattr__
        __delattr__ = object.__delattr__

    names = [field.name for field in fields(cls)]
    source = _SOURCE.format(
        parameters=", ".join(f"{name}=None" for name in names),
        assignments="; ".join(
            f"new.{name} = old.{name} if {name} is None else {name}" for name in names
        ),
    )
    scope: dict[str, Callable[..., Any]] = {"Draft": Draft, "Frozen": cls}
    exec(source, scope)
    return scope["changed"]
