"""Tell what happens, and ask each person what they choose."""

import sys
from collections.abc import Callable, Sequence

from rich.columns import Columns
from rich.console import Console, Group
from rich.padding import Padding
from rich.text import Text

from dicespec.analysis import display
from dicespec.core.catalogue import clauses
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Action, Event
from dicespec.engine.parts.picture import Picture
from dicespec.formats import parse_action
from dicespec.formats.text import folded, number, printable
from dicespec.play import pictures
from dicespec.play.table.menu import by_number, menu
from dicespec.play.table.session import Session

HELP = """\
Type a choice's number, or the action itself. Enter takes an only choice.
  undo   take back your last choice, and everything since
  hint   rank your choices by their odds
  table  draw the table again
  save   save the game, and play on
  quit   save the game and stop, as Ctrl-C and Ctrl-D do"""

# Input that is never any use comes from a program, and may have no end.
_PATIENCE = 1_000


class Dialogue:
    """Plays a session at a console."""

    def __init__(self, session: Session, console: Console, save: Callable[[], object]) -> None:
        self._session = session
        self._console = console
        self._save = save

    def run(self, max_turns: int) -> None:
        """Play to the end, until someone quits, or until bots have made so many choices alone."""
        session, unattended = self._session, 0
        while not (state := session.state).is_over:
            if session.awaits_person(state):
                unattended = 0
                if not self._consult():
                    return
            elif state.expects == "choice" and unattended == max_turns:
                self._say(f"Stopped unfinished: the bots have had {max_turns:,} turns.", "bold")
                break
            else:
                unattended += state.expects == "choice"
                self._tell(session.play(session.automatic()))
        self._show_table()

    def _consult(self) -> bool:
        """Ask until the table changes. Return whether to play on."""
        self._show_table()
        for _ in range(_PATIENCE):
            try:
                line = self._read()
                if line in {"quit", "q", "exit"}:
                    return False
                if self._obey(line):
                    return True
            except RuleViolation as violation:
                self._explain(violation)
            except InputError as error:
                self._say(f"{error} (type help for help)", "yellow")
        self._say(f"Stopped unfinished: {_PATIENCE:,} lines have held no legal choice.", "bold")
        return False

    def _read(self) -> str:
        self._console.print(f"{self._session.names[self._session.state.turn]}> ", end="")
        line = sys.stdin.readline() if sys.stdin else ""
        if not line or not sys.stdin.isatty():
            self._say(line.strip())  # What a terminal would have echoed.
        return folded(line, "the input") if line else "quit"

    def _obey(self, line: str) -> bool:
        """Carry out one line. Return whether the table has changed."""
        match line:
            case "help" | "h" | "?":
                self._console.print(HELP)
            case "hint":
                self._hint()
            case "table":
                self._show_table()
            case "save":
                self._save()
            case "undo" | "u":
                undone = self._session.undo()
                self._say(f"Took back '{undone}'." if undone else "There is nothing to undo.")
                return undone is not None
            case _:
                self._tell(self._session.play(self._action(line)))
                return True
        return False

    def _hint(self) -> None:
        for line in display.hint(self._session.state, self._session.names):
            self._console.print(Text(line), soft_wrap=True)

    def _action(self, line: str) -> Action:
        state = self._session.state
        choices = menu(state)
        if line and not line.isdecimal():
            return parse_action(self._session.game, line)
        if not line and len(choices) == 1:
            return next(iter(choices.values()))
        if line and (choice := by_number(state, number(line, "a choice"))):
            return choice
        raise InputError(f"choose one of {', '.join(map(str, choices))}")

    def _explain(self, violation: RuleViolation) -> None:
        self._say(f"Not allowed: {violation}", "red")
        clause = clauses()[violation.clause]
        self._console.print(
            Padding(Text(f"{clause.title}: {clause.text}"), (0, 0, 0, 2), expand=False)
        )

    def _tell(self, events: Sequence[Event]) -> None:
        for event in events:
            sentence = event.describe(self._session.names)
            line = Text.assemble(sentence, (f" [{event.clause}]", "dim"))
            self._console.print(line, soft_wrap=True)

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
        self._console.print(Text(printable(text), style), soft_wrap=True)
