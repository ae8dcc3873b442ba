"""Play many games between bots."""

import pickle
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from random import Random

from dicespec.core.checks import listed, whole, wrong_type
from dicespec.core.errors import InputError
from dicespec.core.game import Setup
from dicespec.engine.workers import MOST_PROCESSES, on_executor, on_processes
from dicespec.games import game_of
from dicespec.play.bots import Bot, BotError, ask, bot_name, find_bot
from dicespec.play.results import Simulation, Tally, summarise

MAX_TURNS = 5_000

_LARGEST_BATCH = 25
_ASSUMED_WORKERS = 32


def simulate(  # noqa: PLR0913
    setup: Setup,
    games: int,
    *,
    bots: Bot | str | Sequence[Bot | str] = "random",
    seed: int = 0,
    max_turns: int = MAX_TURNS,
    jobs: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[int], object] | None = None,
) -> Simulation:
    """Play so many games, and report who won, how long they took and which clauses fired.

    ``bots`` is one bot for all the seats, or one for each. A game that is still going after
    ``max_turns`` choices is unfinished. The games are played in this process, or in ``jobs``
    new ones, or on an ``executor``, in which case ``jobs`` says how many workers to keep busy
    (32 by default). The result is the same in every case. ``progress`` is called with the
    number of games played so far.
    """
    game_of(setup)
    seated = _seated(bots, setup.players)
    play = partial(_play, setup, seated, _a_seed(seed), whole(max_turns, "max_turns", 1))
    workers = _workers(jobs, executor)
    size = min(whole(games, "games", 1) // (workers * 4) + 1, _LARGEST_BATCH)
    tasks = (partial(play, range(games)[first : first + size]) for first in range(0, games, size))

    if executor is not None:
        batches = on_executor(executor, tasks, workers)
    elif workers > 1:
        _check_sendable(seated)
        batches = on_processes(tasks, min(workers, games))
    else:
        batches = (task() for task in tasks)
    total = Tally()
    with closing(batches):
        for batch in batches:
            total.add(batch)
            if progress:
                progress(total.games)
    return summarise(total, setup, tuple(map(bot_name, seated)), seed, max_turns)


def _a_seed(seed: int) -> int:
    return whole(seed, "the seed", -(2**128), 2**128)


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


def _play(
    setup: Setup, seated: Sequence[Bot | str], seed: int, max_turns: int, numbers: range
) -> Tally:
    game, bots, tally = game_of(setup), [find_bot(bot) for bot in seated], Tally()
    for number in numbers:
        # A game has chance of its own, so it does not matter where or when it is played.
        dice, choosing = Random(f"dice {seed} {number}"), Random(f"bots {seed} {number}")
        state, turns, clauses = game.start(setup), 0, list[str]()
        while (expects := state.expects) is not None:
            if expects != "choice":
                action = game.sample(state, dice)
            elif turns < max_turns:
                action, turns = ask(bots[state.turn], state, choosing), turns + 1
            else:
                break
            state, events = game.apply(state, action)
            clauses += [event.clause for event in events]
        tally.count(state, turns, Counter(clauses))
    return tally
