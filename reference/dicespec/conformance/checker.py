"""Check an implementation against the reference."""

import os
import shlex
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

from attrs import evolve

from dicespec.conformance.failures import failures
from dicespec.conformance.messages import Responder
from dicespec.conformance.plan import Plan
from dicespec.conformance.program import FATAL, Command, Function, Program
from dicespec.conformance.report import Failure, Report
from dicespec.conformance.runner import Runner
from dicespec.conformance.selection import load_known, selector, selects
from dicespec.conformance.tally import REACHED
from dicespec.core.checks import listed, whole, wrong_type
from dicespec.core.errors import InputError
from dicespec.core.wording import counted, joined
from dicespec.engine.scope import scopes

Implementation = str | Sequence[str | os.PathLike[str]] | Responder

GAMES = 80
TIMEOUT = 10.0


def check(  # noqa: PLR0913
    implementation: Implementation,
    *,
    game: str | None = None,
    players: int | None = None,
    variants: Iterable[str] = (),
    rulings: Mapping[str, Any] | None = None,
    clauses: Iterable[str] = (),
    seed: int = 0,
    games: int = GAMES,
    timeout: float = TIMEOUT,
    known_failures: str | os.PathLike[str] | None = None,
    progress: Callable[[str, int, int], None] = lambda *_: None,
) -> Report:
    """Check a command, or a function from a request to its reply. Nothing is left running.

    The keywords are the options of ``dicespec check``. ``progress`` is told the game, and how
    many of its games have been played, out of how many.
    """
    wanted = tuple(selector(name) for name in listed(clauses, "the clauses"))
    if not isinstance(rulings, Mapping | None):
        raise wrong_type(rulings, "the rulings", "a table")
    plans = [Plan(scope, wanted) for scope in scopes(game, players, variants, rulings or {})]
    plans = [plan for plan in plans if any(map(plan.concerns, plan.plain))]
    if not plans:
        raise InputError("no clause in the filter governs these games")
    known = load_known(known_failures) if known_failures is not None else ()
    whole(seed, "the seed", -(2**64), 2**64)
    whole(games, "the number of games", 0, 1_000_000)
    found: list[Failure] = []
    checked: list[str] = []
    not_checked: list[str] = []
    with _unwinding_on_signals(), closing(_program(implementation, timeout)) as program:
        for plan in plans:
            name = plan.scope.game.NAME
            if any(failure.kind in FATAL for failure in found):
                not_checked.append(f"{name}: the whole game: the program broke down")
                continue
            runner = Runner(program, plan, seed)
            runner.run(games, partial(progress, name))
            # Trouble that is no rule's fault is the same trouble in the other game.
            seen = [(each.message, each.clauses) for each in found]
            found += (f for f in _in_scope(runner) if (f.message, f.clauses) not in seen)
            checked += (f"{name}: {line}" for line in _checked(runner))
            lines = runner.tally.not_checked(runner.abilities.taken_up, runner.abilities.lacks)
            not_checked += (f"{name}: {line}" for line in lines)

    likeliest = [clause for failure in found for clause in failure.clauses[:1]]
    found = [evolve(f, known=any(selects(known, c) for c in f.clauses[:1])) for f in found]
    return Report(
        seed=seed,
        checked=tuple(checked),
        failures=tuple(failure for failure in found if not failure.known),
        known=tuple(failure for failure in found if failure.known),
        stale=tuple(entry for entry in known if not any(selects([entry], c) for c in likeliest)),
        not_checked=tuple(not_checked),
    )


def _program(implementation: Implementation, timeout: float) -> Program:
    if isinstance(timeout, bool) or not isinstance(timeout, int | float):
        raise wrong_type(timeout, "the timeout", "a number of seconds")
    if not timeout > 0:
        raise InputError(f"the timeout must be more than 0 seconds, not {timeout}")
    if callable(implementation):
        return Function(implementation)
    try:
        words = shlex.split(implementation) if isinstance(implementation, str) else implementation
        arguments = [os.fspath(word) for word in listed(words, "the command")]
    except (TypeError, ValueError) as error:
        raise InputError(f"cannot read the command: {error}") from None
    if not arguments:
        raise InputError("name the program to check, as in: dicespec check -- node game.js")
    return Command(arguments, timeout)


def _in_scope(runner: Runner) -> list[Failure]:
    found = failures(runner)
    wanted = [each for each in found if not each.clauses or runner.plan.wants(each.clauses)]
    if runner.tally.cut_short:
        games = counted(runner.tally.cut_short, "game")
        runner.tally.notes.append(f"the rest of {games}, after a failure")
    runner.tally.notes += (
        f"a failure outside the clause filter, likeliest [{failure.clauses[0]}]"
        for failure in found
        if failure not in wanted
    )
    return wanted


def _checked(runner: Runner) -> Iterator[str]:
    tally, plan = runner.tally, runner.plan
    # Opening tables and refusals alone check no game, though they may check a clause.
    if plan.wants(tally.coverage.clauses(REACHED)) if plan.wanted else tally.results:
        played = joined([counted(n, what) for what, n in tally.played.items() if n] or ["set-ups"])
        yield f"{tally.replies:,} replies agreed, over {played}"


class _Signalled(BaseException):
    """Carries a signal's number out through every ``finally``."""


def _unwind(number: int, _frame: object) -> None:
    raise _Signalled(number)


@contextmanager
def _unwinding_on_signals() -> Iterator[None]:
    """Hold back a signal that would end this process, until the program has been stopped."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    in_main = threading.current_thread() is threading.main_thread()
    numbers = [n for n in numbers if in_main and signal.getsignal(n) == signal.SIG_DFL]
    for number in numbers:
        signal.signal(number, _unwind)
    try:
        yield
    except _Signalled as signalled:
        signal.signal(signalled.args[0], signal.SIG_DFL)
        signal.raise_signal(signalled.args[0])
        raise
    finally:
        for number in numbers:
            signal.signal(number, signal.SIG_DFL)
