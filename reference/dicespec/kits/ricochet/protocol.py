"""Ricochet in the protocol."""

from collections.abc import Iterator, Set
from contextlib import suppress
from random import Random
from typing import Any

from attrs import evolve

from dicespec import ricochet
from dicespec.core.game import Action, State
from dicespec.engine.protocol import Exchange, GameProtocol, Message, Reading
from dicespec.ricochet import Move, Roll, Section, Split
from dicespec.ricochet.match import richest
from dicespec.ricochet.setup import LANES
from dicespec.ricochet.state import Choosing, Over, Rolling

_SHOWN_IN = {
    "": "chips",
    "ricochet.setup.roll-off": "turn",
    "ricochet.setup.first": "turn",
    "ricochet.turn": "turn",
    "ricochet.pot": "pot reserve",
    "ricochet.red": "pot; chips reserve",
    "ricochet.blue.capture": "chips; reserve pot",
    "ricochet.blue.reserve": "reserve",
    "ricochet.orange.lost": "reserve; holdings",
    "ricochet.match.void": "chips; pot reserve turn",
    "ricochet.match.spoils": "reserve",
    "ricochet.match.pot": "pot reserve",
    "ricochet.match.starter": "turn",
    "ricochet.end": "winners",
    "ricochet.end.five-greens": "expects finisher",
    "ricochet.end.spoils": "holdings reserve",
    "ricochet.end.in-play": "holdings reserve",
}


def _shown_in() -> dict[str, str]:
    return _SHOWN_IN


def _compared(state: Any, result: Message, theirs: Message) -> tuple[Message, Message]:
    """Compare each seat's chips, wherever the program has put them."""
    ours = {
        "chips": [list(section.chips) for section in state.sections],
        "reserve": [section.reserve for section in state.sections],
    }
    try:
        return result | _holdings(ours), theirs | _holdings(theirs)
    except (KeyError, TypeError):
        return result | ours, theirs


def _is_choice(action: Action) -> bool:
    return not isinstance(action, Roll)


def _is_sent_as_position(state: State) -> bool:
    return isinstance(state.phase, Rolling)


def _must_refuse(state: Any, action: Action) -> bool:
    """A program may well not look past a die that ends the match."""
    green = len(state.setup.lane) - 1
    return not (isinstance(action, Split) and action.first.square + action.first.pips == green)


def _roll_off(players: int, first: int) -> list[str]:
    return ["roll 5 6" if seat == first else "roll 1 2" for seat in range(players)]


def _idle(state: Any, rng: Random, way: int) -> Action:
    """Roll low, and move the chip that is farthest behind."""
    if state.expects == "roll":
        return Roll(1, 1 + way % 3)
    legal = ricochet.legal_actions(state)
    moves = [choice for choice in legal if isinstance(choice, Move)]
    return min(moves, key=lambda move: move.square) if moves else legal[0]


def _other_values(exchange: Exchange, got: Message) -> Iterator[Reading]:
    """Try the chips that would give this reserve, and each lane that differs by a square."""
    state: Any = exchange.after
    with suppress(LookupError, TypeError, ValueError):
        more = int(got["reserve"][0]) - state.sections[0].reserve
        yield Reading("chips", state.setup.chips + more)
    lane = state.setup.lane
    for at in range(1, len(lane) - 1) if exchange.action else ():
        for colour in "WBRPO":
            yield Reading("lane", lane[:at] + colour + lane[at + 1 :], mimics=True)


def _switched(state: Any, setup: Any) -> State | None:
    """On a lane of another length, the chips would have nowhere to stand."""
    return evolve(state, setup=setup) if len(setup.lane) == len(state.setup.lane) else None


def _first_fault(fields: frozenset[str]) -> frozenset[str]:
    """Where the chips go has no say in whose turn it is, unless it wins a match."""
    apart = set() if {"greens", "expects"} & fields else {"turn", "winners"}
    return fields - apart or fields


def _resumed(state: Any, table: Message, wrong: Set[str], unseen: Set[str]) -> State | None:
    if state.is_over and wrong == {"holdings"}:
        sections = tuple(Section((), 0, chips) for chips in table["holdings"])
        phase = Over(state.finisher, richest(sections))
        over: State = evolve(state, sections=sections, phase=phase)
        return over
    hidden = wrong != {"turn"} and unseen & {"chips", "greens", "reserve", "pot"}
    if hidden or not isinstance(state.phase, Rolling | Choosing):
        return None
    chips, greens, lane = table["chips"], table["greens"], state.setup.lane
    on_the_lane = all(square < len(lane) - 1 for squares in chips for square in squares)
    if not (on_the_lane and max(greens) < LANES and table["turn"] in range(len(chips))):
        return None
    sections = tuple(map(Section, map(tuple, chips), greens, table["reserve"]))
    table_now: State = evolve(state, sections=sections, pot=table["pot"], turn=table["turn"])
    return table_now


def _holdings(view: Message) -> Message:
    chips, reserve = view["chips"], view["reserve"]
    if any(type(each) is not list for each in (reserve, chips, *chips)) or bool in map(
        type, reserve
    ):
        raise TypeError
    return {"holdings": [len(on) + off for on, off in zip(chips, reserve, strict=False)]}


PROTOCOL = GameProtocol(
    result=("expects", "finisher", "winners"),
    sorted_fields=("chips", "winners"),
    derived={"holdings": ("chips", "reserve")},
    shown_in=_shown_in,
    compared=_compared,
    is_sent_as_position=_is_sent_as_position,
    is_choice=_is_choice,
    idle=_idle,
    other_values=_other_values,
    switched=_switched,
    first_fault=_first_fault,
    resumed=_resumed,
    must_refuse=_must_refuse,
    roll_off=_roll_off,
)
