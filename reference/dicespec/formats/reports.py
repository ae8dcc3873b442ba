"""A verdict as data, ready for JSON."""

from collections.abc import Iterable, Sequence

from attrs import asdict

from dicespec.core.catalogue import clauses
from dicespec.core.checks import wrong_type
from dicespec.core.game import Event
from dicespec.engine.fields import Fields
from dicespec.engine.text import name_of
from dicespec.formats.assumptions import assumptions, causes
from dicespec.formats.records import Record, a_record
from dicespec.formats.referee import Refusal, Replay, legal_texts
from dicespec.formats.tables import view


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
