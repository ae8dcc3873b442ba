"""The commands that play games: ``play`` at the terminal, and ``simulate`` between bots."""

import atexit
import io
import os
import secrets
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, redirect_stdout, suppress
from pathlib import Path
from typing import Annotated, TextIO

from attrs import evolve
from rich.columns import Columns
from rich.console import Group
from rich.padding import Padding
from rich.text import Text
from typer import Argument, Exit, Option

from dicespec import cli
from dicespec.analysis import QUICK, odds
from dicespec.cli import AsJson, Many, Rulings, Variants, aligned, parse_rulings
from dicespec.cli.referee import heading, odds_in_words, read_record, so_far
from dicespec.core.catalogue import clauses
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Action, Event
from dicespec.core.wording import counted
from dicespec.engine.fields import parse, verb_of
from dicespec.engine.text import folded, number, printable, slug
from dicespec.formats import Record
from dicespec.formats.tables import find_game, rulings_of, usual_players
from dicespec.kits import kit_for
from dicespec.play import Outcome, csv_rows, pictures, simulation
from dicespec.play.simulation import MAX_TURNS, Firing, Simulation, Wins
from dicespec.play.table import SaveFile, Session, choose_file, menu, seating
from dicespec.sampling.workers import exit_on_sigterm

GameName = Annotated[str | None, Argument(metavar="GAME", help="las-vegas or ricochet.")]
Players = Annotated[int | None, Option(help="How many seats: 3, or one for each --seat or --bot.")]
_BOTS = "random, greedy, expert or module:function"
_SEAT = Option("--seat", metavar="[NAME=]PLAYER", help=f"The next seat: human, {_BOTS}.")
_BOT = Option("--bot", metavar="BOT", help=f"{_BOTS}, for all seats or each. Random by default.")
_PATIENCE = Option(min=1, max=50_000, help="Stop when bots have made so many choices in a row.")
_AGAINST = Option(metavar="NAME=VALUE", help="Play each game again with this switch. Repeatable.")
_FROM = Option("--from", metavar="FILE", help="Start from this record's last table.")
_ROWS = Option(metavar="FILE", help="Write a row of CSV for each game here; - prints only those.")

# Input that is never any use comes from a program, and may have no end.
_MOST_LINES = 1_000
# A save writes the whole record, so bots that have stalled are saved only now and then.
_LONG_RUN, _NOW_AND_THEN = 500, 100

_COMMANDS = {
    "undo": "take back your last choice, and all since",
    "hint": "rank your choices by their odds",
    "why": "tell the last moves again, each with its clause",
    "table": "draw the table again",
    "save": "save the game now, and say where",
    "help": "show this list",
    "quit": "save and stop, as Ctrl-C and Ctrl-D do",
}
_ALIASES = {"u": "undo", "h": "help", "?": "help", "q": "quit", "exit": "quit"}

# With fewer pairs that differ, a mean is too far from normal for its interval to be trusted.
_ENOUGH_PAIRS = 30
_ORDER = "1st", "2nd", "3rd", "4th"


def _start(
    game: str | None,
    file: Path | None,
    option: str,
    seated: int,
    players: int | None,
    variants: Many,
    rulings: Many,
    first: int | None = None,
) -> Record:
    """Read the record that ``option`` gives, or begin one: by default, for those ``seated``."""
    if file:
        if players is not None or variants or rulings or first is not None:
            raise InputError("a record sets its own --players, --variant, --ruling and first seat")
        record = read_record(file)
        if game is not None and record.game != find_game(game).NAME:
            raise InputError(f"{file} is a game of {record.game}, not {game}")
        return record
    if game is None or game.lower().endswith(".toml"):
        raise InputError(f"name a game, las-vegas or ricochet, or give a record with {option} FILE")
    rules, chosen = find_game(game), variants or ()
    if players is None:
        players = seated if seated > 1 else usual_players(rules, chosen)
    given = parse_rulings(rulings)
    return Record(game=rules.NAME, players=players, variants=chosen, rulings=given, first=first)


def play(
    game: GameName = None,
    players: Players = None,
    seats: Annotated[Many, _SEAT] = None,
    variants: Variants = None,
    rulings: Rulings = None,
    seed: Annotated[int | None, Option(help="Repeat the same dice and bots' choices.")] = None,
    save: Annotated[Path | None, Option(metavar="FILE", help="Save here, not GAME.toml.")] = None,
    resume: Annotated[Path | None, Option(metavar="FILE", help="Play on from a record.")] = None,
    max_turns: Annotated[int, _PATIENCE] = MAX_TURNS,
) -> None:
    """Play a game: one person against greedy bots, or as each --seat says.

    The game is saved as a record as it goes. Stop with quit, Ctrl-C or the end of input.
    """
    seed = secrets.randbelow(10**6) if seed is None else seed
    record = _start(game, resume, "--resume", len(seats or ()), players, variants, rulings)
    played, _ = so_far(record)
    seated = seating(record.players, seats or (), record.names)
    # Both files are settled before any bot is imported, since that may change the folder.
    file, spare = choose_file(record.game, save, resume), choose_file(record.game, None, None)
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")
    sys.path.append("")  # The last place to look for a bot is this folder.
    dialogue = _Dialogue(Session(record.start(), seated, seed, played), file, spare)
    try:
        with exit_on_sigterm(), suppress(KeyboardInterrupt, EOFError):
            print(f"Playing {record.game} with seed {seed}. Type help for help.")
            dialogue.run(max_turns)
    finally:
        saved = dialogue.save()
    if not saved:
        raise Exit(cli.UNUSABLE)


class _Dialogue:
    """Tells what happens, asks each person what they choose, and keeps the file up to date."""

    def __init__(self, session: Session, file: SaveFile, spare: SaveFile) -> None:
        self._session, self._file, self._spare = session, file, spare
        self._console, self._kit = cli.console(), kit_for(session.state.setup)
        self._told: list[Event] = []
        self._news = ""

    def run(self, max_turns: int) -> None:
        """Play to the end, or until bots have made so many choices alone. To quit is EOFError."""
        session, unattended = self._session, 0
        self._keep()
        while not (state := session.state).is_over:
            if session.awaits_person(state):
                unattended = 0
                self._keep()
                self._ask()
                continue
            if state.expects == "choice":
                if unattended == max_turns:
                    self._say(f"Stopped unfinished: the bots have had {max_turns:,} turns.", "bold")
                    break
                if unattended < _LONG_RUN or unattended % _NOW_AND_THEN == 0:
                    self._keep()
                unattended += 1
            self._tell(session.play(session.automatic()))
        self._show_table()

    def save(self) -> bool:
        """Save the game, or else put it somewhere else, or else print it. Say if all went well."""
        record, failures = self._session.record(), []
        report = f"# Keep this record in a file, or the game is lost.\n{record.text()}"
        for place in (self._file, self._spare):
            try:
                place.save(record)
            except OSError as error:
                failures.append(f"could not save {place}: {error.strerror}")
            else:
                over = self._session.state.is_over
                aim, how = ("go over it", "replay") if over else ("play on", "play --resume")
                report = f"Saved. To {aim}: dicespec {how} {printable(str(place))}"
                break
        if failures:
            cli.print_error(failures[0])
        print(f"\n{report}")
        return not failures

    def _keep(self) -> None:
        """Save in the course of play. Say where, or what failed, unless that was last said."""
        if self._file.is_stream:
            return
        try:
            self._file.save(self._session.record())
            news = f"The game is saved as it goes, in {self._file}."
        except OSError as error:
            news = f"Could not save {self._file}: {error.strerror}. Play goes on, unsaved."
        if news != self._news:
            self._say(news)
        self._news = news

    def _ask(self) -> None:
        """Ask until the table changes."""
        asked_at = self._session.state
        self._show_table()
        for _ in range(_MOST_LINES):
            self._console.print(f"{self._session.names[asked_at.turn]}> ", end="")
            line = sys.stdin.readline()
            if not line or not sys.stdin.isatty():
                self._say(line.strip())  # What a terminal would have echoed.
            try:
                self._carry_out(folded(line, "the input") if line else "quit")
            except RuleViolation as violation:
                self._say(f"Not allowed: {violation}", "red")
                clause = clauses()[violation.clause]
                self._console.print(Padding.indent(f"{clause.title}: {clause.text}", 2))
            except InputError as error:
                self._say(f"{error} (type help for help)", "yellow")
            if self._session.state is not asked_at:
                return
        self._say(f"Stopped unfinished: {_MOST_LINES:,} lines have held no legal choice.", "bold")
        raise EOFError

    def _carry_out(self, line: str) -> None:  # noqa: C901 (one case for each command)
        state, names = self._session.state, self._session.names
        word, _, rest = line.partition(" ")
        match _ALIASES.get(word, word):
            case command if command in _COMMANDS and rest:
                raise InputError(f"nothing may follow '{word}'")
            case "undo":
                if undone := self._session.undo():
                    self._told.clear()
                self._say(f"Took back '{undone}'." if undone else "There is nothing to undo.")
            case "hint":
                found = odds(state, work=QUICK, measures=False)
                print(*odds_in_words(state, found, names), sep="\n")
            case "why":
                for event in self._told:
                    self._say(f"{event.describe(names)} [{event.clause}]")
                advice = "To read a clause: dicespec clause ID"
                self._say(advice if self._told else "Nothing has been told yet.")
            case "table":
                self._show_table()
            case "save":
                self.save()
            case "help":
                example = next(iter(menu(state).values()))
                self._say(f"Type a choice's number, or its action, such as '{example}'.")
                self._say("Enter takes an only choice.")
                for name, meaning in _COMMANDS.items():
                    self._say(f"  {name:<7}{meaning}")
            case "quit":
                raise EOFError
            case _:
                events = self._session.play(self._action(line))
                self._told.clear()
                self._tell(events)

    def _action(self, line: str) -> Action:
        choices = menu(self._session.state)
        if line and not line.isdecimal():
            offered = dict.fromkeys([*map(verb_of, choices.values()), *_COMMANDS])
            return parse(self._kit.notation.verbs(), line, offered)
        if not line and len(choices) == 1:
            return next(iter(choices.values()))
        # A number that always means one action need not be legal: the rules will say why not.
        numbered = {**choices, **self._kit.picture.shortcuts}
        if line and (choice := numbered.get(number(line, "a choice"))):
            return choice
        raise InputError(f"choose one of {', '.join(map(str, choices))}")

    def _tell(self, events: Sequence[Event]) -> None:
        self._told += events
        for event in events:
            self._say(event.describe(self._session.names))

    def _show_table(self) -> None:
        state, names, entries = self._session.state, self._session.names, []
        self._console.print("", pictures.terminal(state, names))
        for key, choice in menu(state).items() if self._session.awaits_person(state) else ():
            note = self._kit.picture.effect(state, choice, names)
            spans = (f"{key:>3}) ", "bold"), str(choice), (note and f" ({note})", "dim")
            entries.append(Text.assemble(*spans))
        many = len(entries) > 8
        self._console.print(Columns(entries, column_first=True) if many else Group(*entries))

    def _say(self, text: str, style: str = "") -> None:
        self._console.print(Text(printable(text), style))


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
    record = _start(game, file, "--from", len(bots or ()), players, variants, rulings, first)
    _, start = so_far(record)
    changes = parse_rulings(against, "--against")
    changed = {slug(name, "a switch") for name in changes}
    kept = {name: value for name, value in rulings_of(start.setup).items() if name not in changed}
    other = evolve(record, rulings=kept | changes).setup() if changes else None
    sys.path.append("")  # The last place to look for a bot is this folder.
    with _reserved_stdout() as out:
        # A bar would be drawn over rows that go to the terminal.
        bar = nullcontext() if rows == "-" and out.isatty() else cli.progress_bar("Playing")
        with _row_writer(rows, out) as on_game, bar as advance:
            result = simulation.simulate(
                start,
                games,
                bots=bots or "random",
                seed=seed,
                max_turns=max_turns,
                jobs=jobs,
                progress=(lambda played: advance(played, games)) if advance else None,
                against=other,
                rotate=rotate,
                on_game=on_game,
            )
        if as_json:
            cli.print_json(result.to_dict(), out)
        elif as_csv:
            out.write(result.to_csv())
        elif rows != "-":
            print(*_report(result), sep="\n", file=out)


@contextmanager
def _row_writer(name: str | None, out: TextIO) -> Iterator[Callable[[Outcome], None] | None]:
    if name is None or name == "-":
        yield csv_rows(out) if name else None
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


@contextmanager
def _reserved_stdout() -> Iterator[TextIO]:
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
