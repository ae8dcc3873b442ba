"""Exhaustive checks of the rules, under any variants and switches."""

from collections.abc import Iterable, Iterator, Mapping
from traceback import walk_tb
from typing import Any

from attrs import evolve

from dicespec.core.checks import listed, whole
from dicespec.core.game import Game
from dicespec.engine.parts.proofs import Proofs, Work, claim
from dicespec.engine.results import Result
from dicespec.engine.watchdog import Stalled, in_the_rules
from dicespec.sampling.scope import scope_of
from dicespec.sampling.workers import MOST_PROCESSES
from dicespec.verification.crashes import crash
from dicespec.verification.exhaustive import OnProgress, decide

__all__ = ["prove"]

_FINISH = claim("the_proofs_finish", "The rules answer every case that is put to them.")


def prove(  # noqa: PLR0913
    game: Game | str,
    players: int | None = None,
    variants: Iterable[str] = (),
    rulings: Mapping[str, Any] | None = None,
    *,
    on_progress: OnProgress | None = None,
    deep: bool = False,
    jobs: int = 1,
    every_claim: bool = False,
) -> list[Result]:
    """Answer the claims about a game with proved, refuted or undecided.

    The list ends with the main claims: Las Vegas's piles, payouts and deck, or Ricochet's moves
    and ending. The other checks come before them, but only if they are refuted. ``every_claim``
    returns them all, and proves every variant too unless some are named.

    Without ``players``, the claims are about every number that can play. Work that is over a
    limit is undecided at once; ``deep`` raises the limits tenfold. ``jobs`` is the number of
    processes. ``on_progress`` is called with a result's name, the work done and the work in all.
    """
    work = work_on(game, players, variants, rulings, deep=deep)
    jobs, main = whole(jobs, "jobs", 1, MOST_PROCESSES), Proofs.of(work.scope.game, ()).main
    results = [
        result
        for result in each_proof(work, jobs, on_progress, every_variant=every_claim)
        if every_claim or result.name in (*main, _FINISH.name) or result.verdict == "refuted"
    ]
    return sorted(results, key=lambda each: main.index(each.name) if each.name in main else -1)


def each_proof(
    work: Work, jobs: int = 1, on_progress: OnProgress | None = None, *, every_variant: bool = True
) -> Iterator[Result]:
    """Yield each result as soon as it is known: first those that are over a limit."""
    game = work.scope.game
    try:
        unnamed = game.VARIANTS if every_variant else Proofs.of(game, ()).usual
        kit = Proofs.of(game, work.scope.variants or unnamed)
        yield from decide(kit, work, jobs, on_progress or (lambda _name, _done, _total: None))
    except (Exception, Stalled) as error:  # The rules under test may be broken in any way.
        stopped = evolve(_FINISH, scope="every proof", reason=f"The proofs stopped at {error!r}.")
        if any(in_the_rules(frame) for frame, _ in walk_tb(error.__traceback__)):
            stopped = evolve(stopped, verdict="refuted", clauses=crash(error).clauses)
        yield stopped


def work_on(
    game: Game | str,
    players: int | None = None,
    variants: Iterable[str] = (),
    rulings: Mapping[str, Any] | None = None,
    *,
    deep: bool = False,
) -> Work:
    """Read the caller's choices, and raise if nobody can play them."""
    return Work(scope_of(game, players, listed(variants, "the variants"), rulings), deep)
