"""``dicespec simulate``."""

import sys
from contextlib import redirect_stdout
from typing import Annotated

from rich.table import Table
from typer import Argument, Option

from dicespec.cli.options import AsJson, Rulings, Variants, parse_rulings
from dicespec.cli.output import console, forking_progress, print_json
from dicespec.core.errors import InputError
from dicespec.core.wording import counted
from dicespec.formats import make_setup
from dicespec.formats.setups import usual_players
from dicespec.play import Simulation, simulate
from dicespec.play.bots import importing_from_here
from dicespec.play.simulation import MAX_TURNS


def command(
    game: Annotated[str, Argument(metavar="GAME", help="las-vegas or ricochet.")],
    games: Annotated[int, Option(help="How many games to play.")] = 1000,
    players: Annotated[
        int | None, Option(help="How many seats. The default is 3, or one for each --bot.")
    ] = None,
    bots: Annotated[
        list[str] | None,
        Option(
            "--bot",
            metavar="BOT",
            help="random (the default), greedy or module:function: once for all, or once a seat.",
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
) -> None:
    """Play many games between bots: who wins, how long it takes, and which clauses fire."""
    if as_csv and as_json:
        raise InputError("choose --csv or --json, not both")
    bots, variants = bots or ["random"], variants or []
    if players is None:
        players = len(bots) if len(bots) > 1 else usual_players(game, variants)
    setup = make_setup(game, players, variants, parse_rulings(rulings))

    # Whatever a bot prints must not get into the report.
    with importing_from_here(), redirect_stdout(sys.stderr), forking_progress("Playing") as advance:
        result = simulate(
            setup,
            games,
            bots=bots,
            seed=seed,
            max_turns=max_turns,
            jobs=jobs,
            progress=lambda played: advance(played, games),
        )
    if as_json:
        print_json(result.to_dict())
    elif as_csv:
        print(result.to_csv(), end="")
    else:
        _report(result)


def _report(result: Simulation) -> None:
    out, fields = console(), result.to_dict()
    rulings = [f"{name}={value}" for name, value in fields["rulings"].items()]
    setup = [fields["game"], counted(fields["players"], "player"), *fields["variants"], *rulings]
    out.print(f"{', '.join(setup)}: {counted(result.games, 'game')}, seed {result.seed}")
    out.print("", _wins(result), "", sep="\n")
    out.print(f"Shared wins: {result.shared:,}, each split evenly among its winners.")
    out.print(f"Unfinished after turn {result.max_turns:,}: {result.unfinished:,}.")
    if length := result.length:
        out.print(
            f"Turns in a finished game: {length.mean:.1f} on average (standard deviation "
            f"{length.deviation:.1f}), from {length.shortest:,} to {length.longest:,}."
        )
    out.print("", _clauses(result), sep="\n")


def _table(words: tuple[str, ...], figures: tuple[str, ...]) -> Table:
    table = Table(box=None, pad_edge=False)
    for heading in (*words, *figures):
        table.add_column(heading, justify="left" if heading in words else "right", overflow="fold")
    return table


def _wins(result: Simulation) -> Table:
    table = _table(("Seat", "Bot"), ("Wins", "Rate", "95% interval"))
    for seat, (low, high) in enumerate(result.intervals):
        figures = f"{result.wins[seat]:,.1f}", f"{result.win_rates[seat]:.1%}"
        table.add_row(str(seat), result.bots[seat], *figures, f"{low:.1%} to {high:.1%}")
    return table


def _clauses(result: Simulation) -> Table:
    table = _table(("Clause",), ("Times", "A game", "In games"))
    for clause, firing in result.clauses.items():
        each = f"{firing.times / result.games:,.2f}"
        table.add_row(clause, f"{firing.times:,}", each, f"{firing.games:,}")
    return table
