"""``dicespec check``, ``serve`` and ``vectors``: the commands for testing another program."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from dicespec import cli
from dicespec.cli import BROKEN, UNUSABLE, AsJson, Force, RuleFiles, Rulings, Variants
from dicespec.conformance import server
from dicespec.conformance.checker import GAMES, TIMEOUT, check
from dicespec.conformance.logs.checker import check_log
from dicespec.conformance.report import Report
from dicespec.conformance.vectors import files
from dicespec.core.errors import InputError
from dicespec.engine.text import printable
from dicespec.formats import save_record


def command(
    program: Annotated[
        list[str] | None,
        Argument(metavar="-- COMMAND...", help="The program to check, with its arguments."),
    ] = None,
    game: Annotated[
        str | None, Option(metavar="NAME", help="Check only las-vegas or ricochet.")
    ] = None,
    players: Annotated[int | None, Option(metavar="N", help="Seat only this many.")] = None,
    variants: Variants = None,
    rulings: Rulings = None,
    clauses: Annotated[
        list[str] | None,
        Option("--clause", metavar="ID", help="Check only this clause or section. Repeatable."),
    ] = None,
    seed: Annotated[int, Option(metavar="S", help="Another seed plays other games.")] = 0,
    games: Annotated[int, Option(metavar="N", help="Generated games, for each game.")] = GAMES,
    timeout: Annotated[
        float, Option(metavar="SECONDS", help="How long to wait for each reply.")
    ] = TIMEOUT,
    known_failures: Annotated[
        Path | None, Option(metavar="FILE", help="Clauses that may fail, one a line.")
    ] = None,
    save: Annotated[
        Path | None, Option(metavar="FOLDER", help="Save each failure there as a record.")
    ] = None,
    as_json: AsJson = False,
    log: Annotated[
        str | None,
        Option(metavar="FILE", help="Judge a program's log instead. - is standard input."),
    ] = None,
) -> None:
    """Test a program against the reference, through the protocol or from its log.

    For example: dicespec check --game las-vegas -- node game.js
    """
    if log is not None and (program or games != GAMES or timeout != TIMEOUT):
        raise InputError("--log runs no program, so it takes no command, --games or --timeout")
    if log is not None and (players is not None or rulings):
        raise InputError("--log takes no --players or --ruling: each game's first line gives those")
    named = cli.parse_variants(variants, only_files=log is not None)
    if log is not None:
        report = check_log(
            sys.stdin.buffer if log == "-" else log,
            game=game,
            clauses=clauses or (),
            seed=seed,
            known_failures=known_failures,
            house_rules=named,
        )
    else:
        with cli.progress_bar("Checking") as advance:
            report = check(
                program or [],
                game=game,
                players=players,
                variants=named,
                rulings=cli.parse_rulings(rulings),
                clauses=clauses or (),
                seed=seed,
                games=games,
                timeout=timeout,
                known_failures=known_failures,
                progress=lambda _, done, total: advance(done, total),
            )
    saved, status = [], 0 if report.ok else BROKEN
    try:
        for path in _save(report, save) if save else ():
            saved.append(str(path))
    except OSError as error:
        cli.print_error(f"cannot save in {save}: {error.strerror}")
        status = UNUSABLE
    if as_json:
        cli.print_json({**report.as_json(), "saved": saved})
    else:
        print(report, *(f"Saved {printable(path)}" for path in saved), sep="\n")
    raise Exit(status)


def _save(report: Report, folder: Path) -> Iterator[Path]:
    """Name each record after its clause, and never write over another file."""
    folder.mkdir(parents=True, exist_ok=True)
    for failure in report.failures:
        if record := failure.record:
            name, text = (*failure.clauses, failure.kind)[0], record.text().encode()
            paths = (folder / f"{name}{f'-{n}' * (n > 1)}.toml" for n in count(1))
            path = next(
                p for p in paths if not p.exists() or (p.is_file() and p.read_bytes() == text)
            )
            save_record(record, path)
            yield path


def serve(rule_files: RuleFiles = None) -> None:
    """Run the reference as an implementation of the protocol.

    Each line of standard input is a JSON request, and gets a line of JSON in reply.
    """
    rules = cli.parse_variants(rule_files, only_files=True)
    with suppress(BrokenPipeError), cli.prints_aside() as replies:  # The client may have gone.
        server.serve(sys.stdin.buffer, replies.buffer, rules)


def vectors(
    directory: Annotated[Path, Argument(help="Where to put them.")] = Path("vectors"),
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """Export the directed cases as JSON, for tests in any language.

    A README.md that describes the format is written beside them.
    """
    texts = files()
    for name, text in texts.items():
        # Any version's README opens with the same sentence, and its files with the same keys.
        cli.refuse_foreign_file(
            directory / name, text[: text.index('"spec"' if ".json" in name else "`")]
        )
    cli.export(directory, texts, force=force, as_json=as_json)
