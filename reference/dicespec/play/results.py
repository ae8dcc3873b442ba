"""What a simulation found, as numbers, JSON and CSV."""

import json
from collections.abc import Iterator, Mapping
from io import StringIO
from typing import Any

from attrs import asdict, astuple, frozen

from dicespec.core.game import Setup, State
from dicespec.formats.tables import brief_position, setup_fields
from dicespec.play.outcomes import write_csv

Rows = Iterator[tuple[object, ...]]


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


@frozen
class Wins:
    """The figures that a ``Simulation`` has by seat, here in the order of its ``bots``."""

    wins: tuple[float, ...]
    win_rates: tuple[float, ...]
    intervals: tuple[tuple[float, float], ...]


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


@frozen(kw_only=True)
class Simulation:
    """The result of ``simulate``.

    ``wins`` is by seat, and a win that k seats share gives each 1/k. ``win_rates`` divides that
    by all the ``games``, the ``unfinished`` too, and ``intervals`` are those rates' 95% Wilson
    intervals. ``length`` is ``None`` if no game finished.

    The rest are ``None`` unless they were asked for: the table to ``start`` from, the wins
    ``by_bot`` in a rotation, and the result ``against`` another reading, with the ``differences``.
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
    start: State | None = None
    by_bot: Wins | None = None
    against: "Simulation | None" = None
    differences: Differences | None = None

    def to_dict(self) -> dict[str, Any]:
        """Return everything, ready for JSON."""
        asked_for = {
            "start": self.start and brief_position(self.start),
            "by_bot": self.by_bot and asdict(self.by_bot),
            "against": self.against and self.against.to_dict(),
            "differences": self.differences and asdict(self.differences),
        }
        return {
            **setup_fields(self.setup),
            **asdict(self, filter=lambda field, _: field.name not in {"setup", *asked_for}),
            **{name: value for name, value in asked_for.items() if value},
        }

    def to_csv(self) -> str:
        """Return one row for each figure, with no cell that a spreadsheet would run."""
        page, headings = StringIO(), ("measure", "of", "value", "low", "high")
        write_csv(page, [headings, *((*row, "", "")[:5] for row in self._rows())])
        return page.getvalue()

    def _rows(self) -> Rows:
        fields = self.to_dict()
        for name in ("game", "players", "first", "seed", "max_turns"):
            yield name, "", fields[name]
        yield from (("variant", "", variant) for variant in fields["variants"])
        yield from (("ruling", *ruling) for ruling in fields["rulings"].items())
        if self.start:
            yield "start", "", json.dumps(fields["start"])
        yield from ((name, "", fields[name]) for name in ("games", "unfinished", "shared"))
        for place, bot in enumerate(self.bots):
            yield "bot", place, bot
            yield from _win_rows("", self, place)
            yield from _win_rows("bot_", self.by_bot, place) if self.by_bot else ()
        yield from (("length", *figure) for figure in (fields["length"] or {}).items())
        for clause, firing in self.clauses.items():
            yield "clause_times", clause, firing.times
            yield "clause_games", clause, firing.games
        if self.against and self.differences:
            yield from ((f"against_{measure}", *rest) for measure, *rest in self.against._rows())
            yield from _difference_rows(self.differences)


def _win_rows(prefix: str, figures: Simulation | Wins, place: int) -> Rows:
    yield f"{prefix}wins", place, figures.wins[place]
    yield f"{prefix}win_rate", place, figures.win_rates[place], *figures.intervals[place]


def _difference_rows(differences: Differences) -> Rows:
    yield "difference_games", "", differences.games
    yield "difference_turns", "", *astuple(differences.turns)
    yield "difference_margin", "", *astuple(differences.margin)
    for name, changes in (("wins", differences.wins), ("bot_wins", differences.bot_wins)):
        yield from ((f"difference_{name}", n, *astuple(each)) for n, each in enumerate(changes))
