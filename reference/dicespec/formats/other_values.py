"""How a record would end with another value of one switch."""

import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from attrs import evolve

from dicespec.core.catalogue import clauses
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Setup
from dicespec.core.switches import readings, switches
from dicespec.formats.notation import Notation
from dicespec.formats.reasons import Reasons
from dicespec.formats.records import Record
from dicespec.formats.referee import Replay, legal_texts, replay
from dicespec.formats.setups import rulings_of
from dicespec.formats.tables import view

#: No more values of a number are tried once so many actions have been replayed for it.
MOST_REPLAYED = 100_000


def effect_of_switch(record: Record, verdict: Replay, name: str) -> str | None:
    """Say how one switch bears on the verdict, if it does."""
    setup = record.setup()
    switch, rulings = switches(type(setup))[name], rulings_of(setup)
    value = getattr(setup, switch.name)
    now = f"The switch {name} is "
    if isinstance(value, str | int):
        now += f"{value}."
    else:
        now += "set by the record." if name in rulings else "at its default."
    if (verdict.foul or not verdict.ok) and (cure := _cure(record, verdict, name)):
        other, effect = cure
        return f"{now} With {other}, {effect}. To play so, set {_setting(name, other)}."
    # What a source text states is no assumption, and nor is one of a number's many values.
    stated = any(each.switch == name and each.basis == "stated" for each in clauses().values())
    for other in readings(switch) if name in rulings or not stated else ():
        if other != value and (effect := _effect(verdict, _replayed(record, name, other))):
            return f"{now} With {other}, {effect}."
    if name in rulings and (effect := _effect(verdict, _replayed(record, name, None))):
        standard = switch.default if isinstance(value, int) else "the standard one"
        return f"{now} With {standard}, {effect}."
    if verdict.foul and Notation.at(setup).decks().get(verdict.foul.clause) == name:
        return f"The switch {name} says what that deck holds."
    return None


def settings_that_allow(record: Record) -> Iterator[str]:
    """Yield each setting under which a position that is impossible could stand."""
    with suppress(RuleViolation):  # A set-up that is refused says what is wrong with it.
        setup = record.setup()
        for name in switches(type(setup)):
            for value in _values(setup, name):
                if _replayed(evolve(record, actions=(), expect={}), name, value):
                    yield _setting(name, value)
                    break


def _setting(name: str, value: object) -> str:
    return f"{name} = {json.dumps(value)}"


def _values(setup: Setup, name: str) -> Iterator[object]:
    switch = switches(type(setup))[name]
    values = readings(switch) or Reasons.at(setup).values(setup, name)
    return (value for value in values if value != getattr(setup, switch.name))


def _cure(record: Record, verdict: Replay, name: str) -> tuple[object, str | None] | None:
    """Find the value that takes a record furthest, if any takes it further than its own."""
    best, found = verdict, None
    tries = 2 + MOST_REPLAYED // max(1, len(record.actions))
    for value in islice(_values(record.setup(), name), tries):
        other = _replayed(record, name, value)
        if other and (len(other.steps), other.ok) > (len(best.steps), best.ok):
            best, found = other, (value, _effect(verdict, other))
            if other.ok:
                break
    return found


def _replayed(record: Record, name: str, value: object) -> Replay | None:
    """Replay with one switch changed, or with ``None`` unset. Some games then cannot start."""
    rulings = {**rulings_of(record.setup()), name: value}
    try:
        other = replay(evolve(record, rulings={k: v for k, v in rulings.items() if v is not None}))
    except (InputError, RuleViolation):
        return None
    return other if other.state else None


def _effect(verdict: Replay, other: Replay | None) -> str | None:
    """Say how the other replay ends, if differently."""
    if other is None:
        return "the game could not start like this"
    if len(other.steps) < len(verdict.steps):
        return f"action {len(other.steps) + 1} would be illegal"
    if len(other.steps) > len(verdict.steps):
        return f"action {len(verdict.steps) + 1} would be legal"
    return _other_ending(verdict, other)


def _other_ending(verdict: Replay, other: Replay) -> str | None:
    assert verdict.state is not None
    assert other.state is not None
    if verdict.foul and other.foul and verdict.foul.clause != other.foul.clause:
        return f"action {other.foul.number} would break another clause"
    if verdict.ok != other.ok:
        return f"the table would {'be' if other.ok else 'not be'} as [expect] says"
    if verdict.foul:
        return None
    if view(verdict.state) != view(other.state):
        same_winners = verdict.state.winners == other.state.winners
        return f"the {'table' if same_winners else 'winners'} would be different"
    same_choices = legal_texts(verdict.state) == legal_texts(other.state)
    return None if same_choices else "the choices that are legal next would be different"
