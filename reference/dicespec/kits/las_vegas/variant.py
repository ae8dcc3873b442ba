"""All that the tools know of one variant of Las Vegas, as a record of data and functions."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache

from attrs import Factory, frozen

from dicespec import las_vegas
from dicespec.core.game import Phase
from dicespec.engine.proofs import Check, Claim, Work
from dicespec.las_vegas import Setup
from dicespec.las_vegas.dice import Kind


@frozen(kw_only=True)
class Variant:
    """Each field adds to the part of the kit that its comment names, and may be left out."""

    name: str
    #: Proofs: the variant's own checks, and its clauses that a claim of the base game covers.
    proofs: Callable[[Work], Iterable[Check]] = lambda _: ()
    also_proved: Mapping[Claim, Sequence[str]] = Factory(dict)
    #: Proofs: the most dice that a player can hold beside those of the box's hand.
    borrowed: Callable[[Setup], Iterable[Kind]] = lambda _: ()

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
