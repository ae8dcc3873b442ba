"""``dicespec verify``: check every clause, by sampling and with ``--prove`` in full."""

import gc
import secrets
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Annotated, Any

from attrs import asdict, evolve
from rich.console import Console
from rich.padding import Padding
from rich.table import Column, Table
from rich.text import Text
from typer import Exit, Option

from dicespec.cli import (
    BROKEN,
    AsJson,
    Rulings,
    Variants,
    console,
    parse_rulings,
    print_json,
    progress_bar,
)
from dicespec.core.catalogue import clauses
from dicespec.core.checks import whole
from dicespec.core.wording import joined
from dicespec.engine.text import printable
from dicespec.sampling.scope import Scope, scope_of, scopes
from dicespec.sampling.workers import MOST_PROCESSES, cores
from dicespec.verification import Result, proofs, suite
from dicespec.verification.invariants import agrees_with_the_model
from dicespec.verification.suite import ClauseStatus, Report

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
            if result.verdict != "proved":
                what = "a finding" if result.finding else result.verdict
                _announce(f"{result.name} is {what}. {result.reason}")
    return results


def _announce(news: str) -> None:
    print(news, file=sys.stderr)


_STYLES = {
    **dict.fromkeys(["verified", "sampled", "held", "proved"], "green"),
    **dict.fromkeys(["broken", "refuted"], "bold red"),
    **dict.fromkeys(["suspect", "not reached", "undecided", "finding"], "yellow"),
    "not applicable": "dim",
}
#: One fault can break many properties. The first few say enough.
_FAILURES_IN_FULL = 3
#: A file or a pipe gets one line for each clause.
_WIDE = 104


def as_document(report: Report) -> dict[str, Any]:
    """Return the report, ready for JSON."""
    return {
        "ok": report.ok,
        "seed": report.seed,
        "clauses": [
            {**asdict(clause), "exercised": clause.exercised, "proved": bool(clause.proved_by)}
            for clause in report.clauses
        ],
        "properties": [
            {
                **asdict(result, recurse=False),
                "ok": result.ok,
                "finding": result.finding,
                "counterexample": result.counterexample and result.counterexample.text(),
            }
            for result in report.properties
        ],
    }


def print_report(report: Report) -> None:
    """Print the clauses, the properties, any failures, and last the verdict."""
    out = console()
    if not out.is_terminal:
        out.width = max(out.width, _WIDE)
    with out.capture() as captured:
        _print_all(out, report)
    # Rich pads every cell, which a file or a diff has no use for.
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


def _print_all(out: Console, report: Report) -> None:
    sampled = [result for result in report.properties if result.method == "sampled"]
    exhaustive = [result for result in report.properties if result.method == "exhaustive"]
    out.print(_clauses(report.clauses, bool(exhaustive)), "", _properties(sampled), sep="\n")
    out.print(f"\nSampled from {report.played}.")
    if exhaustive:
        out.print("\nExhaustive checks", style="bold")
    by_clause: dict[tuple[str, ...], Result] = {}
    for result in (result for result in sampled if not result.ok):
        by_clause.setdefault(result.clauses[:1], result)
    failed = list(by_clause.values())[:_FAILURES_IN_FULL]
    for result in (*sorted(exhaustive, key=lambda each: (not each.ok, each.finding)), *failed):
        _print_result(out, result)

    statuses = Counter(clause.status for clause in report.clauses)
    out.print(f"\nClauses: {joined(f'{n} {status}' for status, n in statuses.most_common())}.")
    if exhaustive:
        proved = sum(bool(clause.proved_by) for clause in report.clauses)
        out.print(
            f"Of those verified, {proved} proved and {statuses['verified'] - proved} only sampled."
        )
    for title, results in (("Sampled properties", sampled), ("Exhaustive checks", exhaustive)):
        if verdicts := Counter(result.verdict for result in results).most_common():
            out.print(f"{title}: {joined(f'{n} {verdict}' for verdict, n in verdicts)}.")
    verdict = Text("OK", "bold green") if report.ok else Text("NOT OK", "bold red")
    if report.ok and any(result.finding for result in exhaustive):
        verdict = Text.assemble(verdict, ". The game works, and no rule is broken. See the finding")
    out.print(Text.assemble(verdict, f". Repeat this run with --seed {report.seed}."))


def _table(*columns: Column) -> Table:
    return Table(*columns, box=None, pad_edge=False, header_style="bold")


def _clauses(coverage: Sequence[ClauseStatus], with_proofs: bool) -> Table:
    table = _table(
        Column("Clause", no_wrap=True),
        Column("Status", no_wrap=True),
        Column("Exercised", justify="right", no_wrap=True),
        Column("Checked by", overflow="fold"),
    )
    for row in _rows(coverage):
        # A claim says more about a clause than the comparison with the model does.
        checked = min(row.checks, key=lambda name: name == agrees_with_the_model.name, default="")
        count = f"{row.exercised:,}" if row.status != "not applicable" else ""
        status: str = row.status
        if with_proofs and status == "verified":
            status, checked = "proved" if row.proved_by else "sampled", row.proved_by or checked
        table.add_row(row.id, Text(status, _STYLES[status]), count, checked.replace("_", " "))
    return table


def _rows(coverage: Sequence[ClauseStatus]) -> list[ClauseStatus]:
    """Give a book or a section that does not apply at all a single row."""
    spec, rows = clauses(), {}
    used = [spec[row.id] for row in coverage if row.status != "not applicable"]
    parts = {part for clause in used for part in (clause.book, clause.section)}
    for row in coverage:
        unused = [part for part in (spec[row.id].book, spec[row.id].section) if part not in parts]
        name = f"{unused[0]}.*" if unused else row.id
        rows[name] = evolve(row, id=name)
    return list(rows.values())


def _properties(results: Sequence[Result]) -> Table:
    table = _table(
        Column("Sampled property", overflow="fold"),
        Column("Verdict", no_wrap=True),
        Column("Cases", justify="right", no_wrap=True),
    )
    for result in results:
        verdict = Text(result.verdict, _STYLES[result.verdict])
        table.add_row(result.name, verdict, f"{result.cases:,}")
    return table


def _print_result(out: Console, result: Result) -> None:
    word = result.verdict
    how = ", by cases and a written argument" if result.reasoned else ""
    out.print(Text.assemble("\n", (word, _STYLES[word]), f": {result.name}{how}"))
    lines = [("Claim", result.claim)]
    if result.method == "exhaustive":
        lines += [("Scope", result.scope), ("Cases", f"{result.cases:,}")]
    lines += [("Reason", result.reason), *(("Note", note) for note in result.notes)]
    if word == "refuted" and result.clauses:
        first, *others = result.clauses
        text = clauses()[first].text.partition("\n")[0] if first in clauses() else ""
        lines += [("Clause", f"[{first}] {text}"), ("Or else", " ".join(f"[{c}]" for c in others))]
    grid = Table.grid(Column(style="bold"), Column(overflow="fold"), padding=(0, 2))
    for label, text in lines:
        if text:
            grid.add_row(label, printable(text))
    out.print(Padding(grid, (0, 0, 0, 2), expand=False))
    if result.counterexample:
        # Unwrapped and unindented, so that it can be pasted into a file for `dicespec replay`.
        out.print(f"\n{result.counterexample.text()}", soft_wrap=True, end="")
