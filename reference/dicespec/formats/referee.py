"""The referee: play a record through the rules, and say what happened."""

from collections.abc import Sequence
from functools import cache, partial
from typing import NamedTuple

from attrs import frozen

from dicespec.core.catalogue import clauses
from dicespec.core.checks import one_of
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Action, Event, State
from dicespec.engine.fields import Difference, Fields, differences, heap, nullable, some_of
from dicespec.engine.step import Refusal
from dicespec.engine.text import name_of, seat_of, slug
from dicespec.formats.notation import Notation
from dicespec.formats.records import Record, a_record
from dicespec.formats.tables import parse_action, position, shape
from dicespec.games import game_at


@frozen
class Played:
    """One legal action, in full: the seat that was on turn, and what followed."""

    seat: int
    action: Action
    events: tuple[Event, ...]


@frozen
class Replay:
    """The verdict on a record. ``state`` is the table after the last legal action, if any stood.

    ``ok`` means that all went as the record says, which may include a ``foul`` that it expects.
    """

    state: State | None
    steps: tuple[Played, ...]
    foul: Refusal | None
    differences: tuple[Difference, ...]
    ok: bool


class _Entry(NamedTuple):
    seat: int | None
    action: Action


def replay(record: Record) -> Replay:
    """Play a record up to its first illegal action, and compare the table with ``[expect]``.

    A record that cannot be read as a game raises ``InputError``. One whose set-up or position
    is impossible raises ``RuleViolation``, unless it expects a refusal.
    """
    try:
        state = a_record(record).start()
    except RuleViolation as violation:
        return _refused_at_once(record, violation)

    readers = {
        **shape(state.setup),
        "legal": heap(lambda text, _: str(parse_action(record.game, text))),
        "refused": nullable(slug),
    }
    expect: Fields = some_of(readers)(record.expect, "[expect]")
    refused = expect.pop("refused", None)
    state, steps, foul = _play(state, _entries(record), record.names)
    found = _refusal(refused, foul)
    if foul and (refused is None or foul.number < len(record.actions)):
        return Replay(state, steps, foul, (), ok=False)
    actual = {**position(state), "legal": sorted(legal_texts(state))}
    found = (*differences(expect, actual), *found)
    return Replay(state, steps, foul, found, ok=not found)


def legal_texts(state: State) -> list[str]:
    """Write the choices that are legal at a table."""
    return [str(action) for action in game_at(state).legal_actions(state)]


def _refused_at_once(record: Record, violation: RuleViolation) -> Replay:
    keys = {slug(key, "a key in [expect]"): value for key, value in record.expect.items()}
    refused = nullable(slug)(keys.get("refused"), "'refused' in [expect]")
    # With no table, there is nothing to play actions on, or to compare other fields with.
    if refused is None or record.actions or len(record.expect) > 1:
        raise violation
    foul = Refusal(0, violation.clause, violation.message)
    found = _refusal(refused, foul)
    return Replay(None, (), foul, found, ok=not found)


def _refusal(expected: str | None, foul: Refusal | None) -> tuple[Difference, ...]:
    clause = foul.clause if foul else None
    if expected in {clause, None}:
        return ()
    return (Difference("refused", one_of(expected, clauses(), "clause"), clause),)


def _entries(record: Record) -> list[_Entry]:
    read = cache(partial(_entry, record))
    entries = []
    for number, text in enumerate(record.actions, 1):
        try:
            entries.append(read(text))
        except InputError as error:
            raise InputError(f"{record.place(number)}: {error}") from None
    return entries


def _entry(record: Record, text: str) -> _Entry:
    # A name may hold a colon, but an action never does.
    name, colon, action = text.replace("\uff1a", ":").rpartition(":")
    seat = seat_of(name.strip(), record.names, record.players) if colon else None
    return _Entry(seat, parse_action(record.game, action.strip()))


def _play(
    state: State, entries: list[_Entry], names: Sequence[str]
) -> tuple[State, tuple[Played, ...], Refusal | None]:
    game, notation = game_at(state), Notation.at(state.setup)
    steps: list[Played] = []
    for number, (named, action) in enumerate(entries, 1):
        try:
            _check_turn(state, named, names)
            played = notation.in_full(state, action)
            after, events = game.apply(state, played)
        except RuleViolation as violation:
            seat = state.turn if named is None and not state.is_over else named
            foul = Refusal(number, violation.clause, violation.message, seat, action)
            return state, tuple(steps), foul
        steps.append(Played(state.turn, played, tuple(events)))
        state = after
    return state, tuple(steps), None


def _check_turn(state: State, named: int | None, names: Sequence[str]) -> None:
    if named is None or named == state.turn or state.is_over:
        return
    clause = Notation.at(state.setup).turn_clause(state)
    right, wrong = name_of(state.turn, names), name_of(named, names)
    if state.expects == "deal":
        raise RuleViolation(clause, f"a deal goes under the First Player, {right}, not {wrong}")
    raise RuleViolation(clause, f"it is {right}'s turn, not {wrong}'s")
