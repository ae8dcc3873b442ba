"""The referee: play a record through the rules, and say what happened and what that rests on."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from attrs import asdict, evolve, frozen

from dicespec.core.catalogue import clauses
from dicespec.core.checks import one_of, readings, switches, wrong_type
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Action, Event, Setup, State
from dicespec.core.house import Amended
from dicespec.core.wording import Named
from dicespec.engine.fields import Difference, Fields, differences, heap, nullable, some_of
from dicespec.engine.kit import Assumption, Cause, nearest
from dicespec.engine.step import Refusal, Step
from dicespec.engine.text import name_of, slug
from dicespec.formats.records import Record, a_record, entries_of
from dicespec.formats.tables import parse_action, position, rulings_of, shape, view
from dicespec.games import game_at
from dicespec.kits import kit_for
from dicespec.las_vegas import Payout

#: No more values of a switch are tried once so many actions have been replayed for it.
MOST_REPLAYED = 100_000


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


def replay(record: Record) -> Replay:
    """Play a record up to its first illegal action, and compare the table with ``[expect]``.

    A record that cannot be read as a game raises ``InputError``. One whose set-up or position
    is impossible raises ``RuleViolation``, unless it expects a refusal.
    """
    try:
        state = a_record(record).start()
    except RuleViolation as violation:
        # With no table, there is nothing to play actions on, or to compare other fields with.
        expect = {slug(key, "a key in [expect]"): value for key, value in record.expect.items()}
        refused = nullable(slug)(expect.get("refused"), "'refused' in [expect]")
        if refused is None or record.actions or len(expect) > 1:
            raise
        refusal = Refusal(0, violation.clause, violation.message)
        found = _missed(refused, refusal, record)
        return Replay(None, (), refusal, found, ok=not found)
    legal = heap(lambda text, _: str(parse_action(record.game, text)))
    readers = {**shape(state.setup), "legal": legal, "refused": nullable(slug)}
    expect = some_of(readers)(record.expect, "[expect]")
    refused = expect.pop("refused", None)
    state, steps, foul = _play(record, state)
    found = _missed(refused, foul, record)
    if foul and (refused is None or foul.number < len(record.actions)):
        return Replay(state, steps, foul, (), ok=False)
    found = (*differences(expect, {**position(state), "legal": sorted(_legal(state))}), *found)
    return Replay(state, steps, foul, found, ok=not found)


def _legal(state: State) -> list[str]:
    return [str(action) for action in game_at(state).legal_actions(state)]


def _missed(refused: str | None, foul: Refusal | None, record: Record) -> tuple[Difference, ...]:
    clause = foul.clause if foul else None
    if refused in {clause, None}:
        return ()
    return (Difference("refused", one_of(refused, clauses(record.variants), "clause"), clause),)


def _play(record: Record, state: State) -> tuple[State, tuple[Played, ...], Refusal | None]:
    game, notation = game_at(state), kit_for(state.setup).notation
    steps: list[Played] = []
    for number, (named, action) in enumerate(list(entries_of(record)), 1):
        try:
            if named is not None and named != state.turn and not state.is_over:
                right, wrong = name_of(state.turn, record.names), name_of(named, record.names)
                order = f"it is {right}'s turn, not {wrong}'s"
                if state.expects == "deal":
                    order = f"a deal goes under the First Player, {right}, not {wrong}"
                raise RuleViolation(notation.turn_clause(state), order)
            played = notation.in_full(state, action)
            after, events = game.apply(state, played)
        except RuleViolation as violation:
            seat = state.turn if named is None and not state.is_over else named
            foul = Refusal(number, violation.clause, violation.message, seat, action)
            return state, tuple(steps), foul
        steps.append(Played(state.turn, played, tuple(events)))
        state = after
    return state, tuple(steps), None


def report(record: Record, verdict: Replay) -> Fields:
    """Return all that the referee has to say, as ``dicespec replay --json`` prints it."""
    names = a_record(record).names
    if not isinstance(verdict, Replay):
        raise wrong_type(verdict, "the verdict", "a Replay, such as replay gives")
    state, foul = verdict.state, verdict.foul
    events = [event for step in verdict.steps for event in step.events]
    causes: list[Cause] = []
    if state and foul and not state.is_over:
        behind = [*kit_for(state.setup).reasons.causes(state, foul, events, names)]
        if foul.seat != state.turn and state.expects == "choice":
            unfinished = f"The turn is not over: {state.phase.awaits}."
            behind.insert(0, Cause(state.phase.clause, unfinished))
        causes = [cause for cause in behind if cause.clause != foul.clause]
    rests_on = [*_assumptions(record, verdict, events)] if state else []
    fields: Fields = {
        "ok": verdict.ok,
        "game": record.game,
        "players": [name_of(seat, names) for seat in range(record.players if state else 0)],
        "view": view(state) if state else None,
        "legal": _legal(state) if state else [],
        "events": [
            {"action": number, **event}
            for number, step in enumerate(verdict.steps, 1)
            for event in told(step.events, names)
        ],
        "differences": [
            {"field": field, "expected": written, "got": actual}
            for field, written, actual in verdict.differences
        ],
        "causes": [_cited(clause, message, record) for clause, message in causes],
        "rests_on": [asdict(each) for each in (*rests_on, *_rulings(record, verdict, causes))],
    }
    if foul:
        fields["refused" if verdict.ok else "error"] = {
            "action": foul.number,
            "line": record.line(foul.number),
            "text": str(foul.action) if foul.action else None,
            "seat": foul.seat,
            "player": None if foul.seat is None else name_of(foul.seat, names),
            **_cited(foul.clause, foul.message, record),
        }
    return fields


def told(events: Iterable[Event], names: Sequence[str]) -> list[Fields]:
    """Give each event's clause and sentence."""
    return [{"clause": event.clause, "message": event.describe(names)} for event in events]


class _Any(Named):
    """Makes the events say "the casino", since its number does not matter."""

    CASINO = 1


def payout_told(paid: Payout, dice: Sequence[int], names: Sequence[str]) -> list[Fields]:
    """Tell of one casino that is scored alone, and of each player who has no dice there."""
    events: Sequence[Any] = paid.events
    absent = (name_of(seat, names) for seat, count in enumerate(dice) if not count)
    return [
        *({"clause": "vegas.payout.no-dice", "message": f"{n} has no dice there."} for n in absent),
        *told((evolve(event, casino=_Any.CASINO) for event in events), names),
    ]


def _cited(clause: str, message: str, record: Record) -> Fields:
    return {"clause": clause, "basis": clauses(record.variants)[clause].basis, "message": message}


def _assumptions(record: Record, verdict: Replay, events: list[Event]) -> Iterator[Assumption]:
    """Yield what is reconstructed and in play, and each switch that would change the ending."""
    setup = record.setup()
    yield from (own := [*kit_for(setup).reasons.assumptions(record.start(), events)])
    cited = {event.clause for event in events} | ({verdict.foul.clause} if verdict.foul else set())
    for rule in setup.house_rules:
        yield Assumption(f"The house rule {rule} is in play. {rule.text}", (rule.clause,))
    for variant in (name for name in setup.variants if name not in setup.house_rules):
        section = [each for each in clauses().values() if each.section.endswith(f".{variant}")]
        rebuilt = tuple(each.id for each in section if each.basis == "reconstructed")
        if rebuilt and (record.position or any(each.id in cited for each in section)):
            message = f"The variant {variant} is in play, with rules reconstructed by this project."
            yield Assumption(message, rebuilt, reconstructed=True)
    for name in switches(type(setup)):
        if all(each.switch != name for each in own) and (said := _bearing(record, verdict, name)):
            ids = tuple(each.id for each in clauses().values() if each.switch == name)
            yield Assumption(f"The switch {name} {said}.", ids, name)


def _rulings(record: Record, verdict: Replay, causes: list[Cause]) -> Iterator[Assumption]:
    """Yield each of this project's clauses that has no switch, and that decided something."""
    decided: dict[str, list[int]] = {}
    if verdict.state:
        state = record.start()
        game, reasons = game_at(state), kit_for(state.setup).reasons
        for number, step in enumerate(verdict.steps, 1):
            change = Step(state, step.action, *game.apply(state, step.action))
            rulings = {} if change.told(Amended) else reasons.decided(change)
            for clause_id in (each for each, did in rulings.items() if did):
                decided.setdefault(clause_id, []).append(number)
            state = change.after
    if foul := verdict.foul:
        for clause_id in (foul.clause, *(cause.clause for cause in causes)):
            decided.setdefault(clause_id, []).append(foul.number)
    for clause_id, (first, *later) in decided.items():
        clause = clauses(record.variants)[clause_id]
        if not clause.switch and clause.basis in {"ruling", "reconstructed"}:
            kind = "ruling" if clause.basis == "ruling" else "reconstruction"
            what = f"action {first}" if first else "the start"
            more = f" and {len(later)} more" if later else ""
            message = f'The {kind} "{clause.title}" has no switch, and decided {what}{more}.'
            yield Assumption(message, (clause_id,), reconstructed=clause.basis == "reconstructed")


def _bearing(record: Record, verdict: Replay, name: str) -> str | None:
    """Say how one switch bears on the verdict, if it does."""
    setup = record.setup()
    switch, is_set = switches(type(setup))[name], name in rulings_of(setup)
    value = getattr(setup, switch.name)
    deck = "set by the record" if is_set else "at its default"
    now = f"is {value if isinstance(value, str | int) else deck}. With"
    if (verdict.foul or not verdict.ok) and (cure := _cure(record, verdict, name)):
        other, effect = cure
        return f"{now} {other}, {effect}. To play so, set {name} = {json.dumps(other)}"
    # What a source text states is no assumption, and nor is one of a number's many values.
    stated = any(each.switch == name and each.basis == "stated" for each in clauses().values())
    for other in readings(switch) if is_set or not stated else ():
        if other != value and (effect := _effect(verdict, _replayed(record, name, other))):
            return f"{now} {other}, {effect}"
    if is_set and (effect := _effect(verdict, _replayed(record, name, None))):
        return f"{now} {switch.default if isinstance(value, int) else 'the standard one'}, {effect}"
    if verdict.foul and verdict.foul.clause in kit_for(setup).switches[name].deals:
        return "says what that deck holds"
    return None


def settings_that_allow(record: Record) -> Iterator[str]:
    """Yield each setting under which a position that is impossible could stand."""
    with suppress(RuleViolation):  # A set-up that is refused says what is wrong with it.
        setup, start = record.setup(), evolve(record, actions=(), expect={})
        for name in switches(type(setup)):
            allowing = (value for value in _values(setup, name) if _replayed(start, name, value))
            yield from (f"{name} = {json.dumps(value)}" for value in islice(allowing, 1))


def _values(setup: Setup, name: str) -> Iterator[object]:
    switch = switches(type(setup))[name]
    now, likely = getattr(setup, switch.name), kit_for(setup).switches[name].likely
    numbers = nearest(range(1, 101), now) if isinstance(now, int) else ()
    return (v for v in readings(switch) or (likely(setup) if likely else numbers) if v != now)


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
    with suppress(InputError, RuleViolation):
        other = replay(evolve(record, rulings={k: v for k, v in rulings.items() if v is not None}))
        return other if other.state else None
    return None


def _effect(verdict: Replay, other: Replay | None) -> str | None:
    """Say how the other replay ends, if differently."""
    if not (other and other.state and verdict.state):
        return "the game could not start like this"
    if (theirs := len(other.steps)) != (ours := len(verdict.steps)):
        return f"action {min(ours, theirs) + 1} would be {'legal' if theirs > ours else 'illegal'}"
    if verdict.foul and other.foul and verdict.foul.clause != other.foul.clause:
        return f"action {other.foul.number} would break another clause"
    if verdict.ok != other.ok:
        return f"the table would {'be' if other.ok else 'not be'} as [expect] says"
    differ = {
        "the winners": verdict.state.winners != other.state.winners,
        "the table": view(verdict.state) != view(other.state),
        "the choices that are legal next": _legal(verdict.state) != _legal(other.state),
    }
    what = next((what for what, differs in differ.items() if differs and not verdict.foul), None)
    return what and f"{what} would be different"
