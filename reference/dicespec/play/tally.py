"""Turn a simulation's games into its figures. Only exact sums are kept, so memory stays flat."""

from collections import Counter
from fractions import Fraction
from math import sqrt
from operator import sub

from attrs import Factory, define, evolve

from dicespec.core.game import State
from dicespec.games import game_of
from dicespec.play.bots import bot_name
from dicespec.play.experiment import Experiment, Played
from dicespec.play.results import Change, Differences, Firing, Length, Simulation, Wins
from dicespec.sampling.intervals import Z, wilson


@define
class Tally:
    """The games from one of an experiment's tables."""

    experiment: Experiment
    table: State
    games: int = 0
    winners: Counter[tuple[int, ...]] = Factory(Counter)
    winning_bots: Counter[tuple[int, ...]] = Factory(Counter)
    lengths: Counter[int] = Factory(Counter)
    fired: Counter[str] = Factory(Counter)
    fired_in: Counter[str] = Factory(Counter)

    def count(self, game: Played) -> None:
        """Count one game, finished or not."""
        self.games += 1
        self.fired.update(game.clauses)
        self.fired_in.update(game.clauses.keys())
        if game.outcome.finished:
            self.winners[game.outcome.winners] += 1
            self.winning_bots[game.winning_bots] += 1
            self.lengths[game.outcome.turns] += 1

    def result(self) -> Simulation:
        """Work out the figures."""
        setup, by_seat = self.table.setup, self._wins(self.winners)
        return Simulation(
            setup=setup,
            bots=tuple(map(bot_name, self.experiment.bots)),
            seed=self.experiment.seed,
            max_turns=self.experiment.max_turns,
            games=self.games,
            unfinished=self.games - self.winners.total(),
            shared=sum(count for seats, count in self.winners.items() if len(seats) > 1),
            wins=by_seat.wins,
            win_rates=by_seat.win_rates,
            intervals=by_seat.intervals,
            length=_length(self.lengths) if self.lengths else None,
            clauses={c: Firing(self.fired[c], self.fired_in[c]) for c in sorted(self.fired)},
            start=None if self.table == game_of(setup).start(setup) else self.table,
            by_bot=self._wins(self.winning_bots) if self.experiment.rotate else None,
        )

    def _wins(self, winners: Counter[tuple[int, ...]]) -> Wins:
        players = range(self.table.setup.players)
        wins = [sum(n * _share(player, who) for who, n in winners.items()) for player in players]
        rates = tuple(float(won / self.games) for won in wins)
        return Wins(tuple(map(float, wins)), rates, tuple(wilson(r, self.games) for r in rates))


class Pairs:
    """What the changed reading does to each game: the sums of the changes, and of their squares."""

    def __init__(self, players: int) -> None:
        self._players = players
        self._pairs = self._differing = 0
        # For the turns, the margin, the wins of each seat, and the wins of each bot.
        self._sums = [Fraction(0)] * (2 + 2 * players)
        self._squares = list(self._sums)

    def count(self, first: Played, changed: Played) -> None:
        """Count one pair of games, finished or not."""
        self._pairs += 1
        self._differing += evolve(changed.outcome, against=False) != first.outcome
        for at, change in enumerate(map(sub, self._figures(changed), self._figures(first))):
            self._sums[at] += change
            self._squares[at] += change**2

    def differences(self) -> Differences:
        """Work out the figures, for two or more pairs."""
        turns, margin, *wins = map(self._change, self._sums, self._squares)
        by_seat, by_bot = tuple(wins[: self._players]), tuple(wins[self._players :])
        return Differences(self._differing, turns, margin, by_seat, by_bot)

    def _figures(self, game: Played) -> list[int | Fraction]:
        winners = (game.outcome.winners, game.winning_bots)
        wins = (_share(player, who) for who in winners for player in range(self._players))
        return [game.outcome.turns, game.outcome.margin, *wins]

    def _change(self, total: Fraction, squares: Fraction) -> Change:
        mean = total / self._pairs
        variance = (squares - self._pairs * mean**2) / (self._pairs - 1)
        reach = Z * sqrt(variance / self._pairs)
        return Change(float(mean), mean - reach, mean + reach)


def _share(player: int, winners: tuple[int, ...]) -> int | Fraction:
    """Split one win evenly among its winners."""
    return Fraction(1, len(winners)) if player in winners else 0


def _length(lengths: Counter[int]) -> Length:
    games = lengths.total()
    mean = Fraction(sum(turns * count for turns, count in lengths.items()), games)
    variance = sum(count * (turns - mean) ** 2 for turns, count in lengths.items()) / games
    return Length(float(mean), sqrt(variance), min(lengths), max(lengths))
