"""What a simulation found, as numbers, JSON and CSV."""

import csv
from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction
from io import StringIO
from math import sqrt
from statistics import NormalDist
from typing import Any, Self

from attrs import Factory, asdict, define, frozen

from dicespec.core.game import Setup, State
from dicespec.formats.setups import first_of, rulings_of
from dicespec.formats.text import printable
from dicespec.games import game_of

_Z = NormalDist().inv_cdf(0.975)


@define
class Tally:
    """Running counts. They are whole numbers, so they add up alike in any order."""

    games: int = 0
    winners: Counter[tuple[int, ...]] = Factory(Counter)
    lengths: Counter[int] = Factory(Counter)
    fired: Counter[str] = Factory(Counter)
    fired_in: Counter[str] = Factory(Counter)

    def count(self, last: State, turns: int, clauses: Counter[str]) -> None:
        """Count one game, finished or not."""
        self.games += 1
        self.fired.update(clauses)
        self.fired_in.update(clauses.keys())
        if last.is_over:
            self.winners[last.winners] += 1
            self.lengths[turns] += 1

    def add(self, other: Self) -> None:
        """Count another tally's games too."""
        self.games += other.games
        self.winners += other.winners
        self.lengths += other.lengths
        self.fired += other.fired
        self.fired_in += other.fired_in


@frozen
class Length:
    """How many choices the finished games took."""

    mean: float
    deviation: float
    shortest: int
    longest: int


@frozen
class Firing:
    """How many ``times`` a clause fired, and in how many ``games``."""

    times: int
    games: int


@frozen(kw_only=True)
class Simulation:
    """The result of ``simulate``.

    ``wins`` is by seat, and a win that k seats share gives each 1/k. ``win_rates`` divides that
    by all the ``games``, the ``unfinished`` too, and ``intervals`` are those rates' 95% Wilson
    intervals. ``length`` is ``None`` if no game finished.
    """

    setup: Setup
    bots: tuple[str, ...]
    seed: int
    max_turns: int
    games: int
    unfinished: int
    shared: int
    wins: tuple[float, ...]
    win_rates: tuple[float, ...]
    intervals: tuple[tuple[float, float], ...]
    length: Length | None
    clauses: Mapping[str, Firing]

    def to_dict(self) -> dict[str, Any]:
        """Return everything, ready for JSON."""
        setup = self.setup
        return {
            "game": game_of(setup).NAME,
            "players": setup.players,
            "variants": setup.variants,
            "rulings": rulings_of(setup),
            "first": first_of(setup),
            **asdict(self, filter=lambda _, value: value is not setup),
        }

    def to_csv(self) -> str:
        """Return one row for each figure, with no cell that a spreadsheet would run."""
        page = StringIO()
        writer = csv.writer(page, lineterminator="\n")
        writer.writerow(("measure", "of", "value", "low", "high"))
        for row in self._rows():
            writer.writerow(map(_inert, (*row, "", "")[:5]))
        return page.getvalue()

    def _rows(self) -> Iterator[tuple[object, ...]]:
        fields = self.to_dict()
        for name in ("game", "players", "first", "seed", "max_turns"):
            yield name, "", fields[name]
        yield from (("variant", "", variant) for variant in fields["variants"])
        yield from (("ruling", *ruling) for ruling in fields["rulings"].items())
        yield from ((name, "", fields[name]) for name in ("games", "unfinished", "shared"))
        for seat, bot in enumerate(self.bots):
            yield "bot", seat, bot
            yield "wins", seat, self.wins[seat]
            yield "win_rate", seat, self.win_rates[seat], *self.intervals[seat]
        yield from (("length", *figure) for figure in (fields["length"] or {}).items())
        for clause, firing in self.clauses.items():
            yield "clause_times", clause, firing.times
            yield "clause_games", clause, firing.games


def _inert(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    return "'" * cell.lstrip().startswith(("=", "+", "-", "@")) + printable(cell)


def summarise(
    tally: Tally, setup: Setup, bots: tuple[str, ...], seed: int, max_turns: int
) -> Simulation:
    """Turn counts into figures."""
    wins = [
        sum(Fraction(count, len(seats)) for seats, count in tally.winners.items() if seat in seats)
        for seat in range(setup.players)
    ]
    rates = tuple(float(won / tally.games) for won in wins)
    return Simulation(
        setup=setup,
        bots=bots,
        seed=seed,
        max_turns=max_turns,
        games=tally.games,
        unfinished=tally.games - tally.winners.total(),
        shared=sum(count for seats, count in tally.winners.items() if len(seats) > 1),
        wins=tuple(map(float, wins)),
        win_rates=rates,
        intervals=tuple(wilson(rate, tally.games) for rate in rates),
        length=_length(tally.lengths) if tally.lengths else None,
        clauses={name: Firing(n, tally.fired_in[name]) for name, n in sorted(tally.fired.items())},
    )


def wilson(rate: float, games: int) -> tuple[float, float]:
    """Return the 95% score interval of a rate, which stays sound near 0 and 1."""
    weight = _Z**2 / games
    centre = (rate + weight / 2) / (1 + weight)
    reach = sqrt(weight * rate * (1 - rate) + weight**2 / 4) / (1 + weight)
    return (0.0 if rate == 0 else centre - reach), (1.0 if rate == 1 else centre + reach)


def _length(lengths: Counter[int]) -> Length:
    games = lengths.total()
    mean = Fraction(sum(turns * count for turns, count in lengths.items()), games)
    variance = sum(count * (turns - mean) ** 2 for turns, count in lengths.items()) / games
    return Length(float(mean), sqrt(variance), min(lengths), max(lengths))
