"""``dicespec simulate``."""

import atexit
import io
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, redirect_stdout
from pathlib import Path
from typing import Annotated, Any, TextIO

from attrs import astuple
from rich.table import Table
from typer import Argument, Option

from dicespec.cli import AsJson, Rulings, Variants, opening, parse_rulings, so_far
from dicespec.cli.output import console, forking_progress, print_json
from dicespec.core.errors import InputError
from dicespec.core.game import Setup
from dicespec.core.wording import counted
from dicespec.engine.text import slug
from dicespec.formats import make_setup
from dicespec.formats.tables import rulings_of, setup_fields
from dicespec.games import game_of
from dicespec.play import Outcome, csv_rows, simulate
from dicespec.play.bots import importing_from_here
from dicespec.play.results import Differences, Simulation, Wins
from dicespec.play.simulation import MAX_TURNS


def command(
    game: Annotated[str | None, Argument(metavar="GAME", help="las-vegas or ricochet.")] = None,
    games: Annotated[int, Option(help="How many games to play.")] = 1000,
    players: Annotated[
        int | None, Option(help="How many seats. The default is 3, or one for each --bot.")
    ] = None,
    bots: Annotated[
        list[str] | None,
        Option(
            "--bot",
            metavar="BOT",
            help="random (default), greedy, expert or module:function: once for all, or each seat.",
        ),
    ] = None,
    variants: Variants = None,
    rulings: Rulings = None,
    seed: Annotated[int, Option(help="The same seed gives the same result.")] = 0,
    jobs: Annotated[int, Option(help="How many processes to play in.")] = 1,
    max_turns: Annotated[
        int, Option(min=1, help="Leave a game unfinished after so many choices.")
    ] = MAX_TURNS,
    as_csv: Annotated[bool, Option("--csv", help="Print CSV and nothing else.")] = False,
    as_json: AsJson = False,
    against: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUE", help="Play each game again with this switch. Repeatable."),
    ] = None,
    first: Annotated[int | None, Option(metavar="SEAT", help="The seat that starts.")] = None,
    record: Annotated[
        Path | None, Option("--from", metavar="FILE", help="Start from this record's last table.")
    ] = None,
    rotate: Annotated[
        bool, Option("--rotate", help="Move the bots on one seat after each game.")
    ] = False,
    rows: Annotated[
        str | None,
        Option(metavar="FILE", help="Write a row of CSV for each game here; - prints only those."),
    ] = None,
) -> None:
    """Play many games between bots: who wins, how long it takes, and which clauses fire."""
    outputs = {"--csv": as_csv, "--json": as_json, "--rows -": rows == "-"}
    if len(chosen := [name for name, wanted in outputs.items() if wanted]) > 1:
        raise InputError(f"choose {chosen[0]} or {chosen[1]}, not both")
    bots = bots or ["random"]
    if record is None:
        start = opening(
            game, players, variants, rulings, first, seated=len(bots), record_option="--from"
        )
    elif players is not None or variants or rulings or first is not None:
        raise InputError("a record sets its own --players, --variant, --ruling and --first")
    elif rows and Path(rows).exists() and record.samefile(rows):
        raise InputError("--rows would overwrite the record")
    else:
        *_, start = so_far(record, game)
    other = _changed(start.setup, parse_rulings(against, "--against")) if against else None

    with reserved_stdout() as out:
        # A bar would be drawn over rows that go to the terminal.
        bar = nullcontext() if rows == "-" and out.isatty() else forking_progress("Playing")
        with importing_from_here(), _row_writer(rows, out) as on_game, bar as advance:
            result = simulate(
                start,
                games,
                bots=bots,
                seed=seed,
                max_turns=max_turns,
                jobs=jobs,
                progress=(lambda played: advance(played, games)) if advance else None,
                against=other,
                rotate=rotate,
                on_game=on_game,
            )
        if as_json:
            print_json(result.to_dict(), out)
        elif as_csv:
            out.write(result.to_csv())
        elif rows != "-":
            console(out).print(*report(result), sep="\n")


def _changed(setup: Setup, changes: dict[str, Any]) -> Setup:
    names = {slug(name, "a switch") for name in changes}
    kept = {name: value for name, value in rulings_of(setup).items() if name not in names}
    return make_setup(game_of(setup), setup.players, setup.variants, kept | changes, setup.first)


@contextmanager
def _row_writer(name: str | None, out: TextIO) -> Iterator[Callable[[Outcome], None] | None]:
    if name is None or name == "-":
        yield csv_rows(out) if name else None
        return
    path = Path(name).absolute()  # A bot may change the folder.
    write: Callable[[Outcome], None] | None = None

    def on_game(game: Outcome) -> None:
        nonlocal write
        # The file is opened for the first game, so that a refused command leaves an old one whole.
        write = write or csv_rows(files.enter_context(path.open("w", 1, "utf-8", newline="")))
        write(game)

    with ExitStack() as files:
        yield on_game


# With fewer pairs that differ, a mean is too far from normal for its interval to be trusted.
_ENOUGH_PAIRS = 30


def report(result: Simulation) -> Iterator[str | Table]:
    """Yield the report's lines and tables."""
    yield from _reading(result)
    if result.against and result.differences:
        yield from _reading(result.against, "Against ")
        yield from _differences(result, result.differences)
    yield _clauses(result)


def _reading(result: Simulation, opening: str = "") -> Iterator[str | Table]:
    fields = setup_fields(result.setup)
    setup = [fields["game"], counted(fields["players"], "player"), *fields["variants"]]
    setup += [f"{name}={value}" for name, value in fields["rulings"].items()]
    setup += [] if fields["first"] is None else [f"seat {fields['first']} first"]
    setup += ["from the record's last table"] if result.start else []
    yield f"{opening}{', '.join(setup)}: {counted(result.games, 'game')}, seed {result.seed}\n"
    seats = [str(seat) for seat in range(len(result.bots))]
    if result.by_bot:
        yield from (_wins(result.by_bot, Bot=result.bots), "", _wins(result, Seat=seats))
    else:
        yield _wins(result, Seat=seats, Bot=result.bots)
    yield f"\nShared wins: {result.shared:,}, each split evenly among its winners."
    yield f"Unfinished after turn {result.max_turns:,}: {result.unfinished:,}."
    if length := result.length:
        yield (
            f"Turns in a finished game: {length.mean:.1f} on average (standard deviation "
            f"{length.deviation:.1f}), from {length.shortest:,} to {length.longest:,}."
        )
    yield ""


def _table(words: Sequence[str], figures: Sequence[str]) -> Table:
    table = Table(box=None, pad_edge=False)
    for heading in (*words, *figures):
        table.add_column(heading, justify="left" if heading in words else "right", overflow="fold")
    return table


def _wins(figures: Simulation | Wins, **labels: Sequence[str]) -> Table:
    table = _table(list(labels), ("Wins", "Rate", "95% interval"))
    for place, (low, high) in enumerate(figures.intervals):
        won = f"{figures.wins[place]:,.1f}", f"{figures.win_rates[place]:.1%}"
        table.add_row(*(each[place] for each in labels.values()), *won, f"{low:.1%} to {high:.1%}")
    return table


def _differences(result: Simulation, differences: Differences) -> Iterator[str | Table]:
    rows = [("Turns", differences.turns, "+,.1f"), ("Margin", differences.margin, "+,.1f")]
    rows += [(f"Wins of seat {n}", change, "+.1%") for n, change in enumerate(differences.wins)]
    if result.by_bot:
        by_bot = zip(result.bots, differences.bot_wins, strict=True)
        rows += [(f"Wins of {bot}", change, "+.1%") for bot, change in by_bot]
    table = _table(["Second less first"], ("A game", "95% interval"))
    for name, change, style in rows:
        mean, low, high = (format(figure, style) for figure in astuple(change))
        table.add_row(name, mean, f"{low} to {high}")
    yield table
    yield f"\nPairs of games that ended differently: {differences.games:,} of {result.games:,}."
    if differences.games < _ENOUGH_PAIRS:
        yield "That is too few to trust these intervals."
    yield ""


def _clauses(result: Simulation) -> Table:
    headings = ["Times", "A game", "In games"]
    other = result.against.clauses if result.against else {}
    table = _table(["Clause"], [*headings, "A game, against"] if result.against else headings)
    for clause in sorted({*result.clauses, *other}):
        times, games = astuple(result.clauses[clause]) if clause in result.clauses else (0, 0)
        row = [f"{times:,}", f"{times / result.games:,.2f}", f"{games:,}"]
        if result.against:
            row.append(f"{other[clause].times / result.games if clause in other else 0:,.2f}")
        table.add_row(clause, *row)
    return table


@contextmanager
def reserved_stdout() -> Iterator[TextIO]:
    """Yield the only way to standard output. Whatever else is printed goes to standard error.

    That holds for C libraries and child processes, and until the program ends, because a
    buffer, a thread or an exit handler may print after the report.
    """
    stdout, captured = sys.stdout, sys.stdout is not sys.__stdout__
    if captured:  # The command runs inside another program, which wants its stream back.
        with redirect_stdout(sys.stderr):
            yield stdout
        return
    errors = 2 if sys.__stderr__ else os.open(os.devnull, os.O_WRONLY)
    raw = io.FileIO(os.dup(1), "w", closefd=False)
    reserved = io.TextIOWrapper(raw, stdout.encoding, stdout.errors, write_through=True)
    os.dup2(errors, 1)
    sys.stdout = sys.stderr
    try:
        yield reserved
    except Exception:
        sys.stdout = reserved  # With --json, the refusal is the report.
        atexit.register(setattr, sys, "stdout", sys.stderr)
        raise
