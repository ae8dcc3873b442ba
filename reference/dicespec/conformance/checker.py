"""Check an implementation against the reference."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from dicespec.conformance.diagnosis import failures
from dicespec.conformance.plan import Plan
from dicespec.conformance.program import FATAL, Implementation, running
from dicespec.conformance.report import Failure, Report, Results, covers
from dicespec.conformance.runner import Runner
from dicespec.conformance.tally import REACHED
from dicespec.core.checks import whole, wrong_type
from dicespec.core.errors import InputError
from dicespec.core.wording import counted, joined
from dicespec.sampling.scope import scopes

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
    results = Results(clauses, known_failures, seed)
    if not isinstance(rulings, Mapping | None):
        raise wrong_type(rulings, "the rulings", "a table")
    plans = [Plan(each, results.wanted) for each in scopes(game, players, variants, rulings or {})]
    plans = [plan for plan in plans if any(map(plan.concerns, plan.plain))]
    if not plans:
        raise InputError("no clause in the filter governs these games")
    whole(games, "the number of games", 0, 1_000_000)
    found: list[Failure] = []
    reached, blocked = set[str](), set[str]()
    with running(implementation, timeout) as program:
        for plan in plans:
            name = plan.scope.game.NAME
            if any(failure.kind in FATAL for failure in found):
                results.add(name, not_checked=["the whole game: the program broke down"])
                continue
            runner = Runner(program, plan, seed)
            runner.run(games, partial(progress, name))
            found = failures(runner, results.known)
            tally, abilities = runner.tally, runner.abilities
            tally.count_broken({clause for failure in found for clause in failure.clauses[:1]})
            not_checked = tally.not_checked(abilities.taken_up, abilities.lacks)
            results.add(name, found, _checked(runner), not_checked)
            reached |= tally.reached
            blocked |= tally.blocked
    return results.report(
        name for name in results.wanted if covers(name, blocked) or not covers(name, reached)
    )


def _checked(runner: Runner) -> Iterator[str]:
    tally, plan = runner.tally, runner.plan
    # Opening tables and refusals alone check no game, though they may check a clause.
    if plan.wants(tally.coverage.clauses(REACHED)) if plan.wanted else tally.results:
        played = joined([counted(n, what) for what, n in tally.played.items() if n] or ["set-ups"])
        yield f"{tally.replies:,} replies agreed, over {played}"
