"""Play many games between bots, and report what was found as numbers, JSON and CSV."""

import csv
import json
import pickle
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing
from fractions import Fraction
from functools import partial
from io import StringIO
from math import sqrt
from random import Random
from statistics import fmean, pstdev, stdev
from typing import Any, NamedTuple, TextIO

from attrs import asdict, evolve, frozen

from dicespec.analysis.findings import student, wilson
from dicespec.core.checks import listed, whole, wrong_type
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Setup, State
from dicespec.engine.text import printable
from dicespec.formats.tables import brief_position, from_position, setup_fields
from dicespec.games import game_at, game_of
from dicespec.kits import kit_for
from dicespec.play.bots import Bot, BotError, ask, bot_name, find_bot
from dicespec.sampling.workers import MOST_PROCESSES, Results, on_executor, on_jobs

MAX_TURNS = 5_000
_LARGEST_BATCH = 25
_ASSUMED_WORKERS = 32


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
        asked = {"by_bot": self.by_bot, "differences": self.against}
        apart = {"setup", "start", "against", *(name for name in asked if not asked[name])}
        found = setup_fields(self.setup) | asdict(self, filter=lambda f, _: f.name not in apart)
        if self.start:
            found["start"] = brief_position(self.start)
        if self.against:
            found["against"] = self.against.to_dict()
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
                figures = cell.values() if isinstance(cell, dict) else [cell]
                yield f"difference_{name}", of, *figures


def simulate(  # noqa: PLR0913
    setup: Setup | State,
    games: int,
    *,
    bots: Bot | str | Sequence[Bot | str] = "random",
    seed: int = 0,
    max_turns: int = MAX_TURNS,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[int], object] | None = None,
    against: Setup | None = None,
    rotate: bool = False,
    on_game: Callable[[Outcome], object] | None = None,
) -> Simulation:
    """Play so many games, and report who won, how long they took and which clauses fired.

    Games start from a set-up's opening, or from a state. ``bots`` is one bot for all the seats,
    or one for each; with ``rotate`` they move on one seat after each game. With ``against``,
    each game is played again from the same seed under that set-up. A game that is still going
    after ``max_turns`` choices is unfinished, and is left out of the figures.

    The games are played in this process, or in ``jobs`` new ones, or on an ``executor``, in
    which case ``jobs`` says how many workers to keep busy (32 by default). The result is the
    same in every case. ``on_game`` is called with each game's ``Outcome``, in order, and
    ``progress`` with the number of games played so far.
    """
    table = setup if isinstance(setup, State) else game_of(setup).start(setup)
    if table.is_over:
        raise InputError("the game is over, so nothing is left to play from that table")
    games = whole(games, "games", 1) if against is None else whole(games, "games to compare", 2)
    if not isinstance(rotate, bool):
        raise wrong_type(rotate, "rotate", "True or False")
    for name, function in {"on_game": on_game, "progress": progress}.items():
        if not (function is None or callable(function)):
            raise wrong_type(function, name, "a function")
    plan = _Plan(
        tables=(table,) if against is None else (table, _under(against, table)),
        bots=_seated(bots, table.setup.players),
        rotate=rotate,
        seed=whole(seed, "the seed", -(2**128), 2**128),
        max_turns=whole(max_turns, "max_turns", 1),
    )
    changes, readings, played = _Counts(Counter), [_Counts(Counter) for _ in plan.tables], 0
    with closing(_batches(plan, games, jobs, executor)) as batches:
        for batch in batches:
            for pair in batch:
                _count(pair, readings, changes, on_game)
            if progress:
                progress(played := played + len(batch))
    first, *other = map(partial(_result, plan, games), plan.tables, readings)
    if not other:
        return first
    return evolve(first, against=other[0], differences=_differences(plan, changes))


class _Plan(NamedTuple):
    """``tables`` holds the table that play starts from, under one reading or under two."""

    tables: tuple[State, ...]
    bots: tuple[Bot | str, ...]
    rotate: bool
    seed: int
    max_turns: int


#: A game and its figures: how often each clause fired, and such as ``turns`` and ``seat 0``.
_Played = tuple[Outcome, dict[str, Any]]
#: How often each figure took each value. No game is kept, so memory stays flat.
_Counts = defaultdict[str, Counter[Any]]


def _under(other: Setup, table: State) -> State:
    """Lay out the same table under another set-up."""
    game = game_of(table.setup)
    if game_of(other) is not game or other.players != table.setup.players:
        raise InputError("the set-up to compare against must have the same game and players")
    if table == game.start(table.setup):
        return game.start(other)
    try:
        return from_position(other, brief_position(table))
    except RuleViolation as error:
        message = f"the table is impossible under the changed reading: {error.message}"
        raise RuleViolation(error.clause, message) from None


def _seated(bots: Bot | str | Sequence[Bot | str], players: int) -> tuple[Bot | str, ...]:
    given = (bots,) if isinstance(bots, str) or callable(bots) else listed(bots, "bots")
    if len(given) not in {1, players}:
        raise InputError(f"give one bot for all the seats or {players}, not {len(given)}")
    for bot in given:
        find_bot(bot)
    return given * (players // len(given))


def _batches(plan: _Plan, games: int, jobs: int | None, executor: Executor | None) -> Results[Any]:
    if executor is None:
        jobs = 1 if jobs is None else whole(jobs, "jobs", 1, MOST_PROCESSES)
    elif isinstance(executor, Executor):
        jobs = _ASSUMED_WORKERS if jobs is None else whole(jobs, "jobs", 1)
    else:
        raise wrong_type(executor, "the executor", "a concurrent.futures.Executor")
    size = min(games // (jobs * 4) + 1, _LARGEST_BATCH)
    tasks = (partial(_batch, plan, range(games)[n : n + size]) for n in range(0, games, size))
    if executor is not None:
        return on_executor(executor, tasks, jobs)
    for bot in plan.bots if jobs > 1 else ():
        try:
            pickle.dumps(bot)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            fault = "cannot be sent to another process; define it at the top level of a module"
            raise BotError(f"the bot {bot_name(bot)} {fault}") from error
    return on_jobs(tasks, min(jobs, games))


def _batch(plan: _Plan, numbers: range) -> list[list[_Played]]:
    return [[_play(plan, reading, n) for reading in range(len(plan.tables))] for n in numbers]


def _play(plan: _Plan, reading: int, number: int) -> _Played:
    state, players = plan.tables[reading], len(plan.bots)
    kit, choosers, clauses = kit_for(state.setup), list[int](), list[str]()
    # In a rotation, each bot moves on one seat a game.
    seating = [(seat - number * plan.rotate) % players for seat in range(players)]
    bots = [find_bot(plan.bots[bot]) for bot in seating]
    # A game has chance of its own, so it does not matter where or when it is played.
    dice, choosing = Random(f"dice {plan.seed} {number}"), Random(f"bots {plan.seed} {number}")
    # The steps that `sampling.games.walk` makes would cost a fifth of the speed.
    while (expects := state.expects) is not None:
        if expects != "choice":
            action = kit.game.sample(state, dice)
        elif len(choosers) < plan.max_turns:
            choosers.append(state.turn)
            action = ask(bots[state.turn], state, choosing)
        else:
            break
        state, events = kit.game.apply(state, action)
        clauses += [event.clause for event in events]
    outcome = Outcome(
        seed=plan.seed,
        number=number,
        against=reading > 0,
        finished=state.is_over,
        winners=state.winners,
        turns=len(choosers),
        scores=kit.values.scores(state),
        bots=tuple(bot_name(plan.bots[bot]) for bot in seating),
    )
    if not outcome.finished:
        return outcome, {}
    figures: dict[str, Any] = {"turns": outcome.turns, "margin": outcome.margin, **Counter(clauses)}
    figures["shared"] = len(state.winners) > 1
    for seat, bot in enumerate(seating):
        share = Fraction(1, len(state.winners)) if seat in state.winners else 0
        order = (seat - (choosers or [0])[0]) % players
        figures |= dict.fromkeys((f"seat {seat}", f"bot {bot}", f"order {order}"), share)
    return outcome, figures


def _count(
    pair: Sequence[_Played],
    readings: Sequence[_Counts],
    changes: _Counts,
    on_game: Callable[[Outcome], object] | None,
) -> None:
    for (outcome, figures), counts in zip(pair, readings, strict=True):
        for name, value in figures.items():
            counts[name][value] += 1
        if on_game:
            on_game(outcome)
    if len(pair) == 2:
        (first, before), (second, after) = pair
        changes["differ"][evolve(second, against=False) != first] += 1
        for name in before.keys() & after.keys():
            changes[name][after[name] - before[name]] += 1


def _result(plan: _Plan, games: int, table: State, counts: _Counts) -> Simulation:
    def total(name: str) -> Any:
        return sum(value * times for value, times in counts[name].items())

    def wins(by: str) -> Wins:
        won = [total(f"{by} {n}") for n in range(len(plan.bots))]
        rates = tuple(float(each / (finished or 1)) for each in won)
        return Wins(tuple(map(float, won)), rates, tuple(wilson(rate, finished) for rate in rates))

    turns, length = counts["turns"], None
    if finished := turns.total():
        length = Length(fmean(turns.elements()), pstdev(turns.elements()), min(turns), max(turns))
    clauses = sorted(name for name in counts if "." in name)
    return Simulation(
        setup=table.setup,
        bots=tuple(map(bot_name, plan.bots)),
        seed=plan.seed,
        max_turns=plan.max_turns,
        games=games,
        unfinished=games - finished,
        shared=total("shared"),
        **asdict(wins("seat"), recurse=False),
        length=length,
        clauses={clause: Firing(total(clause), counts[clause].total()) for clause in clauses},
        start=None if table == game_at(table).start(table.setup) else table,
        by_order=wins("order"),
        by_bot=wins("bot") if plan.rotate else None,
    )


def _differences(plan: _Plan, changes: _Counts) -> Differences | None:
    if (pairs := changes["turns"].total()) < 2:
        return None
    seats, turns = range(len(plan.bots)), _change(changes["turns"], plan.max_turns)
    most = max(kit_for(table.setup).values.most_score(table.setup) for table in plan.tables)
    # Only a lone player's margin can be negative.
    margin = _change(changes["margin"], 2 * most if len(seats) == 1 else most)
    ways = "seat", "bot", "order"
    wins = [tuple(_change(changes[f"{by} {n}"], 1) for n in seats) for by in ways]
    return Differences(changes["differ"][True], pairs, turns, margin, *wins)


def _change(samples: Counter[Any], most: float) -> Change:
    """Return the mean of two or more changes from ``-most`` to ``most``, and its 95% interval."""
    mean, pairs = fmean(samples.elements()), samples.total()
    if len(samples) == 1:
        # No spread shows. Yet this share of all pairs may differ from these, by anything possible.
        unseen = 1 - 0.025 ** (1 / pairs)
        return Change(mean, mean - unseen * (most + mean), mean + unseen * (most - mean))
    reach = student(pairs - 1) * stdev(samples.elements()) / sqrt(pairs)
    return Change(mean, max(mean - reach, -float(most)), min(mean + reach, float(most)))
