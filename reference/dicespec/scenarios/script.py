"""Read a case from its table in a TOML file.

A table has ``clauses`` and ``expect``, and the set-up keys of a record, with two players unless
it says otherwise. In place of a set-up, ``after`` names an earlier case to play on from. The
actions are two scripts: ``lead-in``, and then ``point``.

A script is actions, parted by semicolons or line ends, with three short forms:

- ``deal 20k 30k`` is ``deal 20000; deal 30000``;
- ``115 5w`` is ``roll 1 1 5 5w``, and a choice may follow it: ``34: move 0+3 0+4``;
- a line that starts with ``3 x`` is played three times.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from attrs import evolve

from dicespec.formats import Record, parse_action
from dicespec.scenarios.case import Case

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
