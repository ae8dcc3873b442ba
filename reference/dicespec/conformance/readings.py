"""Whether the program plays by another value of a switch."""

from collections.abc import Iterator, Sequence, Set
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from attrs import evolve

from dicespec import las_vegas, ricochet
from dicespec.conformance.comparison import flattened
from dicespec.conformance.mismatch import Mismatch, field_of
from dicespec.conformance.script import Step, attempt, awaits_bill, history
from dicespec.core.catalogue import clauses
from dicespec.core.game import Setup, State
from dicespec.core.switches import readings, switches
from dicespec.games import game_of
from dicespec.las_vegas.events import Reshuffled


class Reading(NamedTuple):
    """A value of a switch."""

    switch: str
    value: str

    def __str__(self) -> str:
        return f"{self.switch}={self.value}"

    @property
    def field(self) -> str:
        """The switch's name in a ``Setup``."""
        return self.switch.replace("-", "_")

    @property
    def clause(self) -> str:
        """The clause that the switch belongs to."""
        return next(clause.id for clause in clauses().values() if clause.switch == self.switch)


class Agreed(NamedTuple):
    """The steps on which a program agreed, the fields it left out, and whether it validates."""

    steps: Sequence[Step]
    left_out: Set[str]
    refuses: bool


def explanations(example: Mismatch, fault: Sequence[Mismatch], agreed: Agreed) -> list[Reading]:
    """List the values of switches that would explain a failure.

    A value can fit one mismatch by chance. So it must fit the replies that agreed, and the rest
    of the fault too: much of it if it is a named reading, and all if it is one of many lanes.
    """
    if not (isinstance(example.subject, Step) and example.subject.after):
        return []
    setup = example.subject.after.setup
    alike = [example, *(each for each in fault if _rulings(each) == _rulings(example))][:40]

    def fits(reading: Reading, least: float) -> bool:
        if sum(explains(reading, mismatch) for mismatch in alike) < least * len(alike):
            return False
        return not any(_rules_out(reading, step, agreed) for step in _under(setup, reading, agreed))

    named = [reading for reading in named_readings(example) if fits(reading, 0.4)]
    lanes = (lane for lane in other_lanes(example) if fits(lane, 1))
    return named or [*islice(lanes, 1), *other_deck(example, agreed)]


def _under(setup: Setup, reading: Reading, agreed: Agreed) -> Iterator[Step]:
    """Yield the agreed actions that were played with the switch as this set-up has it."""
    value = getattr(setup, reading.field)
    for step in agreed.steps:
        if step.before and not step.blind and getattr(step.before.setup, reading.field) == value:
            yield step


def _rules_out(reading: Reading, step: Step, agreed: Agreed) -> bool:
    """Whether the program would have shown something else here, had it played by the reading."""
    assert step.before
    assert step.after
    state = _switched(step.before, reading)
    for action in step.actions:
        again = attempt(state, action)
        if again.refusal or step.refusal:
            return agreed.refuses and bool(again.refusal) != bool(step.refusal)
        state = again.after or state
    game = game_of(state.setup)
    if game.legal_actions(state) == game.legal_actions(step.after) and (
        state == _switched(step.after, reading)
    ):
        return False
    ours, theirs = flattened(state), flattened(step.after)
    return any(
        ours[name] != theirs.get(name) and field_of(name) not in agreed.left_out for name in ours
    )


def _switched(state: Any, reading: Reading) -> State:
    other: State = evolve(state, setup=_with(state.setup, reading))
    return other


@lru_cache(maxsize=256)
def _with(setup: Any, reading: Reading) -> Any:
    return evolve(setup, **{reading.field: reading.value})


def _rulings(mismatch: Mismatch) -> object:
    return mismatch.record and mismatch.record.rulings


def named_readings(mismatch: Mismatch) -> Iterator[Reading]:
    """Yield each named value under which the reference would have replied as the program did."""
    step = mismatch.subject
    if isinstance(step, Step) and step.after:
        for name, switch in switches(type(step.after.setup)).items():
            candidates = (Reading(name, value) for value in readings(switch))
            yield from (reading for reading in candidates if explains(reading, mismatch))


def other_lanes(mismatch: Mismatch) -> Iterator[Reading]:
    """Yield each lane, one square different, that would have given the program's reply."""
    step = mismatch.subject
    if isinstance(step, Step) and isinstance(step.before, ricochet.State):
        lane = step.before.setup.lane
        for square in range(1, len(lane) - 1):
            lanes = (Reading("lane", lane[:square] + c + lane[square + 1 :]) for c in "WBRPO")
            yield from (reading for reading in lanes if explains(reading, mismatch))


def other_deck(mismatch: Mismatch, agreed: Agreed) -> Iterator[Reading]:
    """Yield the nearest deck in which a disputed bill could, or could not, have been dealt."""
    step, record = mismatch.subject, mismatch.record
    if not (record and isinstance(step, Step) and isinstance(step.action, las_vegas.Deal)):
        return
    state, deal = step.before, step.action
    assert isinstance(state, las_vegas.State)
    deck = dict(state.setup.deck)
    if mismatch.kind not in {"refused", "accepted"} or deal.bill not in deck:
        return
    # Once the returned bills are the deck, a count of what is left says nothing of the box.
    if not awaits_bill(state) or Reshuffled in history(record):
        return
    more = 1 if step.refusal else -state.deck.count(deal.bill)
    deck[deal.bill] += more
    reading = Reading("deck", ",".join(f"{bill}:{count}" for bill, count in deck.items()))
    for other in _under(state.setup, reading, agreed):
        if other.action == deal and awaits_bill(other.before):
            assert isinstance(other.before, las_vegas.State)
            if (other.before.deck.count(deal.bill) + more > 0) == bool(other.refusal):
                return
    yield reading


def explains(reading: Reading, mismatch: Mismatch) -> bool:
    """Take the step again under another reading, and see whether the difference goes."""
    step = mismatch.subject
    if not (isinstance(step, Step) and step.after and step.actions and mismatch.record):
        return False
    state = _switched(step.before or mismatch.record.start(), reading)
    for action in step.actions:
        again = attempt(state, action)
        if again.refusal and state.expects == "roll" and "expects" in mismatch.fields:
            return True  # A program that does not validate has taken this roll for another.
        if mismatch.kind in {"refused", "accepted"} or again.refusal:
            return mismatch.kind == ("refused" if again.refusal else "accepted")
        state = again.after or state
    if mismatch.kind not in {"view", "legal"}:
        return False
    # Wherever no difference was found, the program's reply is as good as the reference's own.
    theirs = flattened(step.after) | mismatch.got
    ours = flattened(state)
    names = ["legal"] if mismatch.kind == "legal" else ours.keys() - {"legal"}
    return all(_unordered(name, ours[name]) == _unordered(name, theirs.get(name)) for name in names)


def _unordered(name: str, value: object) -> object:
    return sorted(value, key=repr) if name == "legal" and isinstance(value, list) else value
