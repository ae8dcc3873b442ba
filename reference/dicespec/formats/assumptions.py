"""What a verdict rests on that the publisher did not settle: switches, and reconstructions."""

from collections.abc import Iterator
from typing import Any

from attrs import Attribute, evolve

from dicespec.core.catalogue import clauses
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Setup
from dicespec.core.switches import readings, switches
from dicespec.formats.notation import Assumption, Notation
from dicespec.formats.records import Record
from dicespec.formats.referee import Replay, legal_texts, replay
from dicespec.formats.setups import rulings_of
from dicespec.formats.tables import view


def assumptions(record: Record, verdict: Replay) -> tuple[Assumption, ...]:
    """Find what the verdict on a record rests on.

    A switch is named only if the record, replayed with that one switch changed, ends otherwise.
    """
    if verdict.state is None:
        return ()
    setup, events = verdict.state.setup, [event for step in verdict.steps for event in step.events]
    found = [*Notation.at(setup).assumptions(record.start(), events)]
    found += _variants(record, verdict, setup)
    settled = {each.switch for each in found}
    for name, switch in switches(type(setup)).items():
        if name not in settled and (message := _bearing(record, verdict, name, switch)):
            cited = tuple(each.id for each in clauses().values() if each.switch == name)
            found.append(Assumption(message, cited, name))
    return tuple(found)


def _variants(record: Record, verdict: Replay, setup: Setup) -> Iterator[Assumption]:
    cited = {event.clause for step in verdict.steps for event in step.events}
    cited |= {verdict.foul.clause} if verdict.foul else set()
    for variant in setup.variants:
        section = [each for each in clauses().values() if each.section.endswith(f".{variant}")]
        rebuilt = tuple(each.id for each in section if each.basis == "reconstructed")
        if rebuilt and (record.position or any(each.id in cited for each in section)):
            message = f"The variant {variant} is in play, with rules reconstructed by this project."
            yield Assumption(message, rebuilt, reconstructed=True)


def _bearing(record: Record, verdict: Replay, name: str, switch: "Attribute[Any]") -> str | None:
    """Say how one switch bears on the verdict, if it does."""
    setup = record.setup()
    value, rulings = getattr(setup, switch.name), rulings_of(setup)
    for other in readings(switch):
        if other != value and (effect := _effect(record, verdict, {**rulings, name: other})):
            return f"The switch {name} is {value}. With {other}, {effect}."
    if readings(switch):
        return None
    if rulings.pop(name, None) and (effect := _effect(record, verdict, rulings)):
        return f"The switch {name} is set by the record. With the standard one, {effect}."
    if verdict.foul and Notation.at(setup).decks().get(verdict.foul.clause) == name:
        return f"The switch {name} says what that deck holds."
    return None


def _effect(record: Record, verdict: Replay, rulings: dict[str, Any]) -> str | None:
    """Say how the record would end under other rulings, if differently."""
    try:
        other = replay(evolve(record, rulings=rulings))
    except (InputError, RuleViolation):
        other = None
    if other is None or other.state is None:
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
