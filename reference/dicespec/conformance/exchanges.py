"""A record as a conversation: what is sent, and what the reference makes of each request."""

from collections.abc import Sequence

from attrs import evolve

from dicespec.core.errors import RuleViolation
from dicespec.engine.protocol import Exchange, Message
from dicespec.formats import Record, position
from dicespec.formats.records import steps_of
from dicespec.games import game_named
from dicespec.kits import kit_of


def exchanges_of(record: Record) -> list[Exchange]:
    """Play a record on the reference, going on past refusals. The first exchange is ``start``."""
    try:
        steps = list(steps_of(record))
        start = Exchange(0, None, (), steps[0].before if steps else record.start())
    except RuleViolation as refusal:
        return [Exchange(0, None, (), None, refusal.with_traceback(None))]
    return [
        start,
        *(Exchange(n, s.action, (s,), s.after, s.refusal) for n, s in enumerate(steps, 1)),
    ]


def legal_until_last(record: Record, but: int = 0) -> Record:
    """Leave out the illegal actions, except for the last action and action number ``but``."""
    played = exchanges_of(record)[1:]
    kept = (each for each in played if not each.refusal or each.number in {but, len(played)})
    return evolve(record, actions=tuple(str(each.action) for each in kept))


def start_request(record: Record, exchanges: Sequence[Exchange] = ()) -> Message:
    """Return the ``start`` request of a record, with its game's own fields if given its play."""
    request: Message = {
        "op": "start",
        "game": record.game,
        "players": record.players,
        "variants": list(record.variants),
        "rulings": dict(record.rulings),
    }
    if record.first is not None:
        request["first"] = record.first
    if record.position is not None:
        state = exchanges_of(evolve(record, actions=()))[0].after
        fields = position(state) if state else record.position
        request["position"] = {key: value for key, value in fields.items() if value is not None}
    if exchanges:
        request |= kit_of(game_named(record.game)).protocol.start_fields(exchanges)
    return request
