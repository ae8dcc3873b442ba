"""All that the tools know of one variant of Las Vegas, as a record of data and functions."""

from functools import cache

from attrs import frozen

from dicespec import las_vegas


@frozen(kw_only=True)
class Variant:
    """Each field adds to the part of the kit that its comment names, and may be left out."""

    name: str


_VARIANTS: dict[str, Variant] = {}


def join(*variants: Variant) -> None:
    """Take in the variants, in the order in which they change the game."""
    _VARIANTS.update((variant.name, variant) for variant in variants)


@cache
def variants(names: tuple[str, ...] = las_vegas.VARIANTS) -> tuple[Variant, ...]:
    """Return the variants of these names, or else all of them."""
    return tuple(variant for name, variant in _VARIANTS.items() if name in names)
