"""``dicespec simulate``."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import Annotated, Any, TextIO

from typer import Argument, Option

from dicespec.cli.options import AsJson, Rulings, Variants, parse_rulings
from dicespec.cli.output import console, forking_progress, print_json
from dicespec.cli.reserved_output import reserved_stdout
from dicespec.cli.simulate_report import report
from dicespec.cli.starts import opening, so_far
from dicespec.core.errors import InputError
from dicespec.core.game import Setup
from dicespec.engine.text import slug
from dicespec.formats import make_setup
from dicespec.formats.tables import rulings_of
from dicespec.games import game_of
from dicespec.play import Outcome, csv_rows, simulate
from dicespec.play.bots import importing_from_here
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
