"""The referee: play a record through the rules, and say what happened."""

from attrs import frozen

from dicespec.core.errors import RuleViolation
from dicespec.core.game import Action, Event, State
from dicespec.formats.compare import Difference, differences
from dicespec.formats.records import Record
from dicespec.formats.tables import parse_action, position
from dicespec.games import game_of


@frozen
class Step:
    """One legal action: the seat that was on turn, and what followed."""

    seat: int
    action: Action
    events: tuple[Event, ...]


@frozen
class Foul:
    """What the rules refused. ``number`` counts actions from 1; 0 is the set-up or position."""

    number: int
    clause: str
    message: str


@frozen
class Replay:
    """The verdict on a record. ``state`` is the table after the last legal action, if any stood."""

    state: State | None
    steps: tuple[Step, ...]
    foul: Foul | None
    differences: tuple[Difference, ...]
    ok: bool


def replay(record: Record) -> Replay:
    """Play a record up to its first illegal action, and compare the table with ``[expect]``.

    A record that cannot be read as a game raises ``InputError``. One whose set-up or position
    is impossible raises ``RuleViolation``, unless it expects a refusal.
    """
    expect = dict(record.expect)
    refused = expect.pop("refused", None)
    try:
        state = record.start()
    except RuleViolation as violation:
        if refused is None:
            raise
        found = _refusal(refused, Foul(0, violation.clause, violation.message))
        ok = not found and not record.actions
        return Replay(None, (), Foul(0, violation.clause, violation.message), found, ok)

    game = game_of(state.setup)
    actions = [parse_action(game, text.rpartition(":")[2]) for text in record.actions]
    steps: list[Step] = []
    foul = None
    for number, action in enumerate(actions, 1):
        try:
            after, events = game.apply(state, action)
        except RuleViolation as violation:
            foul = Foul(number, violation.clause, violation.message)
            break
        steps.append(Step(state.turn, action, tuple(events)))
        state = after

    actual = {**position(state), "legal": [str(action) for action in game.legal_actions(state)]}
    found = tuple(differences(expect, actual, "[expect]"))
    if foul and (refused is None or foul.number < len(actions)):
        return Replay(state, tuple(steps), foul, (), ok=False)
    found += _refusal(refused, foul)
    return Replay(state, tuple(steps), foul, found, ok=not found)


def _refusal(expected: str | None, foul: Foul | None) -> tuple[Difference, ...]:
    clause = foul.clause if foul else None
    return () if clause == expected else (Difference("refused", expected, clause),)
