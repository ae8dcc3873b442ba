"""Records that a command is given."""

import sys
from pathlib import Path
from typing import NamedTuple

from dicespec.cli.options import warn_of_doubts
from dicespec.core.errors import InputError
from dicespec.core.game import Action, State
from dicespec.formats import Record, load_record, replay
from dicespec.formats.setups import find_game


class SoFar(NamedTuple):
    """A record, the actions that it plays, and the table that they lead to."""

    record: Record
    actions: list[Action]
    state: State


def read_record(file: str | Path) -> Record:
    """Load a record from a file, or from standard input for ``-``."""
    record = load_record(sys.stdin.buffer if file == "-" else file)
    warn_of_doubts(record.rulings)
    return record


def so_far(file: str | Path, game: str | None = None) -> SoFar:
    """Replay a record to go on from. It must go as it says, and be of the game, if one is named."""
    record = read_record(file)
    if game is not None and record.game != find_game(game).NAME:
        raise InputError(f"{file} is a game of {record.game}, not {game}")
    verdict = replay(record)
    if not (verdict.ok and verdict.state):
        fault = "[expect] fails"
        if foul := verdict.foul:
            place = record.place(foul.number) if foul.number else "the set-up or position"
            fault = f"{place} breaks [{foul.clause}]"
        raise InputError(f"cannot go on from {file}: {fault}; dicespec replay tells more")
    return SoFar(record, [step.action for step in verdict.steps], verdict.state)
