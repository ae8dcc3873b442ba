"""Tell what happens, and ask each person what they choose."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from rich.columns import Columns
from rich.console import Console, Group
from rich.padding import Padding
from rich.text import Text

from dicespec.analysis import display, odds
from dicespec.analysis.ranking import QUICK
from dicespec.core.catalogue import clauses
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Action, Event
from dicespec.engine.fields import parse, verb_of
from dicespec.engine.parts.picture import Picture
from dicespec.engine.text import folded, number, printable
from dicespec.formats.notation import Notation
from dicespec.play import pictures
from dicespec.play.table.menu import by_number, menu
from dicespec.play.table.saving import SaveFile
from dicespec.play.table.session import Session

# Input that is never any use comes from a program, and may have no end.
_MOST_LINES = 1_000
# A save writes the whole record, so bots that have stalled are saved only now and then.
_LONG_RUN, _NOW_AND_THEN = 500, 100


class _Command(NamedTuple):
    run: Callable[[], object]
    help: str
    aliases: tuple[str, ...] = ()


class _Stop(Exception):
    """Play ends before the game does."""


class Dialogue:
    """Plays a session at a console, and keeps its file up to date. ``save`` saves on request."""

    def __init__(
        self, session: Session, console: Console, file: SaveFile, save: Callable[[], object]
    ) -> None:
        self._session = session
        self._console = console
        self._file = file
        self._told: list[Event] = []
        self._commands = {
            "undo": _Command(self._undo, "take back your last choice, and all since", ("u",)),
            "hint": _Command(self._hint, "rank your choices by their odds"),
            "why": _Command(self._why, "tell the last moves again, each with its clause"),
            "table": _Command(self._show_table, "draw the table again"),
            "save": _Command(save, "save the game now, and say where"),
            "help": _Command(self._help, "show this list", ("h", "?")),
            "quit": _Command(self._quit, "save and stop, as Ctrl-C and Ctrl-D do", ("q", "exit")),
        }

    def run(self, max_turns: int) -> None:
        """Play to the end, until someone quits, or until bots have made so many choices alone."""
        self._keep()
        with suppress(_Stop):
            self._play(max_turns)
            self._show_table()

    def _play(self, max_turns: int) -> None:
        session, unattended = self._session, 0
        while not (state := session.state).is_over:
            if session.awaits_person(state):
                unattended = 0
                self._keep()
                self._ask()
                continue
            if state.expects == "choice":
                if unattended == max_turns:
                    self._say(f"Stopped unfinished: the bots have had {max_turns:,} turns.", "bold")
                    return
                if unattended < _LONG_RUN or unattended % _NOW_AND_THEN == 0:
                    self._keep()
                unattended += 1
            self._tell(session.play(session.automatic()))

    def _keep(self) -> None:
        if news := self._file.keep(self._session.record()):
            self._say(news)

    def _ask(self) -> None:
        """Ask until the table changes."""
        asked_at = self._session.state
        self._show_table()
        for _ in range(_MOST_LINES):
            try:
                self._carry_out(self._read())
            except RuleViolation as violation:
                self._explain(violation)
            except InputError as error:
                self._say(f"{error} (type help for help)", "yellow")
            if self._session.state is not asked_at:
                return
        self._say(f"Stopped unfinished: {_MOST_LINES:,} lines have held no legal choice.", "bold")
        raise _Stop

    def _read(self) -> str:
        self._console.print(f"{self._session.names[self._session.state.turn]}> ", end="")
        line = sys.stdin.readline() if sys.stdin else ""
        if not line or not sys.stdin.isatty():
            self._say(line.strip())  # What a terminal would have echoed.
        return folded(line, "the input") if line else "quit"

    def _carry_out(self, line: str) -> None:
        word, _, rest = line.partition(" ")
        for name, command in self._commands.items():
            if word in {name, *command.aliases}:
                if rest:
                    raise InputError(f"nothing may follow '{word}'")
                command.run()
                return
        events = self._session.play(self._action(line))
        self._told.clear()
        self._tell(events)

    def _action(self, line: str) -> Action:
        state = self._session.state
        choices = menu(state)
        if line and not line.isdecimal():
            offered = dict.fromkeys([*map(verb_of, choices.values()), *self._commands])
            return parse(Notation.of(self._session.game).verbs(), line, offered)
        if not line and len(choices) == 1:
            return next(iter(choices.values()))
        if line and (choice := by_number(state, number(line, "a choice"))):
            return choice
        raise InputError(f"choose one of {', '.join(map(str, choices))}")

    # The commands.

    def _undo(self) -> None:
        if undone := self._session.undo():
            self._told.clear()
        self._say(f"Took back '{undone}'." if undone else "There is nothing to undo.")

    def _hint(self) -> None:
        state, names = self._session.state, self._session.names
        for line in display.ranking(state, odds(state, work=QUICK, measures=False), names):
            self._console.print(Text(line), soft_wrap=True)

    def _why(self) -> None:
        for event in self._told:
            sentence = event.describe(self._session.names)
            self._console.print(Text.assemble(sentence, (f" [{event.clause}]", "dim")))
        self._say(
            "To read a clause: dicespec clause ID" if self._told else "Nothing has been told yet."
        )

    def _help(self) -> None:
        example = next(iter(menu(self._session.state).values()))
        self._say(f"Type a choice's number, or its action, such as '{example}'.")
        self._say("Enter takes an only choice.")
        for name, command in self._commands.items():
            self._say(f"  {name:<7}{command.help}")

    def _quit(self) -> None:
        raise _Stop

    # What is shown.

    def _explain(self, violation: RuleViolation) -> None:
        self._say(f"Not allowed: {violation}", "red")
        clause = clauses()[violation.clause]
        self._console.print(
            Padding(Text(f"{clause.title}: {clause.text}"), (0, 0, 0, 2), expand=False)
        )

    def _tell(self, events: Sequence[Event]) -> None:
        self._told += events
        for event in events:
            self._say(event.describe(self._session.names))

    def _show_table(self) -> None:
        state, names = self._session.state, self._session.names
        self._console.print()
        self._console.print(pictures.terminal(state, names))
        if self._session.awaits_person(state):
            entries = [self._entry(*entry) for entry in menu(state).items()]
            listing = Columns(entries, column_first=True) if len(entries) > 8 else Group(*entries)
            self._console.print(listing)

    def _entry(self, number: int, choice: Action) -> Text:
        state = self._session.state
        note = Picture.at(state.setup).effect(state, choice, self._session.names)
        return Text.assemble(
            (f"{number:>3}) ", "bold"), str(choice), (note and f" ({note})", "dim")
        )

    def _say(self, text: str, style: str = "") -> None:
        self._console.print(Text(printable(text), style))
