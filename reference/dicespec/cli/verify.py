"""``dicespec verify``: check every clause, by sampling and with ``--prove`` in full."""

import secrets
import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any

from attrs import asdict
from typer import Exit, Option

from dicespec import cli
from dicespec.cli import AsJson, Rulings, Variants, parse_rulings, progress_bar
from dicespec.core.catalogue import Clause, clauses
from dicespec.core.checks import whole
from dicespec.core.errors import InputError, RuleViolation, Stalled
from dicespec.core.wording import joined
from dicespec.engine.text import printable
from dicespec.sampling.scope import Scope, scope_of, scopes
from dicespec.sampling.workers import MOST_PROCESSES, cores
from dicespec.verification import Result, proofs, suite
from dicespec.verification.crashes import watched
from dicespec.verification.invariants import agrees_with_the_model
from dicespec.verification.suite import Report

_Row = tuple[str, str, str, str]

# A status or a verdict fills a cell of a table, or opens a line.
_STATUS = r"(^|(?<=  ))({})(?=  |[:.]|$)"
_STYLES = {
    "green": _STATUS.format("verified|sampled|held|proved|OK"),
    "bold red": _STATUS.format("broken|refuted|NOT OK"),
    "yellow": _STATUS.format("suspect|amended|not reached|undecided|finding"),
    "dim": _STATUS.format("not applicable"),
    "bold": "^(Clause|Sampled property)  .*|^Exhaustive checks$",
}
#: One fault can break many properties. The first few say enough.
_FAILURES_IN_FULL = 3

_GAME = Option("--game", metavar="GAME", help="Only las-vegas, or only ricochet.")
_SEED = Option(metavar="S", help="Repeat the run that printed this seed.")
_DEEP = Option("--deep", help="Sample ten times as much, and allow larger proofs.")
_PROVE = Option("--prove", help="Add exhaustive checks: proved, refuted or undecided.")
_JOBS = Option(metavar="N", help="Use so many processes, not one a core.")


def command(
    game: Annotated[str | None, _GAME] = None,
    players: Annotated[int | None, Option(metavar="N", help="Only games of N players.")] = None,
    variants: Variants = None,
    rulings: Rulings = None,
    seed: Annotated[int | None, _SEED] = None,
    deep: Annotated[bool, _DEEP] = False,
    prove: Annotated[bool, _PROVE] = False,
    as_json: AsJson = False,
    jobs: Annotated[int | None, _JOBS] = None,
) -> None:
    """Check the rules against every clause of the spec.

    Plays whole games and rare positions over every number of players, variant and switch that the
    options leave open. A failure prints a shrunk game and its clause, and exits 1.
    """
    seed = secrets.randbelow(10**6) if seed is None else seed
    workers = cores() if jobs is None else whole(jobs, "--jobs", 1, MOST_PROCESSES)
    named = cli.parse_variants(variants)
    try:
        with watched():
            chosen = scopes(game, players, named, parse_rulings(rulings))
        # Proofs go first, so that work which is too large is announced at once.
        proved = [result for scope in chosen if prove for result in _proofs(scope, deep, workers)]
    except (InputError, RuleViolation):
        raise
    except (Exception, Stalled) as error:  # The options are put to the rules, which may be broken.
        report = suite.stopped(seed, error)
    else:
        effort = 10 if deep else 1
        with progress_bar(f"Sampling with seed {seed}") as advance:
            report = suite.verify(
                chosen, seed, effort=effort, jobs=workers, proofs=proved, on_progress=advance
            )
    if as_json:
        cli.print_json(_document(report))
    else:
        cli.show(_lines(report), _STYLES)
    if not report.ok:
        raise Exit(cli.BROKEN)


def _proofs(scope: Scope, deep: bool, jobs: int) -> Iterator[Result]:
    scope = scope_of(scope.game, scope.players, scope.variants or (), scope.rulings)
    work, progress = proofs.work_on(scope, deep=deep), dict[str, tuple[int, int]]()
    print(f"Proving {scope.game.NAME}", file=sys.stderr)
    with progress_bar("Proving") as advance:

        def on_progress(name: str, done: int, total: int) -> None:
            progress[name] = done, total
            advance(*map(sum, zip(*progress.values(), strict=True)))

        for result in proofs.each_proof(scope, work, jobs, on_progress):
            if result.verdict != "proved":
                verdict = "a finding" if result.finding else result.verdict
                print(f"{result.name} is {verdict}. {result.reason}", file=sys.stderr)
            yield result


def _document(report: Report) -> dict[str, Any]:
    rows, results = [], []
    for row in report.clauses:
        rows.append(asdict(row) | {"exercised": row.exercised, "proved": bool(row.proved_by)})
    for result in report.properties:
        record = result.counterexample and result.counterexample.text()
        derived = {"ok": result.ok, "finding": result.finding, "counterexample": record}
        results.append(asdict(result, recurse=False) | derived)
    return {"ok": report.ok, "seed": report.seed, "clauses": rows, "properties": results}


# The report, for a person


def _lines(report: Report) -> Iterator[str]:
    """Give the clauses, the properties, any failures, and last the verdict."""
    sampled = [result for result in report.properties if result.method == "sampled"]
    exhaustive = [result for result in report.properties if result.method == "exhaustive"]
    rows = dict.fromkeys(_rows(report, with_proofs=bool(exhaustive)))
    yield from _table(("Clause", "Status", "Exercised", "Checked by"), *rows)
    cases = ((result.name, result.verdict, f"{result.cases:,}", "") for result in sampled)
    yield from _table(("Sampled property", "Verdict", "Cases", ""), *cases)
    yield f"Sampled from {report.played}."
    if exhaustive:
        yield "\nExhaustive checks"
    by_clause: dict[tuple[str, ...], Result] = {}
    for result in (result for result in sampled if not result.ok):
        by_clause.setdefault(result.clauses[:1], result)
    failed = list(by_clause.values())[:_FAILURES_IN_FULL]
    exhaustive.sort(key=lambda each: (not each.ok, each.finding))
    effects = [result for result in sampled if result.ok and result.reason]
    for result in (*exhaustive, *effects, *failed):
        yield from _in_full(result, clauses(report.house_rules))

    yield ""
    statuses = [clause.status for clause in report.clauses]
    yield from _totals("Clauses", statuses)
    if exhaustive:
        proved = sum(bool(clause.proved_by) for clause in report.clauses)
        rest = statuses.count("verified") - proved
        yield f"Of those verified, {proved} proved and {rest} only sampled."
    yield from _totals("Sampled properties", [result.verdict for result in sampled])
    yield from _totals("Exhaustive checks", [result.verdict for result in exhaustive])
    verdict = "OK" if report.ok else "NOT OK"
    if report.ok and any(result.finding for result in report.properties):
        verdict += ". The game works, and no rule is broken. See the finding"
    yield f"{verdict}. Repeat this run with --seed {report.seed}."


def _totals(title: str, words: Sequence[str]) -> Iterator[str]:
    if words:
        yield f"{title}: {joined(f'{n} {word}' for word, n in Counter(words).most_common())}."


def _table(heading: _Row, *rows: _Row) -> Iterator[str]:
    """Set all but the last cell in columns. That one is a note, of any length."""
    table = [heading, *rows] if rows else []
    for line, row in zip(cli.aligned([row[:-1] for row in table], left=2), table, strict=True):
        yield f"{line}  {row[-1]}".rstrip()
    yield ""


def _rows(report: Report, with_proofs: bool) -> Iterator[_Row]:
    """Give each clause a row. A book or a section that does not apply at all stands for its own."""
    coverage, known = report.clauses, clauses(report.house_rules)
    parts = {clause.id: (clause.book, clause.section) for clause in known.values()}
    used = {part for row in coverage if row.status != "not applicable" for part in parts[row.id]}
    for row in coverage:
        name = next((f"{part}.*" for part in parts[row.id] if part not in used), row.id)
        # A claim says more about a clause than the comparison with the model does.
        by = min(row.checks, key=lambda check: check == agrees_with_the_model.name, default="")
        count = f"{row.exercised:,}" if row.status != "not applicable" else ""
        status: str = row.status
        if with_proofs and status == "verified":
            status, by = ("proved", row.proved_by) if row.proved_by else ("sampled", by)
        yield name, status, count, by.replace("_", " ")


def _in_full(result: Result, known: Mapping[str, Clause]) -> Iterator[str]:
    how = ", by cases and a written argument" if result.reasoned else ""
    yield f"\n{result.verdict}: {result.name}{how}"
    lines = [("Claim", result.claim)]
    if result.method == "exhaustive":
        lines += [("Scope", result.scope), ("Cases", f"{result.cases:,}")]
    lines += [("Reason", result.reason), *(("Note", note) for note in result.notes)]
    if result.verdict == "refuted" and result.clauses:
        first, *others = result.clauses
        text = known[first].text.partition("\n")[0] if first in known else ""
        lines += [("Clause", f"[{first}] {text}"), ("Or else", " ".join(f"[{c}]" for c in others))]
    yield from (cli.indented(f"{label:9}{printable(text)}", 11) for label, text in lines if text)
    if result.counterexample:
        # Unwrapped and unindented, so that it can be pasted into a file for `dicespec replay`.
        yield f"\n{result.counterexample.text().rstrip()}"
