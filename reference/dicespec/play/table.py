"""A game at the terminal: who sits where, the game so far, its menus, and the saved record."""

import re
import shlex
import tomllib
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from random import Random

from dicespec.core.checks import shown
from dicespec.core.errors import InputError
from dicespec.core.game import Action, Event, State
from dicespec.engine.fields import verb_of
from dicespec.engine.text import decoded, player_names
from dicespec.formats import Record, replay
from dicespec.formats.records import read_bytes, write_safely
from dicespec.games import game_at
from dicespec.kits import kit_for
from dicespec.play.bots import BOT_NAME, BOTS, ask, find_bot


def seating(players: int, wanted: Sequence[str], recorded: Sequence[str] = ()) -> list[str]:
    """Return each seat's name, which also says what plays there, as in ``Bo (greedy)``.

    The first seats are as ``wanted``, each ``PLAYER`` or ``NAME=PLAYER``. The rest are as
    ``recorded``; without those, one person faces greedy bots.
    """
    if len(wanted) > players:
        raise InputError(f"{len(wanted)} seats are named, but the game has {players}")
    labels = [*recorded] or ["Seat 0", *(f"Seat {seat} (greedy)" for seat in range(1, players))]
    for name, bot in map(_name_and_bot, labels[len(wanted) :]):
        if bot and bot not in BOTS:  # Opening a record must never run code that the record names.
            raise InputError(f"{name} was the bot {bot}; say with --seat who plays")
    for seat, text in enumerate(wanted):
        name, _, player = (part.strip() for part in text.rpartition("="))
        if player != "human" and not BOT_NAME.fullmatch(player):
            known = f"human, {', '.join(BOTS)} or module:function"
            raise InputError(f"{shown(player)} cannot play; choose {known}, or such as Ann=human")
        if _name_and_bot(name)[1]:
            raise InputError(f"the name {shown(name)} would be read as a bot's")
        name = name or _name_and_bot(labels[seat])[0]
        labels[seat] = name if player == "human" else f"{name} ({player})"
    return labels


def _name_and_bot(label: str) -> tuple[str, str | None]:
    found = re.fullmatch(r"(.+) \((\S+)\)", label)
    return (found[1], found[2]) if found and BOT_NAME.fullmatch(found[2]) else (label, None)


class Session:
    """A game in progress, which remembers every table so that it can go back."""

    def __init__(self, start: State, names: list[str], seed: int, played: list[Action]) -> None:
        self.game, self.names, self.seed = game_at(start), player_names(names), seed
        self._bots = [find_bot(bot) if bot else None for _, bot in map(_name_and_bot, names)]
        self.has_person = None in self._bots
        self.state = self._start = start
        #: Each action, with the table at which it was played.
        self._history: list[tuple[State, Action]] = []
        for action in played:
            self.play(action)

    def awaits_person(self, state: State) -> bool:
        """Whether a person must choose at this table."""
        return state.expects == "choice" and self._bots[state.turn] is None

    def play(self, action: Action) -> Sequence[Event]:
        """Play an action, or raise ``RuleViolation`` and change nothing."""
        after, events = self.game.apply(self.state, action)
        self._history.append((self.state, action))
        self.state = after
        return events

    def automatic(self) -> Action:
        """Return what chance or a bot does next."""
        # Each action has its own seed, so undoing a choice does not buy another roll.
        state, rng = self.state, Random(f"{self.seed} {len(self._history)}")
        if state.expects == "choice" and (bot := self._bots[state.turn]) is not None:
            return ask(bot, state, rng)
        return self.game.sample(state, rng)

    def undo(self) -> Action | None:
        """Take back the last choice that a person made, and all since. Return it, if any."""
        for number, (state, action) in reversed(list(enumerate(self._history))):
            if self.awaits_person(state):
                self.state, self._history = state, self._history[:number]
                return action
        return None

    def record(self) -> Record:
        """Write the game down."""
        return Record.of(self._start, [action for _, action in self._history], self.names)


def menu(state: State) -> dict[int, Action]:
    """Number the choices, leaving out any that leads to the same table as one of its kind.

    Those that have no number of their own come after any that do.
    """
    game, distinct = game_at(state), dict[tuple[str, State], Action]()
    for choice in game.legal_actions(state):
        distinct.setdefault((verb_of(choice), game.apply(state, choice)[0]), choice)
    fixed = {action: number for number, action in kit_for(state.setup).views.shortcuts().items()}
    spare = count(len(fixed) + 1)
    return {fixed.get(choice) or next(spare): choice for choice in distinct.values()}


class SaveFile:
    """One game's file. It moves on to ``name-2.toml`` if another file is in the way."""

    def __init__(self, path: Path, *, ours: bool = False) -> None:
        self._given = path
        self._path = path.absolute()  # A bot may change the current folder.
        self._may_hold = [read_bytes(path)] if ours else []
        #: A pipe or a device, whose reader expects one record, at the end.
        self.is_stream = path.is_char_device() or path.is_fifo()

    def __str__(self) -> str:
        """Write the path as it was given, ready for a shell."""
        return shlex.quote(str(self._given.parent / self._path.name))

    def save(self, record: Record) -> None:
        """Write the record, or raise ``OSError`` and leave every file as it was."""
        text = record.text()
        path = self._path
        ours = self._may_hold and path.is_file() and read_bytes(path) in self._may_hold
        if fresh := not (self.is_stream or ours):
            self._path, self._may_hold = _claim(path), [b""]
        # Noted before the write, so that the file is still ours if Ctrl-C comes in the middle.
        self._may_hold.append(text.encode())
        try:
            write_safely(self._path, text)
        except OSError:
            if fresh:
                self._path.unlink()
            raise
        del self._may_hold[:-1]


def _claim(path: Path) -> Path:
    """Create the first free file of this name, so that two games cannot both choose it."""
    for number in count(1):
        free = path.with_stem(f"{path.stem}-{number}") if number > 1 else path
        with suppress(FileExistsError):
            free.touch(exist_ok=False)
            break
    return free


def choose_file(record: Record, wanted: Path | None, resumed: Path | None) -> SaveFile:
    """Settle where to save before play starts, while a mistake still costs nothing."""
    if wanted is None:
        if resumed is None or not resumed.is_file():
            return SaveFile(Path(f"{record.game}.toml"))
        return SaveFile(resumed, ours=_holds_only_a_save(resumed, record))
    if wanted.is_file():
        if resumed is None or not wanted.samefile(resumed):
            raise InputError(f"{wanted} already exists; --resume it, or --save under another name")
        return SaveFile(wanted, ours=True)
    if wanted.is_dir():
        raise InputError(f"cannot save as {wanted}, which is a folder")
    if not wanted.parent.is_dir():
        raise InputError(f"cannot save as {wanted}: there is no folder {wanted.parent}")
    return SaveFile(wanted)


def _holds_only_a_save(path: Path, record: Record) -> bool:
    """Whether saving would drop nothing, such as a comment or [expect]. The layout may differ."""
    text = decoded(read_bytes(path), "the record")
    actions = [step.action for step in replay(record).steps]
    saved = Record.of(record.start(), actions, record.names).text()
    return tomllib.loads(text) == tomllib.loads(saved) and text.count("#") == saved.count("#")
