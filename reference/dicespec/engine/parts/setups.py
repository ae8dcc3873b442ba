"""The part of a kit that makes up set-ups to test with."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from dicespec.core.checks import readings, switches
from dicespec.engine.parts.oracle import Oracle
from dicespec.formats import Record
from dicespec.kit import Part


class Theme(NamedTuple):
    """Variants, and perhaps a number of players, that have clauses of their own when they meet."""

    variants: tuple[str, ...]
    players: int | None = None


class Setups(Part):
    """Values for switches such as a lane or a deck, and the set-ups that rare clauses need."""

    module = "setups"

    def draw(self, switch: str, rng: Random) -> object:
        """Make up a value for such a switch."""
        return rng.choice(self.samples(switch))

    def samples(self, switch: str) -> Sequence[object]:
        """List a few telling values for such a switch. Any other switch has none."""
        return ()

    def other_values(self, switch: str) -> Sequence[object]:
        """List a switch's readings but the default, or else its samples."""
        return readings(switches(self.game.Setup)[switch])[1:] or self.samples(switch)

    def needs(self, switch: str) -> tuple[str, ...]:
        """Name the variant without which a switch changes nothing: that of the switch's clause."""
        _, clause = Oracle.of(self.game).defaults().get(switch, (None, ""))
        return tuple(name for name in self.game.VARIANTS if f".{name}." in clause)

    def borderline(self, usual: Record) -> Iterator[tuple[str, object]]:
        """Yield switches with values on both sides of their limits, for a set-up like this."""
        return iter(())

    def reaches(self, record: Record) -> dict[str, bool]:
        """Say whether a set-up brings into play each clause or section that only some do."""
        return {}

    def themes(self) -> list[Theme]:
        """List the meetings of variants that sampling must not leave to luck."""
        return []
