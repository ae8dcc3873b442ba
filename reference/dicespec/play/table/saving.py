"""Where a game is saved: never over a file that is not this game's own."""

import shlex
import tomllib
from contextlib import suppress
from itertools import count
from pathlib import Path

from dicespec.core.errors import InputError
from dicespec.formats import Record, parse_record, replay
from dicespec.formats.files import decoded, read_bytes, write_safely


class SaveFile:
    """One game's file. It moves on to ``name-2.toml`` if another file is in the way."""

    def __init__(self, path: Path, *, ours: bool = False) -> None:
        self._given = path
        self._path = path.absolute()  # A bot may change the current folder.
        self._may_hold = [read_bytes(path)] if ours else []
        self._news = ""

    def __str__(self) -> str:
        """Write the path as it was given, ready for a shell."""
        return shlex.quote(str(self._given.parent / self._path.name))

    def save(self, record: Record) -> None:
        """Write the record, or raise ``OSError`` and leave every file as it was."""
        text = record.text()
        if fresh := not (self._is_ours() or self._is_stream()):
            self._path, self._may_hold = _claim(self._path), [b""]
        # Noted before the write, so that the file is still ours if Ctrl-C comes in the middle.
        self._may_hold.append(text.encode())
        try:
            write_safely(self._path, text)
        except OSError:
            if fresh:
                self._path.unlink()
            raise
        del self._may_hold[:-1]

    def keep(self, record: Record) -> str:
        """Save in the course of play. Say where, or what failed, unless that was last said."""
        said = self._news
        try:
            if self._is_stream():
                return ""  # Its reader expects one record, at the end.
            self.save(record)
        except OSError as error:
            self._news = f"Could not save {self}: {error.strerror}. Play goes on, unsaved."
        else:
            self._news = f"The game is saved as it goes, in {self}."
        return "" if self._news == said else self._news

    def _is_ours(self) -> bool:
        path = self._path
        return bool(self._may_hold) and path.is_file() and read_bytes(path) in self._may_hold

    def _is_stream(self) -> bool:
        return self._path.is_char_device() or self._path.is_fifo()


def _claim(path: Path) -> Path:
    """Create the first free file of this name, so that two games cannot both choose it."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    free = path
    while True:
        with suppress(FileExistsError):
            free.touch(exist_ok=False)
            return free
        free = next(numbered)


def choose_file(game: str, wanted: Path | None, resumed: Path | None) -> SaveFile:
    """Settle where to save before play starts, while a mistake still costs nothing."""
    if wanted is None:
        if resumed is None or not resumed.is_file():
            return SaveFile(Path(f"{game}.toml"))
        return SaveFile(resumed, ours=_holds_only_a_save(resumed))
    if wanted.is_file():
        if resumed is None or not wanted.samefile(resumed):
            raise InputError(f"{wanted} already exists; --resume it, or --save under another name")
        return SaveFile(wanted, ours=True)
    if wanted.is_dir():
        raise InputError(f"cannot save as {wanted}, which is a folder")
    if not wanted.parent.is_dir():
        raise InputError(f"cannot save as {wanted}: there is no folder {wanted.parent}")
    return SaveFile(wanted)


def _holds_only_a_save(path: Path) -> bool:
    """Whether saving would drop nothing, such as a comment or [expect]. The layout may differ."""
    text = decoded(read_bytes(path), "the record")
    record = parse_record(text)
    actions = [step.action for step in replay(record).steps]
    saved = Record.of(record.start(), actions, record.names).text()
    return tomllib.loads(text) == tomllib.loads(saved) and text.count("#") == saved.count("#")
