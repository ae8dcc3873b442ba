"""What changes between two readings, over pairs of games with the same seed."""

from collections.abc import Sequence
from fractions import Fraction
from math import sqrt

from attrs import define, evolve, frozen

from dicespec.engine.intervals import Z
from dicespec.play.outcomes import Outcome


@frozen
class Change:
    """The ``mean`` change in a game, and the ends of its 95% paired interval."""

    mean: float
    low: float
    high: float


@frozen
class Differences:
    """The changed reading less the first. ``wins`` is by seat, and ``bot_wins`` by bot.

    ``games`` counts the pairs that differ in their winners, turns or scores, or in finishing.
    """

    games: int
    turns: Change
    margin: Change
    wins: tuple[Change, ...]
    bot_wins: tuple[Change, ...]


@define
class _Sums:
    """Exact sums of one figure's differences, and of their squares."""

    plain: int | Fraction = 0
    squares: int | Fraction = 0

    def add(self, difference: int | Fraction) -> None:
        self.plain += difference
        self.squares += difference**2

    def change(self, pairs: int) -> Change:
        mean = Fraction(self.plain, pairs)
        variance = (self.squares - pairs * mean**2) / (pairs - 1)
        reach = Z * sqrt(variance / pairs)
        return Change(float(mean), mean - reach, mean + reach)


class Pairs:
    """Running sums over pairs of games."""

    def __init__(self, players: int) -> None:
        self._pairs = self._differing = 0
        self._turns, self._margin = _Sums(), _Sums()
        self._wins = [_Sums() for _ in range(players)]
        self._bot_wins = [_Sums() for _ in range(players)]

    def count(self, first: Outcome, changed: Outcome, seating: Sequence[int]) -> None:
        """Count one pair, finished or not."""
        self._pairs += 1
        self._differing += evolve(changed, against=False) != first
        self._turns.add(changed.turns - first.turns)
        self._margin.add(changed.margin - first.margin)
        if changed.winners != first.winners:
            for seat, bot in enumerate(seating):
                gain = share(seat, changed.winners) - share(seat, first.winners)
                self._wins[seat].add(gain)
                self._bot_wins[bot].add(gain)

    def differences(self) -> Differences:
        """Turn the sums of two or more pairs into figures."""
        return Differences(
            games=self._differing,
            turns=self._turns.change(self._pairs),
            margin=self._margin.change(self._pairs),
            wins=tuple(sums.change(self._pairs) for sums in self._wins),
            bot_wins=tuple(sums.change(self._pairs) for sums in self._bot_wins),
        )


def share(player: int, winners: tuple[int, ...]) -> Fraction:
    """Split one win evenly among its winners."""
    return Fraction(1, len(winners)) if player in winners else Fraction(0)
