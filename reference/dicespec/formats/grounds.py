"""What a verdict rests on that the publisher did not settle: switches, and reconstructions."""

from collections.abc import Iterator
from typing import Any

from attrs import Attribute, evolve, frozen

from dicespec import ricochet
from dicespec.core.catalogue import clauses
from dicespec.core.errors import InputError, RuleViolation
from dicespec.core.game import Setup
from dicespec.core.switches import readings, switches
from dicespec.formats.records import Record
from dicespec.formats.referee import Replay, legal_texts, replay
from dicespec.formats.setups import rulings_of
from dicespec.formats.tables import view
from dicespec.ricochet.events import Moved
from dicespec.ricochet.lane import DEFAULT_LANE

# These clauses refuse a bill or a card for not being in a deck, and each deck is a switch.
_DECKS = {
    "vegas.deal.random": "deck",
    "vegas.deal.returned": "deck",
    "boulevard.action-cards.cards": "action-deck",
}


@frozen
class Ground:
    """One thing that a verdict rests on: a ``switch``, something ``reconstructed``, or both."""

    message: str
    clauses: tuple[str, ...]
    switch: str | None = None
    reconstructed: bool = False


def grounds(record: Record, verdict: Replay) -> tuple[Ground, ...]:
    """Find what the verdict on a record rests on.

    A switch is named only if the record, replayed with that one switch changed, ends otherwise.
    """
    if verdict.state is None:
        return ()
    setup = verdict.state.setup
    return (
        *_lane(record, verdict),
        *_variants(record, verdict, setup),
        *_switches(record, verdict, setup),
    )


def _lane(record: Record, verdict: Replay) -> Iterator[Ground]:
    start = record.start()
    if not isinstance(start, ricochet.State):
        return
    # Until a chip has left START, every lane plays alike.
    moved = any(isinstance(event, Moved) for step in verdict.steps for event in step.events)
    if moved or any(any(section.chips) for section in start.sections):
        lane, default = start.setup.lane, start.setup.lane == DEFAULT_LANE
        origin = "is reconstructed by this project, not taken from a printed board"
        message = f"The lane {lane} {origin if default else 'is set by the record'}."
        yield Ground(message, ("ricochet.setup.lane",), "lane", reconstructed=default)


def _variants(record: Record, verdict: Replay, setup: Setup) -> Iterator[Ground]:
    cited = {event.clause for step in verdict.steps for event in step.events}
    cited |= {verdict.foul.clause} if verdict.foul else set()
    for variant in setup.variants:
        section = [each for each in clauses().values() if each.section == f"boulevard.{variant}"]
        rebuilt = tuple(each.id for each in section if each.basis == "reconstructed")
        if rebuilt and (record.position or any(each.id in cited for each in section)):
            message = f"The variant {variant} is in play, with rules reconstructed by this project."
            yield Ground(message, rebuilt, reconstructed=True)


def _switches(record: Record, verdict: Replay, setup: Setup) -> Iterator[Ground]:
    for name, switch in switches(type(setup)).items():
        if name != "lane" and (message := _bearing(record, verdict, name, switch)):
            cited = tuple(each.id for each in clauses().values() if each.switch == name)
            yield Ground(message, cited, name)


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
    if verdict.foul and _DECKS.get(verdict.foul.clause) == name:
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
