"""``dicespec play``: a game at the terminal, between people and bots."""

import io
import secrets
import shlex
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from rich.columns import Columns
from rich.console import Group
from rich.padding import Padding
from rich.text import Text
from typer import Argument, Exit, Option

from dicespec import cli
from dicespec.analysis import odds
from dicespec.analysis.study import QUICK
from dicespec.cli import Many, Rulings, Variants, parse_rulings
from dicespec.cli.advice import odds_in_words, review_in_words, reviewed
from dicespec.cli.referee import read_record, so_far
from dicespec.core.catalogue import clauses
from dicespec.core.errors import BadHouseRule, InputError, RuleViolation
from dicespec.core.game import Action, Event
from dicespec.core.house import house_rules
from dicespec.engine.fields import parse, verb_of
from dicespec.engine.text import folded, number, printable
from dicespec.formats import Record
from dicespec.formats.tables import find_game, usual_players
from dicespec.kits import kit_for
from dicespec.play import pictures
from dicespec.play.simulation import MAX_TURNS
from dicespec.play.table import SaveFile, Session, choose_file, menu, seating
from dicespec.sampling.workers import exit_on_sigterm

GameName = Annotated[str | None, Argument(metavar="GAME", help="las-vegas or ricochet.")]
Players = Annotated[int | None, Option(help="How many seats: 3, or one for each --seat or --bot.")]
BOTS = "random, greedy, expert or module:function"
_SEAT = Option("--seat", metavar="[NAME=]PLAYER", help=f"The next seat: human, {BOTS}.")
_PATIENCE = Option(min=1, max=50_000, help="Stop when bots have made so many choices in a row.")

# Input that is never any use comes from a program, and may have no end.
_MOST_LINES = 1_000
# A save writes the whole record, so bots that have stalled are saved only now and then.
_LONG_RUN, _NOW_AND_THEN = 500, 100

_COMMANDS = {
    "undo": "take back your last choice, and all since",
    "hint": "rank your choices by their chance of winning",
    "why": "tell the last moves again, each with its clause",
    "table": "draw the table again",
    "save": "save the game now, and say where",
    "help": "show this list",
    "quit": "save and stop, as Ctrl-C and Ctrl-D do",
}
_ALIASES = {"u": "undo", "h": "help", "?": "help", "q": "quit", "exit": "quit"}


def starting_record(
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
        if players is not None or rulings or first is not None:
            raise InputError("a record sets its own --players, --ruling and first seat")
        record = read_record(file, variants)
        if game is not None and record.game != find_game(game).NAME:
            raise InputError(f"{file} is a game of {record.game}, not {game}")
        return record
    chosen = cli.parse_variants(variants)
    game = game or next((rule.game for rule in house_rules(chosen)), None)
    if game is None or game.lower().endswith(".toml"):
        raise InputError(f"name a game, las-vegas or ricochet, or give a record with {option} FILE")
    rules = find_game(game)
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
    record = starting_record(game, resume, "--resume", len(seats or ()), players, variants, rulings)
    played, _ = so_far(record)
    seated = seating(record.players, seats or (), record.names)
    # Both files are settled before any bot is imported, since that may change the folder.
    file, spare = choose_file(record, save, resume), choose_file(record, None, None)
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
        if session.state.is_over and session.has_person and sys.stdin.isatty():
            self._keep()
            self._console.print("\nReview the game? [y/N] ", end="")
            if sys.stdin.readline().strip().lower() in {"y", "yes"}:
                print(*review_in_words(reviewed(session.record()), session.names), sep="\n")

    def save(self) -> bool:
        """Save the game, or else put it somewhere else, or else print it. Say if all went well."""
        record, failures = self._session.record(), []
        report = f"# Keep this record in a file, or the game is lost.\n{record.text()}"
        paths = dict.fromkeys(rule.file for rule in house_rules(record.variants))
        files = "".join(f" --variant {shlex.quote(path)}" for path in paths)
        for place in (self._file, self._spare):
            try:
                place.save(record)
            except OSError as error:
                failures.append(f"could not save {place}: {error.strerror}")
            else:
                over = self._session.state.is_over
                aim, how = ("go over it", "replay") if over else ("play on", "play --resume")
                named = printable(str(place) + files)
                offer = f"For its errors and its luck: dicespec review {named}\n" * over
                report = f"{offer}Saved. To {aim}: dicespec {how} {named}"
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
                clause = clauses(asked_at.setup.variants)[violation.clause]
                self._console.print(Padding.indent(f"{clause.title}: {clause.text}", 2))
            except BadHouseRule:
                raise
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
        numbered = {**choices, **self._kit.views.shortcuts()}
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
            note = self._kit.views.effect(state, choice, names)
            spans = (f"{key:>3}) ", "bold"), str(choice), (note and f" ({note})", "dim")
            entries.append(Text.assemble(*spans))
        many = len(entries) > 8
        self._console.print(Columns(entries, column_first=True) if many else Group(*entries))

    def _say(self, text: str, style: str = "") -> None:
        self._console.print(Text(printable(text), style))
