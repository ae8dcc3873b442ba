"""A record as a conversation: what is sent, and what the reference makes of each request."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from dicespec import las_vegas
from dicespec.conformance.messages import Message
from dicespec.core.errors import RuleViolation
from dicespec.core.game import Action, Event, State
from dicespec.formats import Record, parse_action, position
from dicespec.games import game_of
from dicespec.las_vegas import Deal
from dicespec.las_vegas.boulevard import RAINBOW
from dicespec.las_vegas.events import Reshuffled
from dicespec.las_vegas.state import DEALING

_parse = lru_cache(maxsize=4096)(parse_action)


class Step(NamedTuple):
    """One request, and what the reference does. ``number`` is the action's, from 1.

    ``action`` and ``before`` are ``None`` for ``start``, and ``after`` is too if that is
    refused. ``deals`` are those that the program makes unasked, and a step is ``blind`` if it
    runs on into bills whose order nothing fixes.
    """

    number: int
    action: Action | None
    before: State | None
    after: State | None
    events: tuple[Event, ...] = ()
    refusal: RuleViolation | None = None
    deals: tuple[Action, ...] = ()
    blind: bool = False

    @property
    def actions(self) -> tuple[Action, ...]:
        """Everything that is played in this step."""
        return (self.action, *self.deals) if self.action else self.deals


def steps_of(record: Record) -> list[Step]:
    """Play a record on the reference, going on past refusals. Step 0 is the start."""
    try:
        state = record.start()
    except RuleViolation as refusal:
        return [Step(0, None, None, None, refusal=refusal.with_traceback(None))]
    steps = [Step(0, None, None, state)]
    for text in record.actions:
        steps.append(attempt(state, _parse(record.game, text), len(steps)))
        state = steps[-1].after or state
    return steps


def history(record: Record) -> set[type[Event]]:
    """Return the kinds of event that a record has had."""
    return {type(event) for step in steps_of(record) for event in step.events}


def attempt(state: State, action: Action, number: int = 0) -> Step:
    """Try one action on the reference."""
    try:
        after, events = game_of(state.setup).apply(state, action)
    except RuleViolation as refusal:
        return Step(number, action, state, state, refusal=refusal.with_traceback(None))
    return Step(number, action, state, after, tuple(events))


def awaits_bill(state: State | None) -> bool:
    """Whether a bill is dealt next, and not a card."""
    return (
        isinstance(state, las_vegas.State)
        and (type(state.phase), Deal) in state.setup.ruleset.rules
    )


def with_deal_finished(steps: list[Step]) -> list[Step]:
    """Deal on, if the steps stop part of the way through a deal."""
    steps, rng = list(steps), Random(0)
    while isinstance(state := steps[-1].after, las_vegas.State) and awaits_bill(state):
        steps.append(attempt(state, las_vegas.sample(state, rng), len(steps)))
    return steps


def whole_deals(steps: Sequence[Step], *, from_position: bool) -> Iterator[Step]:
    """Fold each deal into the request before it, for a program that takes its deck from ``bills``.

    That list orders neither the returned bills nor the deck of a position, so the game ends
    where it would reach them.
    """
    current, reshuffled = steps[0], False
    for step in steps[1:]:
        if step.refusal and (isinstance(step.action, Deal) or awaits_bill(step.before)):
            continue
        if not isinstance(step.action, Deal):
            yield current
            current = step
        elif from_position or (reshuffled and len(set(_deck(step.before))) > 1):
            if step.before and step.before.phase == DEALING:
                yield current._replace(blind=True)
            return
        else:
            events, deals = current.events + step.events, (*current.deals, step.action)
            current = current._replace(after=step.after, events=events, deals=deals)
        reshuffled = reshuffled or any(isinstance(event, Reshuffled) for event in step.events)
    yield current


def _deck(state: State | None) -> tuple[int, ...]:
    return state.deck if isinstance(state, las_vegas.State) else ()


def start_request(record: Record, steps: Sequence[Step] | None = None) -> Message:
    """Return the ``start`` request of a record. Its ``bills`` begin with those that it deals."""
    steps = steps or with_deal_finished(steps_of(record))
    state = steps[0].after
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
        fields = position(state) if state else record.position
        request["position"] = {key: value for key, value in fields.items() if value is not None}
    if record.game == las_vegas.NAME:
        request["bills"] = _bills(steps)
    return request


def _bills(steps: Sequence[Step]) -> list[int | str]:
    state = steps[0].after
    setup = state.setup if isinstance(state, las_vegas.State) else las_vegas.Setup(2)
    deck = setup.ruleset.deck
    dealt = [s.action.bill for s in steps if isinstance(s.action, Deal) and not s.refusal]
    top = dealt[: len(_deck(state))]
    rest = (Counter(deck) - Counter(top)).elements()
    return [str(bill) if bill == RAINBOW else bill for bill in (*top, *rest)]
