"""What a simulation found, as numbers, JSON and CSV."""

import csv
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from io import StringIO
from typing import Any, TextIO

from attrs import asdict, frozen

from dicespec.core.game import Setup, State
from dicespec.engine.text import printable
from dicespec.formats.tables import brief_position, setup_fields


@frozen(kw_only=True)
class Outcome:
    """One game of a simulation. Its ``seed`` and ``number`` decide all its chance.

    ``against`` is true for the game under the changed reading. ``bots`` is by seat. ``scores``
    is each seat's money or chips at the last table, and then that of any rival without a seat.
    """

    seed: int
    number: int
    against: bool
    finished: bool
    winners: tuple[int, ...]
    turns: int
    scores: tuple[int, ...]
    bots: tuple[str, ...]

    @property
    def margin(self) -> int:
        """The highest score less the next, or a lone player's less the best rival's."""
        own, *others = self.scores if len(self.bots) == 1 else sorted(self.scores, reverse=True)
        return own - max(others, default=0)


def csv_rows(file: TextIO) -> Callable[[Outcome], None]:
    """Return an ``on_game`` for ``simulate`` that writes a row a game, under a row of headings."""
    headed = False

    def write(game: Outcome) -> None:
        nonlocal headed
        row = {
            "seed": game.seed,
            "number": game.number,
            "against": int(game.against),
            "finished": int(game.finished),
            "winners": " ".join(map(str, game.winners)),
            "turns": game.turns,
            "margin": game.margin if game.finished else "",
            **{f"score_{seat}": score for seat, score in enumerate(game.scores)},
            **{f"bot_{seat}": bot for seat, bot in enumerate(game.bots)},
        }
        _write_csv(file, [row.values()] if headed else [row.keys(), row.values()])
        headed = True

    return write


def _write_csv(file: TextIO, rows: Iterable[Iterable[object]]) -> None:
    def safe(cell: object) -> object:
        if not isinstance(cell, str):
            return cell
        # A spreadsheet would run these as formulas.
        return "'" * cell.lstrip().startswith(("=", "+", "-", "@")) + printable(cell)

    csv.writer(file, lineterminator="\n").writerows(map(safe, row) for row in rows)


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
    """The figures that a ``Simulation`` has by seat, here by bot or by order of play."""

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
    """The changed reading less the first, over the ``pairs`` in which both games finished.

    ``games`` counts all the pairs that differ in their winners, turns or scores, or in finishing.
    """

    games: int
    pairs: int
    turns: Change
    margin: Change
    wins: tuple[Change, ...]
    bot_wins: tuple[Change, ...]
    order_wins: tuple[Change, ...]


@frozen(kw_only=True)
class Simulation:
    """The result of ``simulate``.

    ``wins`` is by seat, and a win that k seats share gives each 1/k. ``win_rates`` divides that
    by the finished games, and ``intervals`` are those rates' 95% Wilson intervals. ``by_order``
    has the same by order of play, from the seat that chose first. No figure but ``games`` takes
    in the ``unfinished``. If all are, ``length`` is ``None``, and each interval runs from 0 to 1.

    The rest are ``None`` unless they were asked for: the table to ``start`` from, the wins
    ``by_bot`` in a rotation, and the result ``against`` another reading, with the ``differences``
    if at least two pairs of games finished.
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
    by_order: Wins
    start: State | None = None
    by_bot: Wins | None = None
    against: "Simulation | None" = None
    differences: Differences | None = None

    def to_dict(self) -> dict[str, Any]:
        """Return everything, ready for JSON."""
        plain = asdict(
            self, filter=lambda field, _: field.name not in {"setup", "start", "against"}
        )
        found = setup_fields(self.setup) | plain
        if self.start:
            found["start"] = brief_position(self.start)
        if not self.by_bot:
            del found["by_bot"]
        if self.against:
            found["against"] = self.against.to_dict()
        else:
            del found["differences"]
        return found

    def to_csv(self) -> str:
        """Return one row for each figure, with no cell that a spreadsheet would run."""
        page, headings = StringIO(), ("measure", "of", "value", "low", "high")
        _write_csv(page, [headings, *((*row, "", "")[:5] for row in self._rows())])
        return page.getvalue()

    def _rows(self) -> Iterator[tuple[object, ...]]:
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
            for by, won in (("", self), ("bot_", self.by_bot), ("order_", self.by_order)):
                if won:
                    yield f"{by}wins", place, won.wins[place]
                    yield f"{by}win_rate", place, won.win_rates[place], *won.intervals[place]
        yield from (("length", *figure) for figure in (fields["length"] or {}).items())
        for clause, firing in self.clauses.items():
            yield "clause_times", clause, firing.times
            yield "clause_games", clause, firing.games
        if self.against:
            yield from ((f"against_{measure}", *rest) for measure, *rest in self.against._rows())
        for name, found in (fields.get("differences") or {}).items():
            for of, cell in enumerate(found) if name.endswith("wins") else [("", found)]:
                yield (
                    f"difference_{name}",
                    of,
                    *(cell.values() if isinstance(cell, dict) else [cell]),
                )
