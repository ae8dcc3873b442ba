"""Whether the program plays by another value of a switch."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from attrs import evolve

from dicespec import las_vegas, ricochet
from dicespec.conformance.comparison import flattened
from dicespec.conformance.mismatch import Mismatch
from dicespec.conformance.script import Step, attempt
from dicespec.core.catalogue import clauses
from dicespec.core.game import State
from dicespec.core.switches import readings, switches


class Reading(NamedTuple):
    """A value of a switch."""

    switch: str
    value: str

    def __str__(self) -> str:
        return f"{self.switch}={self.value}"

    @property
    def clause(self) -> str:
        """The clause that the switch belongs to."""
        return next(clause.id for clause in clauses().values() if clause.switch == self.switch)


def explanations(example: Mismatch, fault: Sequence[Mismatch]) -> list[Reading]:
    """List the values of switches that would explain a failure.

    A value can fit one mismatch by chance, so it must fit the rest of the fault too: much of it
    if it is a named reading, and all of it if it is one of the many possible lanes.
    """
    alike = [example, *(each for each in fault if _rulings(each) == _rulings(example))][:40]

    def share(reading: Reading) -> float:
        return sum(explains(reading, mismatch) for mismatch in alike) / len(alike)

    named = {reading: share(reading) for reading in named_readings(example)}
    best = max([0.4, *named.values()])
    lanes = (lane for lane in other_lanes(example) if share(lane) == 1)
    found = [reading for reading in named if named[reading] == best]
    return found or [*islice(lanes, 1), *other_deck(example)]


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


def other_deck(mismatch: Mismatch) -> Iterator[Reading]:
    """Yield the nearest deck in which a disputed bill could, or could not, have been dealt."""
    step = mismatch.subject
    if not (isinstance(step, Step) and isinstance(step.action, las_vegas.Deal)):
        return
    state, bill = step.before, step.action.bill
    assert isinstance(state, las_vegas.State)
    deck = dict(state.setup.deck)
    if mismatch.kind == "refused" and bill in deck:
        deck[bill] -= state.deck.count(bill)
    elif step.refusal and step.refusal.clause == "vegas.deal.random" and bill in deck:
        deck[bill] += 1
    if mismatch.kind in {"refused", "accepted"} and deck != dict(state.setup.deck):
        yield Reading("deck", ",".join(f"{bill}:{count}" for bill, count in deck.items()))


def explains(reading: Reading, mismatch: Mismatch) -> bool:
    """Take the step again under another reading, and see whether the difference goes."""
    step = mismatch.subject
    if not (isinstance(step, Step) and step.after and step.actions and mismatch.record):
        return False
    before: Any = step.before or mismatch.record.start()
    setup = evolve(before.setup, **{reading.switch.replace("-", "_"): reading.value})
    state: State = evolve(before, setup=setup)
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
