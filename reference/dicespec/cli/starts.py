"""What a command starts from: a new game, or a record."""

import sys
from pathlib import Path

from dicespec.cli.options import parse_rulings, warn_of_doubts
from dicespec.core.errors import InputError
from dicespec.core.game import Action, State
from dicespec.formats import Record, load_record, make_setup, replay
from dicespec.formats.tables import find_game, usual_players


def opening(
    game: str | None,
    players: int | None,
    variants: list[str] | None,
    rulings: list[str] | None,
    first: int | None = None,
    *,
    seated: int,
    record_option: str,
) -> State:
    """Start a game. If several players are ``seated``, that is their number by default."""
    if game is None or game.lower().endswith(".toml"):
        raise InputError(
            f"name a game, las-vegas or ricochet, or give a record with {record_option} FILE"
        )
    if players is None:
        players = seated if seated > 1 else usual_players(game, variants or ())
    setup = make_setup(game, players, variants or (), parse_rulings(rulings), first)
    return find_game(game).start(setup)


def read_record(file: str | Path) -> Record:
    """Load a record from a file, or from standard input for ``-``."""
    record = load_record(sys.stdin.buffer if file == "-" else file)
    warn_of_doubts(record.rulings)
    return record


def so_far(file: str | Path, game: str | None = None) -> tuple[Record, list[Action], State]:
    """Return a record to go on from, its actions and its last table. It must go as it says."""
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
    return record, [step.action for step in verdict.steps], verdict.state
