"""Directed cases: short games, each aimed at a few clauses, that chance would seldom find.

A kit's ``cases`` folder has an index, and a TOML file for each section of a rulebook. A case is a
table with ``clauses``, ``expect``, and the set-up keys of a record (two players unless it says
otherwise), or else ``after``, an earlier case to play on from. Its actions are two scripts,
``lead-in`` and then ``point``, parted by semicolons or line ends, with three short forms:

- ``deal 20k 30k`` is ``deal 20000; deal 30000``;
- ``115 5w`` is ``roll 1 1 5 5w``, and a choice may follow it: ``34: move 0+3 0+4``;
- a line that starts with ``3 x`` is played three times.
"""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any

from attrs import evolve, frozen

from dicespec.core.catalogue import clauses
from dicespec.core.game import Game
from dicespec.formats import Record, parse_action, parse_record, replay
from dicespec.formats.tables import find_game, rulings_of
from dicespec.kits import kit_of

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


def cases(game: Game | str) -> Sequence[Case]:
    """Return the directed cases of a game, given as its module or its name, plainest first.

    The examples of its rulebooks come last, but for those that show an impossible position.
    """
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
        for name, fields in _read(find_game("las-vegas"), "payout").items()
    )


def _read(game: Game, name: str) -> dict[str, Any]:
    return tomllib.loads((kit_of(game).cases / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def _cases(game: Game) -> tuple[Case, ...]:
    opening = Record(game=game.NAME, players=2)
    found: dict[str, Case] = {}
    for file in _read(game, "index")["files"]:
        for name, fields in _read(game, file).items():
            after = fields.pop("after", None)
            before = (
                found[after if "/" in after else f"{file}/{after}"].record if after else opening
            )
            found[f"{file}/{name}"] = read_case(f"{file}/{name}", fields, before)
    return (*found.values(), *_examples(game))


def _examples(game: Game) -> Iterator[Case]:
    """Yield the rulebooks' examples, with actions and switches as the protocol writes them."""
    for clause in (clause for clause in clauses().values() if clause.book in game.BOOKS):
        for number, text in enumerate(clause.examples, 1):
            if (played := replay(record := parse_record(text))).state:
                texts = tuple(str(step.action) for step in (*played.steps, played.foul) if step)
                record = evolve(record, actions=texts, rulings=rulings_of(record.setup()), lines=())
            if played.state or record.position is None:
                name = f"{clause.id.replace('.', '/')}/example-{number}"
                yield Case(name, (clause.id,), record, len(record.actions))


def read_case(name: str, fields: Mapping[str, Any], before: Record) -> Case:
    """Make a case that plays on from ``before``. A key that no record has is an error."""
    rest = dict(fields)
    aimed_at = tuple(rest.pop("clauses"))
    lead_in = before.actions + actions(before.game, rest.pop("lead-in", ""))
    point = actions(before.game, rest.pop("point", ""))
    record = evolve(before, actions=lead_in + point, **rest)
    return Case(name, aimed_at, record, len(lead_in) + bool(point))


def actions(game: str, script: str) -> tuple[str, ...]:
    """Write a script out in full, in the forms that the protocol uses."""
    script = re.sub(r"(?m)^(\d+) x (.*)", lambda line: f"{line[2]};" * int(line[1]), script)
    steps = filter(None, map(str.strip, re.split("[;:\n]", script)))
    return tuple(text for step in steps for text in _spelt_out(game, step))


@cache
def _spelt_out(game: str, step: str) -> list[str]:
    if step.startswith("deal "):
        return [str(parse_action(game, f"deal {bill}")) for bill in step.split()[1:]]
    return [str(parse_action(game, f"roll {step}" if step[0].isdigit() else step))]
