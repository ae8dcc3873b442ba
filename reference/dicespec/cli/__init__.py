"""The command line. Here is what commands share: their options, and the tables they start from."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from dicespec import formats
from dicespec.cli.output import print_error
from dicespec.core.checks import shown
from dicespec.core.errors import InputError
from dicespec.core.game import Action, State
from dicespec.engine.fields import counts_in_text, read_json
from dicespec.formats import Record, load_record, make_setup
from dicespec.formats.tables import doubts, find_game, usual_players

GameName = Annotated[str | None, Argument(metavar="GAME", help="las-vegas or ricochet.")]
AsJson = Annotated[bool, Option("--json", help="Print one JSON document and nothing else.")]
Variants = Annotated[
    list[str] | None, Option("--variant", metavar="NAME", help="Play this variant. Repeatable.")
]
Rulings = Annotated[
    list[str] | None,
    Option(
        "--ruling",
        metavar="NAME=VALUE",
        help="Set a switch, such as refill=never or deck=10k:9,50k:6. Repeatable.",
    ),
]


def parse_rulings(settings: list[str] | None, option: str = "--ruling") -> dict[str, Any]:
    """Read each ``--ruling``. A deck is ``10k:9,50k:6``, or a JSON table."""
    rulings: dict[str, Any] = {}
    for setting in settings or ():
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not equals:
            raise InputError(f"{option} takes NAME=VALUE, not {shown(setting)}")
        if name in rulings:
            raise InputError(f"the switch {shown(name)} is set twice")
        rulings[name] = _value(name, value)
    warn_of_doubts(rulings)
    return rulings


def warn_of_doubts(rulings: Mapping[str, Any]) -> None:
    """Warn of switches that can be played as they are, but were probably meant otherwise."""
    for doubt in doubts(rulings):
        print_error(f"warning: {doubt}")


def _value(name: str, text: str) -> object:
    if text.startswith("{"):
        return read_json(text, f"the value of {shown(name)}")
    if ":" not in text:
        return text
    for entry in text.split(","):
        if ":" not in entry:
            raise InputError(
                f"{shown(entry)} in {shown(name)} has no count; a comma only parts entries, "
                "as in 10k:9,50k:6"
            )
    return counts_in_text(text.split(","), f"the value of {shown(name)}")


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
    verdict = formats.replay(record)  # The bare name is that of a module here.
    if not (verdict.ok and verdict.state):
        fault = "[expect] fails"
        if foul := verdict.foul:
            place = record.place(foul.number) if foul.number else "the set-up or position"
            fault = f"{place} breaks [{foul.clause}]"
        raise InputError(f"cannot go on from {file}: {fault}; dicespec replay tells more")
    return record, [step.action for step in verdict.steps], verdict.state
