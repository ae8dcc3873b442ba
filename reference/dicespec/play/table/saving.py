"""Where a game is saved: never over a file that is not this game's own."""

from contextlib import suppress
from itertools import count
from pathlib import Path

from dicespec.core.errors import InputError
from dicespec.formats import Record, load_record, save_record
from dicespec.formats.files import read_bytes


class SaveFile:
    """One game's file. ``path`` moves on to ``name-2.toml`` if another file is in the way."""

    def __init__(self, path: Path, *, ours: bool = False) -> None:
        self.path = path
        self._holds = read_bytes(path) if ours else None

    def save(self, record: Record) -> None:
        """Write the record, or raise ``OSError`` and leave every file as it was."""
        if self._may_write():
            save_record(record, self.path)
        else:
            fresh = _claim(self.path)
            try:
                save_record(record, fresh)
            except OSError:
                fresh.unlink()
                raise
            self.path = fresh
        self._holds = record.text().encode()

    def _may_write(self) -> bool:
        if self.path.is_file():
            return self._holds is not None and read_bytes(self.path) == self._holds
        return self.path.is_char_device() or self.path.is_fifo()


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
        # A record that was typed may hold comments or [expect], which saving would drop.
        return SaveFile(resumed, ours=read_bytes(resumed) == load_record(resumed).text().encode())
    if wanted.is_file():
        if resumed is None or not wanted.samefile(resumed):
            raise InputError(f"{wanted} already exists; --resume it, or --save under another name")
        return SaveFile(wanted, ours=True)
    if wanted.is_dir():
        raise InputError(f"cannot save as {wanted}, which is a folder")
    if not wanted.parent.is_dir():
        raise InputError(f"cannot save as {wanted}: there is no folder {wanted.parent}")
    return SaveFile(wanted)
