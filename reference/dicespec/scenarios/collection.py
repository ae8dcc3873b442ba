"""Gather the cases from their files."""

import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from dicespec.core.game import Game
from dicespec.formats import Record
from dicespec.formats.setups import find_game
from dicespec.scenarios.case import Case, PayoutCase
from dicespec.scenarios.script import read_case

# A file comes after those whose rules it relies on, so the first case to fail is the most telling.
_FILES = {
    "vegas": "setup deal turn round payout deck end phantom",
    "boulevard": (
        "extra-dice scaled-minimum big-bills large-dice slot-machine slot-ranking kickers"
        " kickers-combined rainbow-bills bonus-cards action-cards solitaire exhaustion"
    ),
    "ricochet": "setup move white turn red pot blue purple orange match stakes end lane",
}


def cases(game: Game | str) -> Sequence[Case]:
    """Return the directed cases of a game, given as its module or its name, plainest first."""
    return _cases(find_game(game))


@cache
def payout_cases() -> Sequence[PayoutCase]:
    """Return the cases for a program that only scores a Las Vegas casino, plainest first."""
    return tuple(
        PayoutCase(
            name=f"payout/{name}",
            white=fields.pop("white", 0),
            **{key: tuple(values) for key, values in fields.items()},
        )
        for name, fields in _read("payout").items()
    )


@cache
def _cases(game: Game) -> tuple[Case, ...]:
    return tuple(_scripted(game))


def _scripted(game: Game) -> Iterator[Case]:
    opening = Record(game=game.NAME, players=2)
    records: dict[str, Record] = {}
    for file in (f"{book}/{name}" for book in game.BOOKS for name in _FILES[book].split()):
        for name, fields in _read(file).items():
            after = fields.pop("after", None)
            before = records[after if "/" in after else f"{file}/{after}"] if after else opening
            case = read_case(f"{file}/{name}", fields, before)
            records[case.name] = case.record
            yield case


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / f"{name}.toml").read_text(encoding="utf-8"))
