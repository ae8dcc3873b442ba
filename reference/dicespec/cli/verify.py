"""``dicespec verify``: check every clause, by sampling and with ``--prove`` in full."""

import gc
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from typer import Exit, Option

from dicespec.cli import AsJson, Rulings, Variants, parse_rulings
from dicespec.cli.output import BROKEN, print_json, progress_bar
from dicespec.cli.verify_report import as_document, outcome, print_report
from dicespec.core.checks import whole
from dicespec.sampling.scope import Scope, scope_of, scopes
from dicespec.sampling.workers import MOST_PROCESSES, cores
from dicespec.verification import Result, proofs, suite

_DEEP = 10


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """Cases are many small objects with no cycles, so searching them for garbage wastes time."""
    usual = gc.get_threshold()
    gc.set_threshold(100_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@_seldom_collecting()
def command(
    game: Annotated[
        str | None, Option("--game", metavar="GAME", help="Only las-vegas, or only ricochet.")
    ] = None,
    players: Annotated[
        int | None, Option("--players", metavar="N", help="Only games of so many players.")
    ] = None,
    variants: Variants = None,
    rulings: Rulings = None,
    seed: Annotated[
        int | None, Option("--seed", metavar="S", help="Repeat the run that printed this seed.")
    ] = None,
    deep: Annotated[
        bool, Option("--deep", help="Sample ten times as much, and allow larger proofs.")
    ] = False,
    prove: Annotated[
        bool, Option("--prove", help="Add exhaustive checks: proved, refuted or undecided.")
    ] = False,
    as_json: AsJson = False,
    jobs: Annotated[
        int | None, Option("--jobs", metavar="N", help="Use so many processes, not one a core.")
    ] = None,
) -> None:
    """Check the rules against every clause of the spec.

    Plays whole games and rare positions over every number of players, variant and switch that the
    options leave open. A failure prints a shrunk game and its clause, and exits 1.
    """
    chosen = scopes(game, players, variants or (), parse_rulings(rulings))
    seed = secrets.randbelow(10**6) if seed is None else seed
    workers = cores() if jobs is None else whole(jobs, "--jobs", 1, MOST_PROCESSES)
    # Proofs go first, so that work which is too large is announced at once.
    proved = [result for scope in chosen if prove for result in _proofs(scope, deep, workers)]
    with progress_bar(f"Sampling with seed {seed}") as advance:
        effort = _DEEP if deep else 1
        report = suite.verify(
            chosen, seed, effort=effort, jobs=workers, proofs=proved, on_progress=advance
        )
    if as_json:
        print_json(as_document(report))
    else:
        print_report(report)
    if not report.ok:
        raise Exit(BROKEN)


def _proofs(scope: Scope, deep: bool, jobs: int) -> list[Result]:
    scope = scope_of(scope.game, scope.players, scope.variants or (), scope.rulings)
    work = proofs.work_on(scope, deep=deep)
    results, progress = [], dict[str, tuple[int, int]]()
    _announce(f"Proving {scope.game.NAME}")
    with progress_bar("Proving") as advance:

        def on_progress(name: str, done: int, total: int) -> None:
            progress[name] = done, total
            advance(*map(sum, zip(*progress.values(), strict=True)))

        for result in proofs.each_proof(scope, work, jobs, on_progress):
            results.append(result)
            if not result.ok:
                _announce(
                    f"{result.name} is {'a ' * result.finding}{outcome(result)}. {result.reason}"
                )
    return results


def _announce(news: str) -> None:
    print(news, file=sys.stderr)
