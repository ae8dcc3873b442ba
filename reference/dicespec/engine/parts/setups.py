"""The part of a kit that makes up set-ups to test with."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from dicespec.formats import Record
from dicespec.kit import Part


class Theme(NamedTuple):
    """Variants, and perhaps a number of players, that have clauses of their own when they meet."""

    variants: tuple[str, ...]
    players: int | None = None


class Setups(Part):
    """Values for the switches that have no named ones, such as a lane or a deck."""

    module = "setups"

    def draw(self, switch: str, rng: Random) -> object:
        """Make up a value for such a switch."""
        return rng.choice(self.samples(switch))

    def samples(self, switch: str) -> Sequence[object]:
        """List a few telling values for such a switch. Any other switch has none."""
        return ()

    def needs(self, switch: str) -> tuple[str, ...]:
        """Name the variants without which a switch changes nothing."""
        return ()

    def borderline(self, usual: Record) -> Iterator[tuple[str, object]]:
        """Yield switches with values on both sides of their limits, for a set-up like this."""
        return iter(())

    def themes(self) -> list[Theme]:
        """List the meetings of variants that sampling must not leave to luck."""
        return []
