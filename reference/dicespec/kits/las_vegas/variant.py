"""All that the tools know of one variant of Las Vegas, as a record of data and functions."""

from collections.abc import Mapping
from functools import cache

from attrs import Factory, frozen

from dicespec import las_vegas
from dicespec.core.game import Phase


@frozen(kw_only=True)
class Variant:
    """Each field adds to the part of the kit that its comment names, and may be left out."""

    name: str

    #: Protocol: the fields of a view in which its clauses take effect.
    shown_in: Mapping[str, str] = Factory(dict)
    #: Protocol: its own phases in which a bill is dealt.
    bill_phases: tuple[type[Phase], ...] = ()


_VARIANTS: dict[str, Variant] = {}


def join(*variants: Variant) -> None:
    """Take in the variants, in the order in which they change the game."""
    _VARIANTS.update((variant.name, variant) for variant in variants)


@cache
def variants(names: tuple[str, ...] = las_vegas.VARIANTS) -> tuple[Variant, ...]:
    """Return the variants of these names, or else all of them."""
    return tuple(variant for name, variant in _VARIANTS.items() if name in names)
