"""``dicespec simulate``: play many games between bots, and report on them."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import filterfalse
from pathlib import Path
from typing import Annotated, TextIO

from attrs import evolve
from typer import Option

from dicespec import cli
from dicespec.cli import AsJson, Many, Rulings, Variants, aligned, parse_rulings
from dicespec.cli.play import BOTS, GameName, Players, starting_record
from dicespec.cli.referee import heading, so_far
from dicespec.core.errors import InputError
from dicespec.core.house import house_rules
from dicespec.core.wording import counted
from dicespec.engine.text import slug
from dicespec.formats.tables import rulings_of
from dicespec.play import Outcome, csv_rows, simulation
from dicespec.play.simulation import MAX_TURNS, Firing, Simulation, Wins

_BOT = Option("--bot", metavar="BOT", help=f"{BOTS}, for all seats or each. Random by default.")

_AGAIN = "Play each game again with this switch, or with the house rules in a FILE.py. Repeatable."
_AGAINST = Option(metavar="NAME=VALUE", help=_AGAIN)
_FROM = Option("--from", metavar="FILE", help="Start from this record's last table.")
_ROWS = Option(metavar="FILE", help="Write a row of CSV for each game here; - prints only those.")

# With fewer pairs that differ, a mean is too far from normal for its interval to be trusted.
_ENOUGH_PAIRS = 30
_ORDER = "1st", "2nd", "3rd", "4th"


def simulate(
    game: GameName = None,
    games: Annotated[int, Option(help="How many games to play.")] = 1000,
    players: Players = None,
    bots: Annotated[Many, _BOT] = None,
    variants: Variants = None,
    rulings: Rulings = None,
    seed: Annotated[int, Option(help="The same seed gives the same result.")] = 0,
    jobs: Annotated[int, Option(help="How many processes to play in.")] = 1,
    max_turns: Annotated[int, Option(min=1, help="Stop a game after so many choices.")] = MAX_TURNS,
    as_csv: Annotated[bool, Option("--csv", help="Print CSV and nothing else.")] = False,
    as_json: AsJson = False,
    against: Annotated[Many, _AGAINST] = None,
    first: Annotated[int | None, Option(metavar="SEAT", help="The seat that starts.")] = None,
    file: Annotated[Path | None, _FROM] = None,
    rotate: Annotated[bool, Option("--rotate", help="Move the bots on a seat each game.")] = False,
    rows: Annotated[str | None, _ROWS] = None,
) -> None:
    """Play many games between bots: who wins, how long it takes, and which clauses fire."""
    outputs = {"--csv": as_csv, "--json": as_json, "--rows -": rows == "-"}
    if len(chosen := [name for name, wanted in outputs.items() if wanted]) > 1:
        raise InputError(f"choose {chosen[0]} or {chosen[1]}, not both")
    rules = house_rules(cli.parse_variants([*filter(cli.is_rule_file, against or ())]))
    game = game or next((rule.game for rule in rules), None)
    with cli.prints_aside():
        record = starting_record(
            game, file, "--from", len(bots or ()), players, variants, rulings, first
        )
        _, start = so_far(record)
    changes = parse_rulings([*filterfalse(cli.is_rule_file, against or ())], "--against")
    # The second game has each of these rules if the first has not.
    both = (*record.variants, *rules)
    toggled = [name for name in both if both.count(name) == 1]
    changed = {slug(name, "a switch") for name in changes}
    kept = {name: value for name, value in rulings_of(start.setup).items() if name not in changed}
    other = evolve(record, rulings=kept | changes, variants=toggled).setup() if against else None
    sys.path.append("")  # The last place to look for a bot is this folder.
    # A bar would be drawn over rows that go to the terminal.
    bar = cli.progress_bar("Playing", hidden=rows == "-" and sys.stdout.isatty())
    with cli.prints_aside() as report, _row_writer(rows, report) as on_game, bar as advance:
        result = simulation.simulate(
            start,
            games,
            bots=bots or "random",
            seed=seed,
            max_turns=max_turns,
            jobs=jobs,
            progress=lambda played: advance(played, games),
            against=other,
            rotate=rotate,
            on_game=on_game,
        )
    if as_json:
        cli.print_json(result.to_dict())
    elif as_csv:
        print(result.to_csv(), end="")
    elif rows != "-":
        print(*_report(result), sep="\n")


@contextmanager
def _row_writer(name: str | None, report: TextIO) -> Iterator[Callable[[Outcome], None] | None]:
    if name is None or name == "-":
        yield csv_rows(report) if name else None
        return
    path = Path(name).absolute()  # A bot may change the folder.
    cli.refuse_foreign_file(path, "seed,number,against,finished,")
    write: Callable[[Outcome], None] | None = None

    def on_game(game: Outcome) -> None:
        nonlocal write
        # The file is opened for the first game, so that a refused command leaves an old one whole.
        write = write or csv_rows(files.enter_context(path.open("w", 1, "utf-8", newline="")))
        write(game)

    with ExitStack() as files:
        yield on_game


def _report(result: Simulation) -> Iterator[str]:
    yield from _reading(result)
    if result.against:
        yield from _reading(result.against, "Against ")
        yield from _differences(result)
    yield from _clauses(result)
    for reading, title in ((result, "Order of play"), (result.against, "Order of play, against")):
        # Where no roll-off picks the starter, the seats show as much.
        if reading and reading.length and reading.setup.first is None:
            yield from ("", *_wins(reading.by_order, **{title: _ORDER}))


def _reading(result: Simulation, opening: str = "") -> Iterator[str]:
    setup = heading(result.setup, "from the record's last table" if result.start else "")
    yield f"{opening}{setup}: {counted(result.games, 'game')}, seed {result.seed}\n"
    if not (length := result.length):
        yield f"No game had finished after turn {result.max_turns:,}, so there are no figures.\n"
        return
    seats = range(len(result.bots))
    if result.by_bot:
        yield from (*_wins(result.by_bot, Bot=result.bots), "", *_wins(result, Seat=seats))
    else:
        yield from _wins(result, Seat=seats, Bot=result.bots)
    yield f"\nShared wins: {result.shared:,}, each split evenly among its winners."
    yield f"Unfinished after turn {result.max_turns:,}: {result.unfinished:,}."
    if result.unfinished:
        finished = counted(result.games - result.unfinished, "game")
        yield f"The figures are of the {finished} that finished."
    spread = f"(standard deviation {length.deviation:.1f})"
    span = f"from {length.shortest:,} to {length.longest:,}"
    yield f"Turns in a finished game: {length.mean:.1f} on average {spread}, {span}.\n"


def _wins(figures: Simulation | Wins, **labels: Sequence[object]) -> Iterator[str]:
    rows = [[*labels, "Wins", "Rate", "95% interval"]]
    for n, (low, high) in enumerate(figures.intervals):
        won = f"{figures.wins[n]:,.1f}", f"{figures.win_rates[n]:.1%}", f"{low:.1%} to {high:.1%}"
        rows.append([*(str(label[n]) for label in labels.values()), *won])
    return aligned(rows, len(labels))


def _differences(result: Simulation) -> Iterator[str]:
    if not (found := result.differences):
        yield "Fewer than two games finished under both readings, so nothing is compared.\n"
        return
    changes = [("Turns", found.turns), ("Margin", found.margin)]
    changes += [(f"Wins of seat {seat}", change) for seat, change in enumerate(found.wins)]
    if result.setup.first is None:
        changes += zip((f"Wins of {nth} to play" for nth in _ORDER), found.order_wins, strict=False)
    if result.by_bot:
        changes += zip((f"Wins of {bot}" for bot in result.bots), found.bot_wins, strict=True)
    rows = [["Second less first", "A game", "95% interval"]]
    for name, change in changes:
        style = "+.1%" if name.startswith("Wins") else "+,.1f"
        mean, low, high = (f"{each:{style}}" for each in (change.mean, change.low, change.high))
        rows.append([name, mean, f"{low} to {high}"])
    yield from aligned(rows)
    yield f"\nPairs of games that ended differently: {found.games:,} of {result.games:,}."
    if left_out := result.games - found.pairs:
        yield f"Only the {found.pairs:,} in which both games finished are compared."
    if found.games - left_out < _ENOUGH_PAIRS:
        yield "That is too few to trust these intervals."
    yield ""


def _clauses(result: Simulation) -> Iterator[str]:
    readings = [result, result.against] if result.against else [result]
    rows = [["Clause", "Times", "A game", "In games", *["A game, against"] * bool(result.against)]]
    for clause in sorted({clause for each in readings for clause in each.clauses}):
        fired = [each.clauses.get(clause, Firing(0, 0)) for each in readings]
        counts = zip(fired, (each.games - each.unfinished for each in readings), strict=True)
        rate, *other = (f"{firing.times / n:,.2f}" if n else "-" for firing, n in counts)
        rows.append([clause, f"{fired[0].times:,}", rate, f"{fired[0].games:,}", *other])
    return aligned(rows if rows[1:] else [])
