"""Play many games between bots."""

import pickle
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from contextlib import closing
from fractions import Fraction
from functools import partial
from itertools import product
from random import Random
from statistics import fmean, pstdev
from typing import Any, NamedTuple

from attrs import asdict, evolve

from dicespec.core.checks import listed, whole, wrong_type
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Setup, State
from dicespec.formats.tables import brief_position, from_position
from dicespec.games import game_at, game_of
from dicespec.kits import kit_for
from dicespec.play.bots import Bot, BotError, ask, bot_name, find_bot
from dicespec.play.results import Change, Differences, Firing, Length, Outcome, Simulation, Wins
from dicespec.sampling.intervals import around_mean, wilson
from dicespec.sampling.workers import MOST_PROCESSES, Results, on_executor, on_jobs

MAX_TURNS = 5_000

_LARGEST_BATCH = 25
_ASSUMED_WORKERS = 32

# How often each figure took each value. No game is kept, so memory stays flat.
_Counts = defaultdict[object, Counter[Any]]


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
    with closing(_batches(plan, games, jobs, executor)) as batches:
        return _summary(plan, batches, on_game, progress)


class _Plan(NamedTuple):
    """``tables`` holds the table that play starts from, under one reading or under two."""

    tables: tuple[State, ...]
    bots: tuple[Bot | str, ...]
    rotate: bool
    seed: int
    max_turns: int


class _Played(NamedTuple):
    """How a game ended, its winners by seat, bot and order, and the clauses that fired."""

    outcome: Outcome
    winners: dict[str, tuple[int, ...]]
    clauses: Counter[str]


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


def _batches(
    plan: _Plan, games: int, jobs: int | None, executor: Executor | None
) -> Results[list[list[_Played]]]:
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
        scores=kit.bots.scores(state),
        bots=tuple(bot_name(plan.bots[bot]) for bot in seating),
    )
    order = [(seat - (choosers or [0])[0]) % players for seat in range(players)]
    places = {"seat": range(players), "bot": seating, "order": order}
    winners = {by: tuple(place[seat] for seat in state.winners) for by, place in places.items()}
    return _Played(outcome, winners, Counter(clauses))


def _summary(
    plan: _Plan,
    batches: Iterable[list[list[_Played]]],
    on_game: Callable[[Outcome], object] | None,
    progress: Callable[[int], object] | None,
) -> Simulation:
    games, (changes, *readings) = 0, [_Counts(Counter) for _ in range(1 + len(plan.tables))]
    for batch in batches:
        for played in batch:
            for counts, game in zip(readings, played, strict=True):
                _count(counts, game)
                if on_game:
                    on_game(game.outcome)
            if len(played) == 2:
                _compare(changes, *played)
        games += len(batch)
        if progress:
            progress(games)
    first, *other = map(partial(_result, plan, games), plan.tables, readings)
    return (
        evolve(first, against=other[0], differences=_differences(plan, changes)) if other else first
    )


def _count(counts: _Counts, game: _Played) -> None:
    if game.outcome.finished:
        counts["times"].update(game.clauses)
        counts["games"].update(game.clauses.keys())
        counts["turns"][game.outcome.turns] += 1
        for by, winners in game.winners.items():
            counts[by][winners] += 1


def _result(plan: _Plan, games: int, table: State, counts: _Counts) -> Simulation:
    def wins(by: str) -> Wins:
        players = range(len(plan.bots))
        won = [sum(n * _share(player, who) for who, n in counts[by].items()) for player in players]
        rates = tuple(float(each / (finished or 1)) for each in won)
        return Wins(tuple(map(float, won)), rates, tuple(wilson(rate, finished) for rate in rates))

    turns, times, length = counts["turns"], counts["times"], None
    if finished := turns.total():
        length = Length(fmean(turns.elements()), pstdev(turns.elements()), min(turns), max(turns))
    return Simulation(
        setup=table.setup,
        bots=tuple(map(bot_name, plan.bots)),
        seed=plan.seed,
        max_turns=plan.max_turns,
        games=games,
        unfinished=games - finished,
        shared=sum(n for seats, n in counts["seat"].items() if len(seats) > 1),
        **asdict(wins("seat"), recurse=False),
        length=length,
        clauses={each: Firing(times[each], counts["games"][each]) for each in sorted(times)},
        start=None if table == game_at(table).start(table.setup) else table,
        by_order=wins("order"),
        by_bot=wins("bot") if plan.rotate else None,
    )


def _compare(changes: _Counts, first: _Played, second: _Played) -> None:
    changes["differ"][evolve(second.outcome, against=False) != first.outcome] += 1
    if not (first.outcome.finished and second.outcome.finished):
        return
    changes["turns"][second.outcome.turns - first.outcome.turns] += 1
    changes["margin"][second.outcome.margin - first.outcome.margin] += 1
    for by, n in product(first.winners, range(len(first.outcome.bots))):
        changes[by, n][_share(n, second.winners[by]) - _share(n, first.winners[by])] += 1


def _differences(plan: _Plan, changes: _Counts) -> Differences | None:
    def change(figure: object, most: float = 1) -> Change:
        return Change(*around_mean(changes[figure], float(most)))

    if (pairs := changes["turns"].total()) < 2:
        return None
    players = len(plan.bots)
    most = max(kit_for(table.setup).bots.most_score(table.setup) for table in plan.tables)
    margin = change("margin", 2 * most if players == 1 else most)  # Only a lone player's is signed.
    wins = [tuple(change((by, n)) for n in range(players)) for by in ("seat", "bot", "order")]
    return Differences(
        changes["differ"][True], pairs, change("turns", plan.max_turns), margin, *wins
    )


def _share(player: int, winners: tuple[int, ...]) -> int | Fraction:
    """Split one win evenly among its winners."""
    return Fraction(1, len(winners)) if player in winners else 0
