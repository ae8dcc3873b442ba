"""What the tools know of both kinds of card."""

from typing import TypeVar

from dicespec.kits.las_vegas.model import Model

T = TypeVar("T")


def dealt(model: Model, held: tuple[T | None, ...], card: T) -> tuple[T | None, ...]:
    """Give a card to the next seat from the First Player on."""
    seat = (model.first_player() + len(held) - held.count(None)) % len(held)
    return (*held[:seat], card, *held[seat + 1 :])
