"""Gather the cases: those in a kit's files, and the rulebooks' own examples."""

import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from attrs import evolve

from dicespec.core.catalogue import clauses
from dicespec.core.game import Game
from dicespec.formats import Record, parse_record, replay
from dicespec.formats.setups import find_game, rulings_of
from dicespec.kit import kit_folder
from dicespec.scenarios.case import Case
from dicespec.scenarios.script import read_case


def cases(game: Game | str) -> Sequence[Case]:
    """Return the directed cases of a game, given as its module or its name, plainest first.

    The examples of its rulebooks come last, but for those that show an impossible position.
    """
    return _cases(find_game(game).NAME)


@cache
def _cases(name: str) -> tuple[Case, ...]:
    game = find_game(name)
    return (*_scripted(game), *_examples(game))


def _scripted(game: Game) -> Iterator[Case]:
    opening = Record(game=game.NAME, players=2)
    records: dict[str, Record] = {}
    for file in read_file(game, "index")["files"]:
        for name, fields in read_file(game, file).items():
            after = fields.pop("after", None)
            before = records[after if "/" in after else f"{file}/{after}"] if after else opening
            case = read_case(f"{file}/{name}", fields, before)
            records[case.name] = case.record
            yield case


def read_file(game: Game, name: str) -> dict[str, Any]:
    """Read one of a kit's files of cases."""
    return tomllib.loads((kit_folder(game) / "cases" / f"{name}.toml").read_text(encoding="utf-8"))


def _examples(game: Game) -> Iterator[Case]:
    for clause in (clause for clause in clauses().values() if clause.book in game.BOOKS):
        for number, text in enumerate(clause.examples, 1):
            if record := _standard(parse_record(text)):
                name = f"{clause.id.replace('.', '/')}/example-{number}"
                yield Case(name, (clause.id,), record, len(record.actions))


def _standard(record: Record) -> Record | None:
    """Rewrite an example's actions and switches in the forms that the protocol uses."""
    played = replay(record)
    if played.state is None:
        return record if record.position is None else None
    actions = [str(step.action) for step in (*played.steps, played.foul) if step]
    return evolve(record, actions=tuple(actions), rulings=rulings_of(played.state.setup), lines=())
