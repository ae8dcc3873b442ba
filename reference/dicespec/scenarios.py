"""Directed cases: short games, each aimed at a few clauses, that chance would seldom find.

The cases are data, in a kit's ``cases`` folder: one TOML file for each section of a rulebook,
and an index. ``script`` gives their form.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from attrs import evolve, frozen

from dicespec import las_vegas
from dicespec.core.catalogue import clauses
from dicespec.core.game import Game
from dicespec.formats import Record, parse_action, parse_record, replay
from dicespec.formats.tables import find_game, rulings_of
from dicespec.kit import kit_folder

__all__ = ["Case", "PayoutCase", "cases", "payout_cases"]


@frozen
class Case:
    """A record that is aimed at some ``clauses``, likeliest first.

    The record's ``expect`` says what the rulebook demands of its last action, which may be a
    refusal. The case makes its point from action number ``point`` to the end, counting from 1,
    with 0 for the set-up. Earlier actions only lead there, so a difference at one of them says
    nothing about these clauses.
    """

    name: str
    clauses: tuple[str, ...]
    record: Record
    point: int

    @property
    def from_opening(self) -> bool:
        """Whether a program that takes neither ``position`` nor ``first`` can play the case."""
        return self.record.position is None and self.record.first is None


@frozen
class PayoutCase:
    """One numbered casino to score, and the bill that each seat must have ``won``, or 0."""

    name: str
    clauses: tuple[str, ...]
    bills: tuple[int, ...]
    dice: tuple[int, ...]
    white: int
    won: tuple[int, ...]


@cache
def payout_cases() -> Sequence[PayoutCase]:
    """Return the cases for a program that only scores a Las Vegas casino, plainest first."""
    return tuple(
        PayoutCase(
            name=f"payout/{name}",
            white=fields.pop("white", 0),
            **{key: tuple(values) for key, values in fields.items()},
        )
        for name, fields in read_file(las_vegas, "payout").items()
    )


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
            if record := _in_exact_forms(parse_record(text)):
                name = f"{clause.id.replace('.', '/')}/example-{number}"
                yield Case(name, (clause.id,), record, len(record.actions))


def _in_exact_forms(record: Record) -> Record | None:
    """Rewrite an example's actions and switches in the forms that the protocol uses."""
    played = replay(record)
    if played.state is None:
        return record if record.position is None else None
    actions = [str(step.action) for step in (*played.steps, played.foul) if step]
    return evolve(record, actions=tuple(actions), rulings=rulings_of(played.state.setup), lines=())


_DIE = re.compile(r"\d(?:r\d|[a-z])?")
_REPEAT = re.compile(r"^(\d+) x (.*)", re.MULTILINE)


def read_case(name: str, fields: Mapping[str, Any], before: Record) -> Case:
    """Make a case that plays on from ``before``. A key that no record has is an error."""
    rest = dict(fields)
    clauses = tuple(rest.pop("clauses"))
    lead_in = before.actions + actions(before.game, rest.pop("lead-in", ""))
    point = actions(before.game, rest.pop("point", ""))
    variants = tuple(rest.pop("variants", before.variants))
    record = evolve(before, actions=lead_in + point, variants=variants, **rest)
    return Case(name, clauses, record, len(lead_in) + bool(point))


def actions(game: str, script: str) -> tuple[str, ...]:
    """Write a script out in full, in the forms that the protocol uses."""
    script = _REPEAT.sub(lambda line: f"{line[2]};" * int(line[1]), script)
    steps = filter(None, map(str.strip, re.split("[;:\n]", script)))
    return tuple(_standard(game, text) for step in steps for text in _spelt_out(step))


def _spelt_out(step: str) -> Iterator[str]:
    if step.startswith("deal "):
        yield from (f"deal {bill}" for bill in step.split()[1:])
    elif step[0].isdigit():
        yield "roll " + _DIE.sub(r"\g<0> ", step)
    else:
        yield step


@cache
def _standard(game: str, text: str) -> str:
    return str(parse_action(game, text))
