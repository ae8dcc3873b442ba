"""Small pieces of English for events and refusals."""

import re
from collections.abc import Container, Iterable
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


def bill_of(amount: int) -> str:
    """Write ``a $50,000 bill``, but ``an $80,000 bill``: eight, eleven and eighteen take "an"."""
    article = "an" if re.match(r"\$(8|1[18]\b)", dollars(amount)) else "a"
    return f"{article} {dollars(amount)} bill"


def thousands_hint(written: Iterable[int], known: Container[int]) -> str:
    """Write `` (did you mean 50k?)`` if a number is not ``known``, but so many thousands are."""
    for amount in written:
        if amount not in known and amount * 1_000 in known:
            return f" (did you mean {amount}k?)"
    return ""
