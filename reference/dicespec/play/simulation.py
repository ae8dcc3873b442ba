"""Play many games between bots."""

import pickle
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Executor
from contextlib import closing
from functools import partial

from attrs import evolve

from dicespec.core.checks import listed, whole, wrong_type
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Setup, State
from dicespec.formats.tables import brief_position, from_position
from dicespec.games import game_of
from dicespec.play.bots import Bot, BotError, bot_name, find_bot
from dicespec.play.experiment import Experiment, Played
from dicespec.play.outcomes import Outcome
from dicespec.play.results import Simulation
from dicespec.play.tally import Pairs, Tally
from dicespec.sampling.workers import MOST_PROCESSES, Results, on_executor, on_processes

MAX_TURNS = 5_000

_LARGEST_BATCH = 25
_ASSUMED_WORKERS = 32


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
    after ``max_turns`` choices is unfinished.

    The games are played in this process, or in ``jobs`` new ones, or on an ``executor``, in
    which case ``jobs`` says how many workers to keep busy (32 by default). The result is the
    same in every case. ``on_game`` is called with each game's ``Outcome``, in order, and
    ``progress`` with the number of games played so far.
    """
    table = _start(setup)
    games = whole(games, "games", 1) if against is None else whole(games, "games to compare", 2)
    if not isinstance(rotate, bool):
        raise wrong_type(rotate, "rotate", "True or False")
    for name, function in {"on_game": on_game, "progress": progress}.items():
        if not (function is None or callable(function)):
            raise wrong_type(function, name, "a function")
    experiment = Experiment(
        tables=(table,) if against is None else (table, _under(against, table)),
        bots=_seated(bots, table.setup.players),
        rotate=rotate,
        seed=whole(seed, "the seed", -(2**128), 2**128),
        max_turns=whole(max_turns, "max_turns", 1),
    )
    with closing(_batches(experiment, games, jobs, executor)) as batches:
        return _summary(experiment, batches, on_game, progress)


def _summary(
    experiment: Experiment,
    batches: Iterable[list[list[Played]]],
    on_game: Callable[[Outcome], object] | None,
    progress: Callable[[int], object] | None,
) -> Simulation:
    tallies = [Tally(experiment, table) for table in experiment.tables]
    pairs = Pairs(len(experiment.bots)) if len(tallies) > 1 else None
    for batch in batches:
        for readings in zip(*batch, strict=True):
            for tally, game in zip(tallies, readings, strict=True):
                tally.count(game)
                if on_game:
                    on_game(game.outcome)
            if pairs:
                pairs.count(*readings)
        if progress:
            progress(tallies[0].games)
    result = tallies[0].result()
    if pairs:
        return evolve(result, against=tallies[1].result(), differences=pairs.differences())
    return result


def _start(given: Setup | State) -> State:
    if not isinstance(given, State):
        return game_of(given).start(given)
    if given.is_over:
        raise InputError("the game is over, so nothing is left to play from that table")
    return given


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


def _batches(
    experiment: Experiment, games: int, jobs: int | None, executor: Executor | None
) -> Results[list[list[Played]]]:
    workers = _workers(jobs, executor)
    size = min(games // (workers * 4) + 1, _LARGEST_BATCH)
    tasks = (partial(experiment.play, range(games)[n : n + size]) for n in range(0, games, size))
    if executor is not None:
        return on_executor(executor, tasks, workers)
    if workers == 1:
        return (task() for task in tasks)
    _check_sendable(experiment.bots)
    return on_processes(tasks, min(workers, games))


def _seated(bots: Bot | str | Sequence[Bot | str], players: int) -> tuple[Bot | str, ...]:
    given = (bots,) if isinstance(bots, str) or callable(bots) else listed(bots, "bots")
    if len(given) not in {1, players}:
        raise InputError(f"give one bot for all the seats or {players}, not {len(given)}")
    for bot in given:
        find_bot(bot)
    return given * (players // len(given))


def _workers(jobs: int | None, executor: Executor | None) -> int:
    if executor is None:
        return 1 if jobs is None else whole(jobs, "jobs", 1, MOST_PROCESSES)
    if not isinstance(executor, Executor):
        raise wrong_type(executor, "the executor", "a concurrent.futures.Executor")
    return _ASSUMED_WORKERS if jobs is None else whole(jobs, "jobs", 1)


def _check_sendable(bots: Sequence[Bot | str]) -> None:
    for bot in bots:
        try:
            pickle.dumps(bot)
        except (pickle.PicklingError, AttributeError, TypeError) as error:
            raise BotError(
                f"the bot {bot_name(bot)} cannot be sent to another process; "
                "define it at the top level of a module"
            ) from error
