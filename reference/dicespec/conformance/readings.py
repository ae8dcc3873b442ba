"""Whether the program plays by another value of a switch."""

from collections.abc import Iterator, Sequence, Set
from functools import lru_cache
from typing import Any

from attrs import evolve

from dicespec.conformance.comparison import field_of, flattened
from dicespec.conformance.exchanges import exchanges_of
from dicespec.conformance.mismatch import Mismatch
from dicespec.core.game import State
from dicespec.core.switches import readings, switches
from dicespec.engine.parts.protocol import Exchange, GameProtocol, Reading
from dicespec.engine.step import Step, attempt
from dicespec.games import game_of


def explanations(
    example: Mismatch,
    fault: Sequence[Mismatch],
    agreed: Sequence[Exchange],
    unseen: Set[str],
) -> list[Reading]:
    """List the values of switches that would explain a failure.

    A value can fit one mismatch by chance. So it must fit the replies that ``agreed``, but for
    what was ``unseen`` in them, and the rest of the fault too: much of it if it is a named
    value, and otherwise all.
    """
    subject, record = example.subject, example.record
    if not (record and isinstance(subject, Exchange) and subject.after and subject.steps):
        return []
    setup = subject.after.setup
    alike = [example, *(m for m in fault if m.record and m.record.rulings == record.rulings)][:40]
    actions = [each for each in agreed if each.action and not each.blind]

    def fits(reading: Reading, least: float = 1) -> bool:
        if sum(_explains(reading, mismatch) for mismatch in alike) < least * len(alike):
            return False
        name = _field(reading)
        played = (
            e for e in actions if getattr(e.steps[0].before.setup, name) == getattr(setup, name)
        )
        return not any(_rules_out(reading, exchange.steps, unseen) for exchange in played)

    if named := [reading for reading in named_readings(example) if fits(reading, 0.4)]:
        return named
    steps = (exchange.steps[0] for exchange in actions)
    other = GameProtocol.at(setup).other_reading(exchanges_of(record), example.kind, steps, fits)
    return [other] if other else []


def named_readings(mismatch: Mismatch) -> Iterator[Reading]:
    """Yield each named value under which the reference would have replied as the program did."""
    if isinstance(mismatch.subject, Exchange) and (state := mismatch.subject.after):
        for name, switch in switches(type(state.setup)).items():
            candidates = (Reading(name, value) for value in readings(switch))
            yield from (reading for reading in candidates if _explains(reading, mismatch))


def _explains(reading: Reading, mismatch: Mismatch) -> bool:
    """Take the steps again under another reading, and see whether the difference goes."""
    if not (isinstance(mismatch.subject, Exchange) and (steps := mismatch.subject.steps)):
        return False
    again = _again(reading, steps)
    if again.refusal and again.before.expects == "roll" and "expects" in mismatch.fields:
        return True  # A program that does not validate has taken this roll for another.
    if again.refusal or mismatch.kind not in {"view", "legal"}:
        return mismatch.kind == ("refused" if again.refusal else "accepted")
    # Wherever no difference was found, the program's reply is as good as the reference's own.
    ours, theirs = flattened(again.after), flattened(steps[-1].after) | mismatch.got
    if mismatch.kind == "view":
        return all(ours[name] == theirs.get(name) for name in ours.keys() - {"legal"})
    listed = theirs["legal"]
    return isinstance(listed, list) and sorted(ours["legal"]) == sorted(listed, key=str)


def _rules_out(reading: Reading, steps: Sequence[Step[State]], unseen: Set[str]) -> bool:
    """Whether the program would have shown something else here, had it played by the reading."""
    again, step = _again(reading, steps), steps[-1]
    if again.refusal or step.refusal:
        return "refused" not in unseen and bool(again.refusal) != bool(step.refusal)
    legal = game_of(step.after.setup).legal_actions
    if legal(again.after) == legal(step.after) and again.after == _switched(step.after, reading):
        return False
    ours, theirs = flattened(again.after), flattened(step.after)
    return any(ours[name] != theirs.get(name) and field_of(name) not in unseen for name in ours)


def _again(reading: Reading, steps: Sequence[Step[State]]) -> Step[State]:
    """Return the last of these steps under a reading, or the first that is then refused."""
    again = attempt(_switched(steps[0].before, reading), steps[0].action)
    for step in steps[1:]:
        again = again if again.refusal else attempt(again.after, step.action)
    return again


def _switched(state: Any, reading: Reading) -> State:
    other: State = evolve(state, setup=_with(state.setup, reading))
    return other


@lru_cache(maxsize=256)
def _with(setup: Any, reading: Reading) -> Any:
    return evolve(setup, **{_field(reading): reading.value})


def _field(reading: Reading) -> str:
    return reading.switch.replace("-", "_")
