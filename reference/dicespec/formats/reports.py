"""A verdict as data, ready for JSON."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from attrs import asdict, evolve

from dicespec.core.catalogue import clauses
from dicespec.core.checks import readings, switches, wrong_type
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Event, Setup
from dicespec.engine.fields import Fields
from dicespec.engine.step import Refusal
from dicespec.engine.text import name_of
from dicespec.formats.notation import Notation
from dicespec.formats.reasons import Assumption, Cause, Change, Reasons
from dicespec.formats.records import Record, a_record
from dicespec.formats.referee import Replay, legal_texts, replay
from dicespec.formats.tables import rulings_of, view
from dicespec.games import game_at


def report(record: Record, verdict: Replay) -> Fields:
    """Return all that the referee has to say, as ``dicespec replay --json`` prints it."""
    a_record(record)
    if not isinstance(verdict, Replay):
        raise wrong_type(verdict, "the verdict", "a Replay, such as replay gives")
    state = verdict.state
    fields: Fields = {
        "ok": verdict.ok,
        "game": record.game,
        "players": [name_of(seat, record.names) for seat in range(record.players if state else 0)],
        "view": view(state) if state else None,
        "legal": legal_texts(state) if state else [],
        "events": [
            {"action": number, **event}
            for number, step in enumerate(verdict.steps, 1)
            for event in told(step.events, record.names)
        ],
        "differences": [
            {"field": field, "expected": written, "got": actual}
            for field, written, actual in verdict.differences
        ],
        "causes": [
            {"clause": clause, "basis": clauses()[clause].basis, "message": message}
            for clause, message in causes(record, verdict)
        ],
        "rests_on": [asdict(each) for each in assumptions(record, verdict)],
    }
    if verdict.foul:
        fields["refused" if verdict.ok else "error"] = _refusal(record, verdict.foul)
    return fields


def told(events: Iterable[Event], names: Sequence[str]) -> list[Fields]:
    """Give each event's clause and sentence."""
    return [{"clause": event.clause, "message": event.describe(names)} for event in events]


def _refusal(record: Record, foul: Refusal) -> Fields:
    return {
        "action": foul.number,
        "line": record.line(foul.number),
        "text": str(foul.action) if foul.action else None,
        "seat": foul.seat,
        "player": None if foul.seat is None else name_of(foul.seat, record.names),
        "clause": foul.clause,
        "basis": clauses()[foul.clause].basis,
        "message": foul.message,
    }


def assumptions(record: Record, verdict: Replay) -> tuple[Assumption, ...]:
    """Find what the verdict on a record rests on.

    A switch is named only if the record, replayed with that one switch changed, ends otherwise.
    """
    if verdict.state is None:
        return tuple(_rulings(record, verdict))
    setup = verdict.state.setup
    found = [*Reasons.at(setup).assumptions(record.start(), _events(verdict))]
    found += _variants(record, verdict, setup)
    settled = {each.switch for each in found}
    for name in switches(type(setup)):
        if name not in settled and (message := effect_of_switch(record, verdict, name)):
            cited = tuple(each.id for each in clauses().values() if each.switch == name)
            found.append(Assumption(message, cited, name))
    return (*found, *_rulings(record, verdict))


def causes(record: Record, verdict: Replay) -> tuple[Cause, ...]:
    """Find the clauses behind the refusal of an action, other than the one that it breaks."""
    state, foul = verdict.state, verdict.foul
    if state is None or foul is None or state.is_over:
        return ()
    found = Reasons.at(state.setup).causes(state, foul, _events(verdict), record.names)
    return tuple(cause for cause in found if cause.clause != foul.clause)


def _events(verdict: Replay) -> list[Event]:
    return [event for step in verdict.steps for event in step.events]


def _variants(record: Record, verdict: Replay, setup: Setup) -> Iterator[Assumption]:
    cited = {event.clause for event in _events(verdict)}
    cited |= {verdict.foul.clause} if verdict.foul else set()
    for variant in setup.variants:
        section = [each for each in clauses().values() if each.section.endswith(f".{variant}")]
        rebuilt = tuple(each.id for each in section if each.basis == "reconstructed")
        if rebuilt and (record.position or any(each.id in cited for each in section)):
            message = f"The variant {variant} is in play, with rules reconstructed by this project."
            yield Assumption(message, rebuilt, reconstructed=True)


def _rulings(record: Record, verdict: Replay) -> Iterator[Assumption]:
    """Yield each of this project's clauses that has no switch, and that decided something."""
    decided: dict[str, list[int]] = {}
    for number, clause_id in _decisions(record, verdict):
        decided.setdefault(clause_id, []).append(number)
    for clause_id, (first, *later) in decided.items():
        clause = clauses()[clause_id]
        if clause.switch or clause.basis not in {"ruling", "reconstructed"}:
            continue
        kind = "ruling" if clause.basis == "ruling" else "reconstruction"
        what = f"action {first}" if first else "the start"
        more = f" and {len(later)} more" if later else ""
        message = f'The {kind} "{clause.title}" has no switch, and decided {what}{more}.'
        yield Assumption(message, (clause_id,), reconstructed=clause.basis == "reconstructed")


def _decisions(record: Record, verdict: Replay) -> Iterator[tuple[int, str]]:
    if verdict.state:
        state = record.start()
        game, reasons = game_at(state), Reasons.at(state.setup)
        for number, step in enumerate(verdict.steps, 1):
            change = Change(state, step.action, *game.apply(state, step.action))
            yield from ((number, each) for each, did in reasons.decided(change).items() if did)
            state = change.after
    if foul := verdict.foul:
        yield foul.number, foul.clause
        yield from ((foul.number, cause.clause) for cause in causes(record, verdict))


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
