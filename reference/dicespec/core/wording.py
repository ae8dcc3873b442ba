"""Small pieces of English for events and refusals."""

from collections.abc import Iterable
from enum import IntEnum


class Named(IntEnum):
    """A number that players call by a name: a colour without a seat, a special bill."""

    def __str__(self) -> str:
        return self.name.lower().replace("_", " ")

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)


def counted(count: int, one: str, many: str = "") -> str:
    """Write ``1 chip`` or ``3 chips``."""
    return f"{count} {one if count == 1 else many or one + 's'}"


def joined(items: Iterable[object]) -> str:
    """Write ``a, b and c``."""
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def dollars(amount: int) -> str:
    """Write ``$50,000``."""
    return str(amount) if isinstance(amount, Named) else f"${amount:,}"
